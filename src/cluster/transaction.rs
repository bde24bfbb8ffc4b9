//! Writing to the database, and then to memory.
//!
//! Each server runs one transaction at a time, and waits for another server's only where they lock
//! the same thing. Before it applies its own events, it applies all that were committed earlier.

use tokio::sync::MutexGuard;

use super::event::Event;
use super::journal::Journal;
use super::message::{BusMessage, Subject};
use super::replica::Replica;
use super::{Cluster, wire};
use crate::model::id::GameId;
use crate::store::{LockKey, ServerRow, Sql, StoreError};

/// This server's right to write, and to apply events.
pub(crate) type WriteLock<'a> = MutexGuard<'a, Journal>;

/// A write, and the events that describe it. Dropping it rolls it back.
pub(crate) struct Transaction<'a> {
    cluster: &'a Cluster,
    replica: &'a dyn Replica,
    sql: Sql,
    journal: WriteLock<'a>,
    /// This server's row, as the transaction leaves it. One server on its own has none.
    own_row: Option<ServerRow>,
    events: Vec<Event>,
}

impl<'a> Transaction<'a> {
    pub async fn begin(
        cluster: &'a Cluster,
        replica: &'a dyn Replica,
    ) -> Result<Transaction<'a>, StoreError> {
        let journal = cluster.write_lock_in_turn().await?;
        Transaction::begin_with(cluster, replica, journal).await
    }

    /// Starts a transaction ahead of those that are waiting, so that a crowd cannot delay a save.
    pub async fn begin_first(
        cluster: &'a Cluster,
        replica: &'a dyn Replica,
    ) -> Result<Transaction<'a>, StoreError> {
        let journal = cluster.write_lock().await?;
        Transaction::begin_with(cluster, replica, journal).await
    }

    async fn begin_with(
        cluster: &'a Cluster,
        replica: &'a dyn Replica,
        mut journal: WriteLock<'a>,
    ) -> Result<Transaction<'a>, StoreError> {
        let mut sql = cluster.store.write().await?;
        let mut own_row = None;
        while cluster.is_shared() && own_row.is_none() {
            let renewed = sql.renew_lease(cluster.server, cluster.token).await?;
            let renewed = renewed.filter(|renewed| journal.is_counted_in(renewed.row));
            // Other servers close the games of one whose lease has expired.
            if renewed.as_ref().is_none_or(|renewed| renewed.had_expired) {
                replica.save_all_again();
            }
            own_row = renewed.map(|renewed| renewed.row);
            if own_row.is_none() {
                rejoin(cluster, &mut journal, sql).await?;
                sql = cluster.store.write().await?;
            }
        }
        Ok(Transaction {
            cluster,
            replica,
            sql,
            journal,
            own_row,
            events: Vec::new(),
        })
    }

    pub fn sql(&mut self) -> &mut Sql {
        &mut self.sql
    }

    /// Waits for other servers' transactions that hold this lock, and brings memory up to date.
    pub async fn lock(&mut self, key: LockKey<'_>) -> Result<(), StoreError> {
        self.sql.lock(key).await?;
        self.catch_up().await?;
        // What is read here may include this transaction's own changes, which may never commit. So the
        // journal is not told, and the next commit or sync reads the site's state once more.
        if self.journal.is_site_outdated() {
            self.replica.set_site(self.sql.site_state().await?);
        }
        Ok(())
    }

    /// Has every server apply an event, if this commits.
    pub fn publish(&mut self, event: Event) {
        self.events.push(event);
    }

    /// Has only the other servers apply an event, if this commits.
    pub fn publish_to_others(&mut self, event: Event) {
        if self.cluster.is_shared() {
            self.publish(event);
        }
    }

    /// Tells the other servers the scores at which these games have ended or been closed.
    pub async fn publish_scores(&mut self, games: &[GameId]) -> Result<(), StoreError> {
        if self.cluster.is_shared() && !games.is_empty() {
            let scores = self.sql.scores_of_games(games).await?;
            self.events.extend(scores.into_iter().map(Event::Score));
        }
        Ok(())
    }

    pub async fn commit(self) -> Result<(), StoreError> {
        drop(self.commit_and_hold_lock().await?);
        Ok(())
    }

    /// Commits, for a caller that has more to do in memory. No other write starts until the result
    /// is dropped.
    pub async fn commit_and_hold_lock(mut self) -> Result<WriteLock<'a>, StoreError> {
        let server = self.cluster.server;
        let mut event_number = None;
        if let Some(row) = self.own_row.filter(|_| !self.events.is_empty()) {
            self.catch_up().await?;
            let body = wire::encode(&self.events);
            self.sql.append_event(server, row.events + 1, body).await?;
            event_number = Some(row.events + 1);
        }
        // The site's state is read only under the write lock, so an older one never replaces a newer.
        let mut site = None;
        if self.journal.is_site_outdated() || self.events.iter().any(Event::changes_site) {
            site = Some(self.sql.site_state().await?);
        }
        self.sql.commit().await?;
        if let Some(site) = site {
            self.replica.set_site(site);
            self.journal.mark_site_read();
        }
        if let Some(row) = self.own_row {
            self.journal.mark_written(row);
        }
        if let Some(number) = event_number {
            self.journal.mark_seen(server, number);
        }
        if self.events.iter().any(Event::is_urgent) {
            let hint = [BusMessage::EventsWritten];
            self.cluster.send(Subject::Everyone, &hint);
        }
        self.replica.apply(self.events);
        Ok(self.journal)
    }

    /// Applies the events that other servers have committed so far.
    pub async fn catch_up(&mut self) -> Result<(), StoreError> {
        if self.cluster.is_shared() {
            let seen = self.journal.seen().clone();
            let latest = self.sql.site_events(&seen).await?;
            self.journal.apply(self.replica, &seen, &latest);
        }
        Ok(())
    }
}

/// Puts this server's row back into a database that has lost some of its writes.
async fn rejoin(cluster: &Cluster, journal: &mut Journal, mut sql: Sql) -> Result<(), StoreError> {
    tracing::warn!("the database has lost recent changes; writing the games in play again");
    let row = journal.mark_rolled_back(cluster.server);
    sql.put_server(cluster.server, cluster.token, row).await?;
    sql.commit().await?;
    journal.mark_written(row);
    cluster.events_written.notify_one();
    Ok(())
}
