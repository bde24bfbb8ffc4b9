//! The use cases: all that the server does for a client, grouped by subject.
//!
//! A use case is a function. It takes a [`PlayerSession`] if it acts for a player, an
//! [`Admin`](moderation::Admin) if it moderates, or a [`Viewer`] if it only reads. It works on
//! memory through the core and the directory of `live`, and on the database through `store`.
//!
//! Play is served from memory, and never waits for the database: the saver writes what changed
//! about once a second. Whatever can clash, such as a name or a place in a race, is written first,
//! in a transaction whose events then update memory. What a crowd asks for at once is served in batches.

pub(crate) mod accounts;
mod background;
mod batch;
pub(crate) mod coaching;
#[cfg(test)]
mod crowd_tests;
mod error;
pub(crate) mod friends;
mod metrics;
pub(crate) mod moderation;
pub(crate) mod play;
pub(crate) mod races;
pub(crate) mod rankings;
mod session;
mod shared_write;
mod shares;
#[cfg(test)]
mod simulation;
pub(crate) mod site;
mod subscription;
#[cfg(test)]
mod tests;
pub(crate) mod workers;

use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, Weak};
use std::time::Instant;

use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

use self::background::Background;
use self::batch::Batcher;
use self::coaching::CoachPool;
use self::metrics::Metrics;
use self::moderation::log::UnsavedActions;
use self::play::Seeds;
use self::play::live_list::GamesElsewhere;
use self::play::recordings::Recordings;
use self::site::control::Reloads;
use self::site::status::Upkeep;
use crate::clock::{Clock, Moment};
use crate::cluster::{Claim, Cluster, Transaction};
use crate::live::admission::{Admission, SparePlaces};
use crate::live::load_shedder::LoadShedder;
use crate::live::{Core, Directory, Engagement, Health};
use crate::model::accounts::AnimationDetail;
use crate::model::id::PlayerId;
use crate::model::time::{Millis, Timestamp};
use crate::store::{LockKey, Store, StoreError};

pub(crate) use self::background::{lower_thread_priority, spawn_low_priority};
pub(crate) use self::error::{RequestError, Result};
pub(crate) use self::play::latest::Latest;
pub(crate) use self::play::recordings::Recording;
pub(crate) use self::session::{PlayerSession, Viewer};
pub(crate) use self::shares::Share;
pub(crate) use self::subscription::{Lists, Subscription};
pub(crate) use crate::live::waker::Waker;
pub(crate) use crate::live::{
    CheckedSettings, MoveSafety, Overview, Rows, ServerSettings, ShownOffer, Stranger, WatchedGame,
};

const READ_AT_ONCE: usize = 256;

/// All the parts of one server, which every use case is given.
pub(crate) struct Services {
    core: Core,
    directory: Arc<Directory>,
    admission: Mutex<Admission>,
    spare_places: Mutex<SparePlaces>,
    unsaved_actions: Mutex<UnsavedActions>,
    games_elsewhere: GamesElsewhere,
    recordings: Mutex<Recordings>,
    reloads: Mutex<Reloads>,
    upkeep: Mutex<Upkeep>,
    load_shedder: LoadShedder,
    store: Arc<Store>,
    cluster: Cluster,
    batchers: Batchers,
    coaches: CoachPool,
    /// This counts the moves of the long reviews that are open.
    review_memory: shares::Shares,
    background: Background,
    metrics: Metrics,
    clock: Clock,
    seeds: Seeds,
    next_serial: AtomicI64,
    /// The clock's uptime at the start.
    started_at: Millis,
    /// The start by the real clock, which tests cannot move.
    really_started_at: Instant,
    /// This wakes all who wait for memory to learn of a commit, such as a save or a race's result.
    committed: Notify,
    draining: CancellationToken,
    closing: CancellationToken,
    /// This is cancelled when the last save of a shutdown has succeeded or been given up.
    last_save_ended: CancellationToken,
}

/// A line for each kind of request that a crowd makes at once.
struct Batchers {
    logins: Batcher<accounts::login::LookUp>,
    game_reads: Batcher<play::history::GameRead>,
    daily_reads: Batcher<play::latest::DailyDaysRead>,
    news_reads: Batcher<friends::news::NewsRead>,
    league_reads: Batcher<races::leagues::LeagueRead>,
    claims: Batcher<Claim>,
    saves: Batcher<play::saving::PlayerSave>,
    race_steps: Batcher<races::draft::RaceStep>,
    race_reports: Batcher<races::advance::RaceReport>,
    news_writes: Batcher<friends::news::NewsWrite>,
    shared_writes: Batcher<shared_write::Turn>,
}

impl Batchers {
    fn new(services: &Weak<Services>) -> Batchers {
        Batchers {
            logins: Batcher::new(services),
            game_reads: Batcher::new(services),
            daily_reads: Batcher::new(services),
            news_reads: Batcher::new(services),
            league_reads: Batcher::new(services),
            claims: Batcher::new(services),
            saves: Batcher::new(services),
            race_steps: Batcher::new(services),
            race_reports: Batcher::new(services),
            news_writes: Batcher::new(services),
            shared_writes: Batcher::new(services),
        }
    }
}

impl Services {
    pub fn now(&self) -> Timestamp {
        self.clock.now()
    }

    pub fn clock(&self) -> &Clock {
        &self.clock
    }

    pub fn settings(&self) -> Arc<ServerSettings> {
        self.directory.settings()
    }

    /// Returns when a session will count as idle, if it was last active at this uptime.
    pub fn idle_at(&self, active_at: Millis, now: Moment) -> Option<Timestamp> {
        let idle_for = now.uptime - active_at;
        Some(now.time + (self.settings().idle_limit()? - idle_for))
    }

    /// Whether this server will stop once its races have ended.
    pub fn is_draining(&self) -> bool {
        self.draining.is_cancelled()
    }

    /// Whether this server has begun to shut down.
    pub fn is_closing(&self) -> bool {
        self.closing.is_cancelled()
    }

    /// Returns how much animation the server has CPU time for.
    pub fn affordable_animation(&self) -> AnimationDetail {
        self.load_shedder.animation()
    }

    pub fn background(&self) -> &Background {
        &self.background
    }

    pub fn metrics(&self) -> &Metrics {
        &self.metrics
    }

    fn engagement(&self, player: PlayerId) -> Engagement {
        self.core.engagement(player, self.now())
    }

    fn health(&self) -> Health {
        self.core.health(self.now())
    }

    /// Starts a transaction of its own, for an admin, a worker or a batch. A player's change is a
    /// [`SharedWrite`](shared_write::SharedWrite).
    async fn begin(&self) -> Result<Transaction<'_>, StoreError> {
        self.begin_locked(&[]).await
    }

    /// Starts a transaction that holds these locks.
    async fn begin_locked(&self, locks: &[LockKey]) -> Result<Transaction<'_>, StoreError> {
        Transaction::begin(&self.cluster, self, locks).await
    }

    /// Returns an id for a new player, game, race, invitation or log entry.
    fn next_id(&self) -> i64 {
        let serial = self.next_serial.fetch_add(1, Ordering::Relaxed);
        self.cluster.server().id(serial)
    }
}

/// Maps many items, and lets other tasks run after every few.
async fn map_in_slices<I, T>(
    items: impl IntoIterator<Item = I>,
    map: impl Fn(I) -> Option<T>,
) -> Vec<T> {
    let mut found = Vec::new();
    for (index, item) in items.into_iter().enumerate() {
        if index % READ_AT_ONCE == READ_AT_ONCE - 1 {
            tokio::task::yield_now().await;
        }
        found.extend(map(item));
    }
    found
}
