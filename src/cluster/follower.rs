//! Following the other servers' writes, and telling them that this server is alive.

use std::time::Duration;

use tokio::sync::Notify;
use tokio::time::{Instant, timeout};

use super::Cluster;
use super::event::{Event, encode};
use super::replica::Replica;
use super::transaction::{Transaction, catch_up};
use crate::model::presence::Presence;
use crate::store::StoreError;

/// How long a missed notification can delay a change.
const POLL_EVERY: Duration = Duration::from_millis(250);
/// Presence is published this often even if it has not changed.
const HEARTBEAT: Duration = Duration::from_secs(2);
const MIN_PRESENCE_GAP: Duration = Duration::from_millis(400);

/// Runs until it is dropped.
pub(crate) async fn follow(cluster: &Cluster, replica: &dyn Replica) {
    if !cluster.shared {
        return std::future::pending().await;
    }
    let written = Notify::new();
    let listening = cluster.store.listen(|| written.notify_one());
    let following = async {
        let mut heartbeat = Heartbeat {
            presence: Presence::default(),
            sent_at: Instant::now() - HEARTBEAT,
        };
        loop {
            let _ = timeout(POLL_EVERY, written.notified()).await;
            match exchange(cluster, replica, &mut heartbeat).await {
                Ok(()) => replica.mark_synced(),
                Err(_) => replica.mark_sync_failed(),
            }
        }
    };
    tokio::join!(listening, following);
}

/// Tells the others that nobody is playing here any more.
pub(crate) async fn leave(cluster: &Cluster, replica: &dyn Replica) -> Result<(), StoreError> {
    if !cluster.shared {
        return Ok(());
    }
    publish_presence(cluster, replica, Presence::default()).await
}

/// The presence that was last sent.
struct Heartbeat {
    presence: Presence,
    sent_at: Instant,
}

async fn exchange(
    cluster: &Cluster,
    replica: &dyn Replica,
    last: &mut Heartbeat,
) -> Result<(), StoreError> {
    catch_up(cluster, replica).await?;
    if last.sent_at.elapsed() < MIN_PRESENCE_GAP {
        return Ok(());
    }
    let presence = replica.presence();
    let has_changed = presence != last.presence || replica.roster_changed();
    if !has_changed && last.sent_at.elapsed() < HEARTBEAT {
        return Ok(());
    }
    let published = publish_presence(cluster, replica, presence.clone()).await;
    *last = Heartbeat {
        presence,
        sent_at: Instant::now(),
    };
    published
}

async fn publish_presence(
    cluster: &Cluster,
    replica: &dyn Replica,
    presence: Presence,
) -> Result<(), StoreError> {
    let mut transaction = Transaction::begin(cluster, replica).await?;
    if let Some(roster) = replica.take_roster() {
        transaction
            .sql()
            .put_roster(cluster.server, encode(&roster)?)
            .await?;
    }
    transaction.publish(Event::Presence(presence));
    transaction.commit().await
}
