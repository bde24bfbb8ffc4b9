//! Live state: who is connected, their games, the leaderboards and the feeds.
//!
//! Memory serves play, and the database remembers. A move takes one short lock
//! and waits for nothing else; [`saver`] writes what changed about once a
//! second. Whatever can clash goes through a [`transaction`] of its own, whose
//! events then update the memory of every server.
//!
//! A session holds a [`PlayerSession`], and through it a [`GameLease`] at a game. Both clean
//! up when dropped, so a session may end in any way at all.

mod accounts;
mod archive;
mod clock;
mod coaching;
mod door;
mod events;
mod herald;
mod leaderboards;
mod metrics;
mod moderation;
mod pace;
mod peers;
mod pool;
mod races;
mod receipts;
mod refusal;
mod saver;
mod seat;
mod seating;
mod settings;
mod state;
#[cfg(test)]
mod tests;
mod transaction;
mod upkeep;
mod visit;
mod waker;
mod watching;

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use parking_lot::{Mutex, RwLock};
use rand::TryRng;
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

pub(crate) use accounts::Linking;
pub use clock::Clock;
pub(crate) use coaching::{Pending, Reviewing};
pub(crate) use herald::Subscription;
pub(crate) use moderation::Admin;
pub(crate) use races::Recorded;
pub(crate) use refusal::RequestError;
pub(crate) use seat::{GameLease, PlayError};
pub(crate) use settings::ServerSettings;
pub(crate) use visit::PlayerSession;
pub(crate) use waker::Waker;
pub(crate) use watching::WatchedGame;

use crate::game::Seed;
use crate::model::event::DisconnectReason;
use crate::model::id::ServerId;
use crate::model::time::Timestamp;
use crate::store::{Revision, Store, StoreError};

pub(crate) struct Hub {
    /// Never held across an await.
    state: Mutex<state::State>,
    store: Store,
    /// The last revision applied to memory. Holding it is this server's turn to write.
    journal: tokio::sync::Mutex<Revision>,
    settings: RwLock<Arc<ServerSettings>>,
    clock: Clock,
    server: ServerId,
    serial: AtomicI64,
    secret: Seed,
    fixed_seed: Option<Seed>,
    started_at: Timestamp,
    save_soon: Notify,
    closed: CancellationToken,
    pace: pace::LoadShedder,
    door: Mutex<door::Admission>,
    coaches: pool::Pool,
    pub metrics: metrics::Metrics,
}

impl Hub {
    /// Registers this server, and loads the leaderboards.
    pub async fn load(
        store: Store,
        settings: ServerSettings,
        clock: Clock,
        fixed_seed: Option<Seed>,
    ) -> Result<Arc<Hub>, StoreError> {
        let mut sql = store.write().await?;
        let (server, secret) = sql.register_server().await?;
        sql.commit().await?;
        let hub = Hub {
            state: Mutex::new(state::State::new(server, clock.now())),
            store,
            journal: tokio::sync::Mutex::new(0),
            settings: RwLock::new(Arc::new(settings)),
            started_at: clock.now(),
            clock,
            server,
            serial: AtomicI64::new(1),
            secret: fixed_seed.unwrap_or(secret),
            fixed_seed,
            save_soon: Notify::new(),
            closed: CancellationToken::new(),
            pace: pace::LoadShedder::default(),
            door: Mutex::default(),
            coaches: pool::Pool::start()?,
            metrics: metrics::Metrics::new(),
        };
        *hub.journal.lock().await = hub.reload().await?;
        Ok(Arc::new(hub))
    }

    /// The background work, each part in a task of its own. Dropping the set stops it.
    pub fn spawn_workers(self: &Arc<Hub>) -> tokio::task::JoinSet<()> {
        let mut workers = tokio::task::JoinSet::new();
        workers.spawn(self.clone().keep_saving());
        workers.spawn(self.clone().keep_feeds_flowing());
        workers.spawn(self.clone().keep_screens_fresh());
        // On a stopped clock, a leaderboard that may lag would never be due for a refresh.
        if !self.clock.is_stopped() {
            workers.spawn(self.clone().keep_pace());
        }
        workers.spawn(self.clone().keep_house());
        if self.store.is_shared() {
            workers.spawn(self.clone().keep_in_touch());
        }
        workers
    }

    /// Stops play, and tells every visitor why.
    pub fn close(&self) {
        let mut state = self.state.lock();
        state.closing = true;
        state.dismiss(|_| Some(DisconnectReason::Shutdown));
        self.closed.cancel();
    }

    /// Ends when the server starts to shut down, for those who are waiting on the database.
    pub async fn closing(&self) {
        self.closed.cancelled().await;
    }

    pub async fn close_store(&self) {
        self.store.close().await;
    }

    pub fn clock(&self) -> &Clock {
        &self.clock
    }

    pub fn now(&self) -> Timestamp {
        self.clock.now()
    }

    pub fn settings(&self) -> Arc<ServerSettings> {
        self.settings.read().clone()
    }

    pub fn reconfigure(&self, settings: ServerSettings) {
        *self.settings.write() = Arc::new(settings);
    }

    pub fn note_host_key(&self, fingerprint: String) {
        self.state.lock().host_key = fingerprint;
    }

    pub fn player_count(&self) -> usize {
        self.state.lock().profiles.len()
    }

    fn new_seed(&self) -> Seed {
        self.fixed_seed.unwrap_or_else(fresh_seed)
    }

    fn next_id(&self) -> i64 {
        self.server.id(self.serial.fetch_add(1, Ordering::Relaxed))
    }
}

/// A seed from the operating system, or from a generator that it seeded if it fails now.
pub(crate) fn fresh_seed() -> Seed {
    let mut bytes = [0; 32];
    if rand::rngs::SysRng.try_fill_bytes(&mut bytes).is_err() {
        bytes = rand::random();
    }
    bytes.into()
}
