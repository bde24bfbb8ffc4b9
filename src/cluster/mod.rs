//! What servers that share a database tell each other. Only this module asks whether there are any.
//!
//! Every write is a [`Transaction`], whose [`Event`]s update this server's memory when it commits.
//! On PostgreSQL the events also go into a journal, which the other servers follow. On SQLite there
//! is one server, and the rest of this module does nothing.

mod event;
mod follower;
mod handover;
mod replica;
mod transaction;

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{Mutex, Notify};
use tokio::time::{Instant, timeout_at};

pub(crate) use event::{Event, SavedGame};
pub(crate) use follower::{follow, leave};
pub(crate) use handover::{ClaimError, claim_game};
pub(crate) use replica::{Origin, Replica};
pub(crate) use transaction::Transaction;

use crate::clock::Clock;
use crate::model::id::ServerId;
use crate::model::presence::{MAX_SILENCE, RosterEntry};
use crate::model::race::Race;
use crate::model::record::GameRecord;
use crate::model::time::{MINUTE, Millis, Timestamp};
use crate::store::{Revision, Sql, Store, StoreError};

const SAVE_PERIOD: Duration = Duration::from_secs(1);
/// Other servers see a move only once it is saved, so a shared database is written more often.
const SHARED_SAVE_PERIOD: Duration = Duration::from_millis(500);
/// A server that is cut off for longer than this reloads its leaderboards.
const JOURNAL_LIFE: Millis = 5 * MINUTE;

/// This server's membership of its site.
pub(crate) struct Cluster {
    store: Arc<Store>,
    clock: Clock,
    server: ServerId,
    shared: bool,
    /// The last revision that memory has applied. Holding this lock is the right to write.
    applied: Mutex<Revision>,
    early_save: Notify,
}

impl Cluster {
    pub fn new(store: Arc<Store>, clock: Clock, server: ServerId) -> Cluster {
        let shared = store.is_shared();
        Cluster {
            store,
            clock,
            server,
            shared,
            applied: Mutex::new(0),
            early_save: Notify::new(),
        }
    }

    pub fn server(&self) -> ServerId {
        self.server
    }

    /// Fills memory for the first time.
    pub async fn load(&self, replica: &dyn Replica) -> Result<(), StoreError> {
        let mut applied = self.applied.lock().await;
        *applied = replica.reload().await?;
        Ok(())
    }

    /// What to store as the holder of a game that is open here. One server stores none.
    pub fn holder_to_store(&self) -> Option<ServerId> {
        self.shared.then_some(self.server)
    }

    /// Brings the next save forward, since another server may be about to look for a game.
    pub fn request_early_save(&self) {
        if self.shared {
            self.early_save.notify_one();
        }
    }

    /// Waits until the save after the one that began at `last_save` is due.
    pub async fn save_due(&self, last_save: Instant) {
        let period = if self.shared {
            SHARED_SAVE_PERIOD
        } else {
            SAVE_PERIOD
        };
        let _ = timeout_at(last_save + period, self.early_save.notified()).await;
    }

    /// The games in progress that live servers other than this one have open.
    pub async fn games_open_elsewhere(
        &self,
        sql: &mut Sql,
        now: Timestamp,
    ) -> Result<Vec<(GameRecord, ServerId)>, StoreError> {
        if !self.shared {
            return Ok(Vec::new());
        }
        let open = sql.open_games(now - MAX_SILENCE).await?;
        let held = open
            .into_iter()
            .filter_map(|stored| Some((stored.record, stored.holder?)));
        Ok(held.filter(|&(_, server)| server != self.server).collect())
    }

    /// The other servers through which players are waiting in this race's lobby.
    pub fn other_servers_in(&self, race: &Race) -> Vec<ServerId> {
        if !self.shared || race.starts_at.is_some() {
            return Vec::new();
        }
        let servers = race.entrants.iter().map(|entrant| entrant.server);
        servers.filter(|&server| server != self.server).collect()
    }

    /// Who is playing on the other servers that are alive.
    pub async fn other_rosters(
        &self,
        replica: &dyn Replica,
    ) -> Result<Vec<RosterEntry>, StoreError> {
        if !self.shared {
            return Ok(Vec::new());
        }
        let stored = self.store.read().await?.rosters().await?;
        let rosters = stored
            .iter()
            .filter_map(|bytes| event::decode::<Vec<RosterEntry>>(bytes));
        Ok(rosters
            .flatten()
            .filter(|entry| replica.is_alive(entry.server))
            .collect())
    }

    /// Deletes the journal's old entries.
    pub async fn trim_journal(&self, replica: &dyn Replica) -> Result<(), StoreError> {
        if !self.shared {
            return Ok(());
        }
        let mut transaction = Transaction::begin(self, replica).await?;
        transaction
            .sql()
            .trim_journal(self.clock.now() - JOURNAL_LIFE)
            .await?;
        transaction.commit().await
    }
}
