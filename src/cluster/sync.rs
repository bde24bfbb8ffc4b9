//! Keeping this server's lease, and reading the other servers' leases and events.

use std::time::Duration;

use futures_util::future::BoxFuture;
use tokio::time::{sleep, timeout};

use super::Cluster;
use super::event::ReloadCause;
use super::replica::Replica;
use super::transaction::Transaction;
use crate::store::{ServerState, StoreError};

/// Events are read this often even with no hint, so a lost hint delays one by at most this long.
const POLL_EVERY: Duration = Duration::from_secs(1);
/// Hints that come closer together than this share one query.
const MIN_GAP: Duration = Duration::from_millis(50);
/// Every transaction renews the lease. After this long with none, an empty one does.
const RENEW_AFTER: Duration = Duration::from_secs(2);

/// Keeps memory in step with the database, until the future is dropped.
pub(crate) async fn keep_in_sync(cluster: &Cluster, replica: &dyn Replica) {
    cluster.wait_until_shared().await;
    loop {
        sleep(MIN_GAP).await;
        let _ = timeout(POLL_EVERY - MIN_GAP, cluster.events_written.notified()).await;
        if let Err(error) = sync(cluster, replica).await {
            tracing::debug!(%error, "cannot read the other servers' events");
            replica.mark_sync_failed();
        }
    }
}

/// Brings memory up to date with the database.
pub(crate) fn sync<'a>(
    cluster: &'a Cluster,
    replica: &'a dyn Replica,
) -> BoxFuture<'a, Result<(), StoreError>> {
    Box::pin(async move {
        if !cluster.is_shared() {
            return Ok(());
        }
        let seen = cluster.write_lock().await?.seen().clone();
        let latest = cluster
            .store
            .read_briefly()
            .await?
            .site_events(&seen)
            .await?;
        let mut journal = cluster.write_lock().await?;
        journal.apply(replica, &seen, &latest);
        if journal.is_site_outdated() {
            replica.set_site(cluster.store.read_briefly().await?.site_state().await?);
            journal.mark_site_read();
        }
        let must_reload = journal.needed_reload().is_some();
        let must_renew = journal.written_at().elapsed() >= RENEW_AFTER;
        drop(journal);

        // A commit renews the lease. It also finds out whether events are missing because the database has
        // lost them.
        if must_renew || must_reload {
            let transaction = Transaction::begin_first(cluster, replica).await?;
            transaction.commit().await?;
        }
        mark_synced(cluster, replica, &latest.servers);
        reload_if_needed(cluster, replica).await
    })
}

/// Fills memory at the start, or after events were missed.
///
/// Saves go on while it reads. The events that came after the snapshot are then applied again.
pub(crate) async fn reload_if_needed(
    cluster: &Cluster,
    replica: &dyn Replica,
) -> Result<(), StoreError> {
    let Some(reload) = cluster.write_lock().await?.needed_reload() else {
        return Ok(());
    };
    if reload.cause != ReloadCause::Start {
        tracing::warn!("missed changes made by other servers; reloading the leaderboards");
    }
    let mut snapshot = cluster.store.snapshot().await?;
    let fill_memory = replica.read_all(&mut snapshot).await?;
    let mut servers = Vec::new();
    if cluster.is_shared() {
        servers = snapshot.servers().await?;
    }
    drop(snapshot);

    let mut journal = cluster.write_lock().await?;
    fill_memory(reload.cause);
    journal.mark_reloaded(reload, &servers);
    mark_synced(cluster, replica, &servers);
    cluster.events_written.notify_one();
    Ok(())
}

fn mark_synced(cluster: &Cluster, replica: &dyn Replica, servers: &[ServerState]) {
    let others = servers.iter().filter(|one| one.server != cluster.server);
    let leases: Vec<_> = others.map(|one| (one.server, one.lease)).collect();
    replica.mark_synced(&leases);
}
