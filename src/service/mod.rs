//! What the server does, a file for each use case.
//!
//! A use case is a function. It takes a [`PlayerSession`] if it acts for a player, an
//! [`Admin`](moderate::Admin) if it moderates, or a [`Viewer`] if it only reads. It calls the
//! subjects in `live`, the queries in `store` and `cluster`, and applies what one of them changed
//! to the others.
//!
//! Play is served from memory, and never waits for the database: the saver writes what changed
//! about once a second. Whatever can clash, such as a name or a place in a race, is written first,
//! in a transaction whose events then update memory.

pub(crate) mod account;
mod admin_log;
pub(crate) mod admission;
mod background;
pub(crate) mod blocks;
pub(crate) mod coaching;
pub(crate) mod daily;
pub(crate) mod drain;
mod effects;
pub(crate) mod erasure;
mod error;
pub(crate) mod export;
pub(crate) mod friends;
pub(crate) mod history;
pub(crate) mod leaderboard;
pub(crate) mod leaving;
pub(crate) mod lifecycle;
pub(crate) mod link;
pub(crate) mod live_list;
pub(crate) mod login;
pub(crate) mod members;
mod metrics;
pub(crate) mod moderate;
mod names;
mod newcomers;
pub(crate) mod news;
mod peers;
pub(crate) mod play;
pub(crate) mod player_file;
pub(crate) mod race;
pub(crate) mod reconfigure;
mod recordings;
pub(crate) mod refresh;
mod replica;
mod save;
pub(crate) mod seeds;
mod session;
mod settings;
mod shares;
#[cfg(test)]
mod simulation;
pub(crate) mod spare_place;
pub(crate) mod speed;
pub(crate) mod stats;
pub(crate) mod status;
mod subscription;
pub(crate) mod tables;
#[cfg(test)]
mod tests;
mod viewer;
pub(crate) mod watch;
pub(crate) mod workers;

use std::collections::BTreeSet;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Instant;

use parking_lot::{Mutex, MutexGuard, RwLock};
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

pub(crate) use background::lower_thread_priority;
pub(crate) use error::RequestError;
pub(crate) use recordings::Recording;
pub(crate) use session::PlayerSession;
pub(crate) use settings::{CheckedSettings, ServerSettings};
pub(crate) use shares::Share;
pub(crate) use subscription::Subscription;
pub(crate) use viewer::Viewer;

pub(crate) use crate::live::waker::Waker;

use self::admin_log::UnsavedActions;
use self::background::Background;
use self::coaching::CoachPool;
use self::live_list::LiveLists;
use self::metrics::Metrics;
use self::recordings::Recordings;
use self::seeds::Seeds;
use crate::clock::Clock;
use crate::cluster::{Cluster, Transaction};
use crate::live::admission::Admission;
use crate::live::announcements::Announcements;
use crate::live::games::Games;
use crate::live::leaderboards::Leaderboards;
use crate::live::list_readers::ListReaders;
use crate::live::load_shedder::LoadShedder;
use crate::live::members::Members;
use crate::live::offers::Offers;
use crate::live::peers::Peers;
use crate::live::players::Players;
use crate::live::races::Races;
use crate::live::remote_followers::RemoteFollowers;
use crate::live::save_status::SaveStatus;
use crate::live::sessions::Sessions;
use crate::live::spare_places::SparePlaces;
use crate::live::topics::Topics;
use crate::model::ban::Bans;
use crate::model::room::Room;
use crate::model::time::{Millis, Timestamp};
use crate::store::{Store, StoreError};

const READ_AT_ONCE: usize = 256;

/// What the use cases work with. They are functions, and not its methods.
///
/// No code holds one of its blocking locks across an `await`, or takes another while it holds `state`.
pub(crate) struct Services {
    state: Mutex<State>,
    admission: Mutex<Admission>,
    spare_places: Mutex<SparePlaces>,
    unsaved_actions: Mutex<UnsavedActions>,
    list_readers: Mutex<ListReaders>,
    live_lists: LiveLists,
    recordings: Mutex<Recordings>,
    settings: RwLock<settings::CurrentSettings>,
    settings_reader: Mutex<reconfigure::SettingsReader>,
    load_shedder: LoadShedder,
    store: Arc<Store>,
    cluster: Cluster,
    coaches: CoachPool,
    /// Counts the moves of the long reviews that are open.
    review_memory: shares::Shares,
    background: Background,
    metrics: Metrics,
    clock: Clock,
    seeds: Seeds,
    next_serial: AtomicI64,
    /// The clock's uptime at the start.
    started_at: Millis,
    /// Wakes the worker that wakes subscribers.
    topics_changed: Notify,
    /// Wakes the worker that sends games to other servers.
    games_to_send: Notify,
    /// Wakes the worker that saves what should not wait.
    urgent_save: Notify,
    /// Wakes all who wait for their moves to be saved.
    save_ended: Notify,
    draining: CancellationToken,
    closing: CancellationToken,
    /// Is cancelled when the last save of a shutdown has succeeded or been given up.
    last_save_ended: CancellationToken,
}

