//! Writing to the database, and then to memory.
//!
//! Each server runs one transaction at a time, and waits for another server's only where they lock
//! the same thing. Before it applies its own events, it applies all that were committed earlier.

use std::sync::Arc;
use std::time::Duration;

use derive_more::{Deref, DerefMut};
use futures_util::future::BoxFuture;
use tokio::sync::{Mutex, MutexGuard, OwnedMappedMutexGuard, OwnedMutexGuard};
use tokio::time::Instant;

use super::event::Event;
use super::journal::Journal;
use super::message::{BusMessage, Subject};
use super::replica::Replica;
use super::{Cluster, wire};
use crate::model::id::GameId;
use crate::store::{EventRow, LockKey, ServerRow, Sql, StoreError};

/// This server's right to write, and to apply events.
pub(crate) type WriteLock<'a> = MutexGuard<'a, Journal>;

/// Changes to the database that are not committed yet, and the events that describe them.
pub(crate) struct Changes {
    sql: Sql,
    events: Vec<Event>,
    has_other_servers: bool,
}

/// A transaction's changes while another task adds to them. Dropping this gives them back.
pub(crate) type LentChanges = OwnedMappedMutexGuard<Option<Changes>, Changes>;

impl Changes {
    pub fn sql(&mut self) -> &mut Sql {
        &mut self.sql
    }

    /// Has every server apply an event, if this commits.
    pub fn publish(&mut self, event: Event) {
        self.events.push(event);
    }

    /// Has only the other servers apply an event, if this commits.
    pub fn publish_to_others(&mut self, event: Event) {
        if self.has_other_servers {
            self.publish(event);
        }
    }

    /// Tells the other servers the scores at which these games have ended or been closed.
    pub async fn publish_scores(&mut self, games: &[GameId]) -> Result<(), StoreError> {
        if self.has_other_servers && !games.is_empty() {
            let scores = self.sql.scores_of_games(games).await?;
            self.events.extend(scores.into_iter().map(Event::Score));
        }
        Ok(())
    }
}

/// The right to make [`Changes`] and to commit them. Dropping it rolls them back.
#[derive(Deref, DerefMut)]
pub(crate) struct Transaction<'a> {
    cluster: &'a Cluster,
    replica: &'a dyn Replica,
    #[deref]
    #[deref_mut]
    changes: Changes,
    journal: WriteLock<'a>,
    /// This server's row, as the transaction leaves it. One server on its own has none.
    own_row: Option<ServerRow>,
}

/// A point in a transaction to which it can be rolled back.
pub(crate) struct Savepoint {
    number: usize,
    events: usize,
}

