//! Writing to the database, and then to memory.
//!
//! Transactions take turns across the whole site. Each starts by catching up
//! with the other servers, so memory sees every event in the order committed.

use std::time::Duration;

use tokio::sync::MutexGuard;
use tokio::time::timeout;

use super::Hub;
use crate::model::event::Event;
use crate::model::id::PlayerId;
use crate::store::{Revision, Sql, StoreError};

const TURN_TIMEOUT: Duration = Duration::from_secs(5);

/// This server's turn to write, which lasts until it is dropped.
pub(super) type WriteLock<'a> = MutexGuard<'a, Revision>;

/// Dropping it undoes it.
pub(super) struct Transaction<'a> {
    pub sql: Sql,
    hub: &'a Hub,
    turn: WriteLock<'a>,
    revision: Revision,
    events: Vec<Event>,
}

impl Hub {
    pub(super) async fn turn(&self) -> Result<WriteLock<'_>, StoreError> {
        timeout(TURN_TIMEOUT, self.journal.lock()).await.map_err(|_| StoreError::Timeout)
    }

    pub(super) async fn begin(&self) -> Result<Transaction<'_>, StoreError> {
        let mut turn = self.turn().await?;
        loop {
            let (mut sql, mut revision) = (self.store.write().await?, *turn + 1);
            if self.store.is_shared() {
                revision = sql.next_revision().await?;
            }
            if revision != *turn + 1 {
                self.catch_up(&mut turn, &mut sql).await?;
            }
            if revision == *turn + 1 {
                return Ok(Transaction { sql, hub: self, turn, revision, events: Vec::new() });
            }
            // Reloading takes a while, and every server would wait for this transaction meanwhile.
            drop(sql);
            self.start_over(&mut turn).await?;
        }
    }

    /// Tells every server something that is not stored.
    pub(super) async fn broadcast(&self, event: Event) -> Result<(), StoreError> {
        let mut change = self.begin().await?;
        change.tell(event);
        change.commit().await
    }
}

impl<'a> Transaction<'a> {
    pub fn tell(&mut self, event: Event) {
        self.events.push(event);
    }

    /// Has every server put the player on the leaderboards afresh.
    pub async fn rerank(&mut self, player: PlayerId) -> Result<(), StoreError> {
        let scores = self.sql.scores(Some(player), self.hub.now().day()).await?;
        self.tell(Event::Reranked(player, scores));
        Ok(())
    }

    pub async fn commit(self) -> Result<(), StoreError> {
        self.commit_and_keep_turn().await.map(drop)
    }

    /// For a caller that has more to do in memory before the next writer.
    pub async fn commit_and_keep_turn(self) -> Result<WriteLock<'a>, StoreError> {
        let Transaction { mut sql, hub, mut turn, revision, events } = self;
        if hub.store.is_shared() {
            sql.publish(revision, hub.server, &events, hub.now()).await?;
        }
        sql.commit().await?;
        *turn = revision;
        hub.apply(hub.server, events);
        Ok(turn)
    }
}