/// The subjects that one move can touch. They share a lock, so that they always agree.
struct State {
    sessions: Sessions,
    players: Players,
    games: Games,
    leaderboards: Leaderboards,
    races: Races,
    offers: Offers,
    topics: Topics,
    peers: Peers,
    remote_followers: RemoteFollowers,
    save_status: SaveStatus,
    bans: Bans,
    members: Members,
    hidden_rooms: BTreeSet<Room>,
    announcements: Announcements,
    /// A long gap since then means that the process has stood still.
    seen_running_at: Instant,
}

impl State {
    /// The games and players that the next save must write.
    fn unsaved_rows(&self) -> usize {
        self.games.unsaved().len() + self.players.unsaved_count()
    }

    /// The people on this server and on all others.
    fn playing_on_site(&self) -> usize {
        self.sessions.people_playing() + self.peers.playing_count()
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
        self.settings.read().snapshot()
    }

    /// When a session will count as idle, if it was last active at this uptime.
    pub fn idle_at(&self, active_at: Millis) -> Option<Timestamp> {
        let idle_for = self.clock.uptime() - active_at;
        Some(self.now() + (self.settings().idle_limit()? - idle_for))
    }

    /// Whether this server will stop once its races have ended.
    pub fn is_draining(&self) -> bool {
        self.draining.is_cancelled()
    }

    /// Whether this server has begun to shut down.
    pub fn is_closing(&self) -> bool {
        self.closing.is_cancelled()
    }

    pub fn background(&self) -> &Background {
        &self.background
    }

    pub fn metrics(&self) -> &Metrics {
        &self.metrics
    }

    /// Whether no other server started earlier. The oldest does the site's chores.
    fn is_oldest(&self) -> bool {
        !self.state().peers.has_older_than(self.cluster.server())
    }

    fn state(&self) -> StateGuard<'_> {
        let wake_ups = WakeUps {
            sessions: Vec::new(),
            workers: [None; 2],
        };
        StateGuard {
            state: self.state.lock(),
            wake_ups,
            services: self,
        }
    }

    /// Reads the state for each of many items, and lets moves go first after every few.
    async fn read_each<I, T>(&self, items: &[I], read: impl Fn(&State, &I) -> Option<T>) -> Vec<T> {
        let mut found = Vec::new();
        for (index, slice) in items.chunks(READ_AT_ONCE).enumerate() {
            if index > 0 {
                tokio::task::yield_now().await;
            }
            let state = self.state();
            found.extend(slice.iter().filter_map(|item| read(&state, item)));
        }
        found
    }

    async fn begin(&self) -> Result<Transaction<'_>, StoreError> {
        Transaction::begin(&self.cluster, self).await
    }

    /// For a new player, game, race, invitation or entry in the log.
    fn next_id(&self) -> i64 {
        let serial = self.next_serial.fetch_add(1, Ordering::Relaxed);
        self.cluster.server().id(serial)
    }
}

/// The locked state. Dropping it unlocks first, and then wakes those whom the changes concern, so
/// that nobody wakes only to wait for the lock.
struct StateGuard<'a> {
    // Fields are dropped in this order.
    state: MutexGuard<'a, State>,
    wake_ups: WakeUps<'a>,
    services: &'a Services,
}

/// Delivered when it is dropped.
struct WakeUps<'a> {
    sessions: Vec<Arc<Waker>>,
    workers: [Option<&'a Notify>; 2],
}

impl Drop for StateGuard<'_> {
    fn drop(&mut self) {
        self.wake_ups.sessions = self.state.sessions.take_wake_ups();
        let has_changes = self.state.topics.has_changes();
        let has_games_to_send = self.state.remote_followers.has_any_to_send();
        self.wake_ups.workers = [
            has_changes.then_some(&self.services.topics_changed),
            has_games_to_send.then_some(&self.services.games_to_send),
        ];
    }
}

impl Drop for WakeUps<'_> {
    fn drop(&mut self) {
        for waker in &self.sessions {
            waker.wake();
        }
        for worker in self.workers.iter().flatten() {
            worker.notify_one();
        }
    }
}

impl Deref for StateGuard<'_> {
    type Target = State;

    fn deref(&self) -> &State {
        &self.state
    }
}

impl DerefMut for StateGuard<'_> {
    fn deref_mut(&mut self) -> &mut State {
        &mut self.state
    }
}