impl<'a> Transaction<'a> {
    /// Starts a transaction that holds these locks, as [`Transaction::lock`] would take them.
    pub async fn begin(
        cluster: &'a Cluster,
        replica: &'a dyn Replica,
        locks: &[LockKey],
    ) -> Result<Transaction<'a>, StoreError> {
        let journal = cluster.write_lock_in_turn().await?;
        Transaction::begin_with(cluster, replica, journal, locks.to_vec()).await
    }

    /// Starts a transaction ahead of those that are waiting, so that a crowd cannot delay a save.
    pub async fn begin_first(
        cluster: &'a Cluster,
        replica: &'a dyn Replica,
    ) -> Result<Transaction<'a>, StoreError> {
        let journal = cluster.write_lock().await?;
        Transaction::begin_with(cluster, replica, journal, Vec::new()).await
    }

    fn begin_with(
        cluster: &'a Cluster,
        replica: &'a dyn Replica,
        mut journal: WriteLock<'a>,
        locks: Vec<LockKey>,
    ) -> BoxFuture<'a, Result<Transaction<'a>, StoreError>> {
        Box::pin(async move {
            let mut sql = cluster.store.write().await?;
            let mut own_row = None;
            while cluster.is_shared() && own_row.is_none() {
                let seen = journal.seen().clone();
                let renewing =
                    sql.renew_lease_and_lock((cluster.server, cluster.token), &locks, &seen);
                let (renewed, latest) = renewing.await?;
                let renewed = renewed.filter(|renewed| journal.is_counted_in(renewed.row));
                // Other servers close the games of one whose lease has expired.
                if renewed.as_ref().is_none_or(|renewed| renewed.had_expired) {
                    replica.save_all_again();
                }
                own_row = renewed.map(|renewed| renewed.row);
                if own_row.is_none() {
                    rejoin(cluster, &mut journal, sql).await?;
                    sql = cluster.store.write().await?;
                } else if let Some(latest) = latest {
                    journal.apply(replica, &seen, &latest);
                }
            }
            let changes = Changes {
                sql,
                events: Vec::new(),
                has_other_servers: cluster.is_shared(),
            };
            let mut transaction = Transaction {
                cluster,
                replica,
                changes,
                journal,
                own_row,
            };
            if !locks.is_empty() {
                transaction.read_site_if_outdated().await?;
            }
            Ok(transaction)
        })
    }

    /// Waits for other servers' transactions that hold this lock, and brings memory up to date.
    pub async fn lock(&mut self, key: LockKey) -> Result<(), StoreError> {
        self.sql.lock(&[key]).await?;
        self.catch_up().await?;
        self.read_site_if_outdated().await
    }

    /// What this reads may include the transaction's own changes, which may never commit. So the journal
    /// is not told, and the next commit or sync reads the site's state once more.
    async fn read_site_if_outdated(&mut self) -> Result<(), StoreError> {
        if self.journal.is_site_outdated() {
            self.replica.set_site(self.changes.sql.site_state().await?);
        }
        Ok(())
    }

    /// Applies the events that other servers have committed so far.
    pub fn catch_up(&mut self) -> BoxFuture<'_, Result<(), StoreError>> {
        Box::pin(async move {
            if self.cluster.is_shared() {
                let seen = self.journal.seen().clone();
                let latest = self.sql.site_events(&seen).await?;
                self.journal.apply(self.replica, &seen, &latest);
            }
            Ok(())
        })
    }

    /// Returns how long this server's last commit took.
    pub fn last_commit_took(&self) -> Duration {
        self.journal.last_commit_took()
    }

    /// Hands the changes to `borrow`, and returns once whoever has them drops them.
    pub async fn lend(self, borrow: impl FnOnce(LentChanges)) -> Option<Transaction<'a>> {
        let lent = Arc::new(Mutex::new(Some(self.changes)));
        let guard = lent.clone().lock_owned().await;
        borrow(OwnedMutexGuard::try_map(guard, Option::as_mut).ok()?);
        let changes = lent.lock().await.take()?;
        Some(Transaction { changes, ..self })
    }

    /// Marks the present point. Each mark in a transaction needs its own number.
    pub async fn savepoint(&mut self, number: usize) -> Result<Savepoint, StoreError> {
        self.sql.set_savepoint(number).await?;
        Ok(Savepoint {
            number,
            events: self.events.len(),
        })
    }

    pub async fn roll_back_to(&mut self, savepoint: Savepoint) -> Result<(), StoreError> {
        self.events.truncate(savepoint.events);
        self.sql.roll_back_to(savepoint.number).await
    }

    pub async fn commit(self) -> Result<(), StoreError> {
        drop(self.commit_and_hold_lock().await?);
        Ok(())
    }

    /// Commits, for a caller that has more to do in memory. No other write starts until the result
    /// is dropped.
    pub fn commit_and_hold_lock(self) -> BoxFuture<'a, Result<WriteLock<'a>, StoreError>> {
        Box::pin(async move {
            let Transaction {
                cluster,
                replica,
                changes,
                mut journal,
                own_row,
            } = self;
            let Changes {
                mut sql, events, ..
            } = changes;
            // The site's state is read only under the write lock, so an older one never replaces a newer.
            let mut site = None;
            if journal.is_site_outdated() || events.iter().any(Event::changes_site) {
                site = Some(sql.site_state().await?);
            }
            let started = Instant::now();
            let (server, seen) = (cluster.server, journal.seen().clone());
            let mut stored_event = None;
            if let Some(row) = own_row.filter(|_| !events.is_empty()) {
                let (number, body) = (row.events + 1, wire::encode(&events));
                let earlier = sql.commit_with_event(
                    EventRow {
                        server,
                        number,
                        body,
                    },
                    &seen,
                );
                stored_event = Some((number, earlier.await?));
            } else {
                sql.commit().await?;
            }
            journal.set_last_commit_took(started.elapsed());
            if let Some(site) = site {
                replica.set_site(site);
                journal.mark_site_read();
            }
            if let Some(row) = own_row {
                journal.mark_written(row);
            }
            if let Some((number, earlier)) = stored_event {
                journal.apply(replica, &seen, &earlier);
                journal.mark_seen(server, number);
            }
            if events.iter().any(Event::is_urgent) {
                cluster.send(Subject::Everyone, &[BusMessage::EventsWritten]);
            }
            replica.apply(events);
            Ok(journal)
        })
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
