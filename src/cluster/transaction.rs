//! Writing to the database, and then to memory.
//!
//! One transaction runs at a time across the whole site. Each starts by catching up with the other
//! servers, so memory sees every event in the order committed.

use std::time::Duration;

use tokio::sync::MutexGuard;
use tokio::time::{sleep, timeout};

use super::Cluster;
use super::event::{Event, decode, encode};
use super::replica::{Origin, Replica};
use crate::store::{Revision, Sql, StoreError};

const WRITE_LOCK_TIMEOUT: Duration = Duration::from_secs(5);
const PAUSE: Duration = Duration::from_millis(1);

/// This server's right to write, and the last revision that its memory has applied.
type WriteLock<'a> = MutexGuard<'a, Revision>;

/// A write, and the events that describe it. Dropping it rolls it back.
pub(crate) struct Transaction<'a> {
    cluster: &'a Cluster,
    replica: &'a dyn Replica,
    sql: Sql,
    lock: WriteLock<'a>,
    events: Vec<Event>,
}

impl<'a> Transaction<'a> {
    pub async fn begin(
        cluster: &'a Cluster,
        replica: &'a dyn Replica,
    ) -> Result<Transaction<'a>, StoreError> {
        let mut lock = write_lock(cluster).await?;
        loop {
            let mut sql = cluster.store.write().await?;
            let latest = if cluster.shared {
                sql.next_revision().await? - 1
            } else {
                *lock
            };
            if *lock != latest {
                apply_journal(cluster, replica, &mut lock, &mut sql).await?;
            }
            if *lock == latest {
                return Ok(Transaction {
                    cluster,
                    replica,
                    sql,
                    lock,
                    events: Vec::new(),
                });
            }
            // A reload takes a while, and every server would wait for this transaction meanwhile.
            drop(sql);
            reload(replica, &mut lock).await?;
        }
    }

    pub fn sql(&mut self) -> &mut Sql {
        &mut self.sql
    }

    /// Has every server apply an event, if this commits.
    pub fn publish(&mut self, event: Event) {
        self.events.push(event);
    }

    /// The same for an event that this server's memory has no need of.
    pub fn publish_to_others(&mut self, event: Event) {
        if self.cluster.shared {
            self.publish(event);
        }
    }

    /// Lets moves go first in the middle of a long write, unless other servers would have to wait
    /// too.
    pub async fn pause(&mut self) {
        if !self.cluster.shared {
            sleep(PAUSE).await;
        }
    }

    pub async fn commit(self) -> Result<(), StoreError> {
        drop(self.commit_and_hold_lock().await?);
        Ok(())
    }

    /// For a caller that has more to do in memory. No other write starts until the result is
    /// dropped.
    pub async fn commit_and_hold_lock(self) -> Result<WriteLock<'a>, StoreError> {
        let Transaction {
            cluster,
            replica,
            mut sql,
            mut lock,
            events,
        } = self;
        let revision = *lock + 1;
        if cluster.shared {
            let now = cluster.clock.now();
            sql.append_to_journal(revision, cluster.server, encode(&events)?, now)
                .await?;
        }
        sql.commit().await?;
        *lock = revision;
        replica.apply(Origin::ThisServer, events);
        Ok(lock)
    }
}

/// Brings memory up to date with the journal, without writing.
pub(super) async fn catch_up(cluster: &Cluster, replica: &dyn Replica) -> Result<(), StoreError> {
    let mut sql = cluster.store.read().await?;
    let latest = sql.revision().await?;
    let mut lock = write_lock(cluster).await?;
    if *lock < latest {
        apply_journal(cluster, replica, &mut lock, &mut sql).await?;
    }
    drop(sql);
    if *lock < latest {
        reload(replica, &mut lock).await?;
    }
    Ok(())
}

async fn write_lock(cluster: &Cluster) -> Result<WriteLock<'_>, StoreError> {
    let locked = timeout(WRITE_LOCK_TIMEOUT, cluster.applied.lock()).await;
    locked.map_err(|_| StoreError::Timeout)
}

/// Applies the entries after the last one applied. It stops at one that is missing or unreadable.
async fn apply_journal(
    cluster: &Cluster,
    replica: &dyn Replica,
    applied: &mut Revision,
    sql: &mut Sql,
) -> Result<(), StoreError> {
    for entry in sql.journal_after(*applied).await? {
        if entry.revision != *applied + 1 {
            break;
        }
        let Some(events) = decode(&entry.events) else {
            break;
        };
        let origin = if entry.server == cluster.server {
            Origin::ThisServer
        } else {
            Origin::Other(entry.server)
        };
        replica.apply(origin, events);
        *applied = entry.revision;
    }
    Ok(())
}

async fn reload(replica: &dyn Replica, applied: &mut Revision) -> Result<(), StoreError> {
    tracing::warn!("missed changes made by other servers; reloading the leaderboards");
    *applied = replica.reload().await?;
    Ok(())
}
