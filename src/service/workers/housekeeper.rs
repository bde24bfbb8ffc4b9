//! Does whatever falls due with time.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::sleep;

use crate::model::time::{MINUTE, Millis, SECOND, Timestamp};
use crate::service::moderate::bans;
use crate::service::race::lobby;
use crate::service::{Services, leaderboard, save};
use crate::store::StoreError;

const PERIOD: Duration = Duration::from_millis(250);

pub(super) async fn run(services: Arc<Services>) {
    let mut expired_at = services.now();
    let mut has_warned_of_time = false;
    let mut may_have_abandoned_games = true;
    loop {
        sleep(PERIOD).await;
        let system_ahead_by = services.clock.follow_system_time();
        let is_time_wrong = system_ahead_by.abs() >= MINUTE;
        if is_time_wrong && !has_warned_of_time {
            warn_of_wrong_time(system_ahead_by);
        }
        has_warned_of_time = is_time_wrong;
        services.recordings.lock().drop_unused(services.now());
        log_failure(apply_due_changes(&services).await);
        let now = services.now();
        may_have_abandoned_games |= services.state().peers.take_loss();
        if may_have_abandoned_games && services.state().peers.trusts_leases(now) {
            may_have_abandoned_games = false;
            log_failure(save::close_abandoned_games(&services).await);
        }
        if now - expired_at >= MINUTE {
            expired_at = now;
            may_have_abandoned_games = true;
            drop_expired_entries(&services, now);
            log_failure(end_expired_games(&services, now).await);
            log_failure(delete_old_addresses(&services, now).await);
            log_failure(services.cluster.trim_events().await);
        }
    }
}

fn warn_of_wrong_time(system_ahead_by: Millis) {
    tracing::warn!(
        seconds = system_ahead_by / SECOND,
        "the system's clock was set; the server is following it slowly, or at once on a restart"
    );
}

/// All of this is tried again, and the saver already reports an outage.
fn log_failure(result: Result<(), StoreError>) {
    if let Err(error) = result {
        tracing::debug!(%error, "housekeeping failed");
    }
}

/// The changes that players are waiting to see.
async fn apply_due_changes(services: &Services) -> Result<(), StoreError> {
    lobby::free_places(services).await?;
    bans::lift_expired(services).await?;
    leaderboard::rerank_outdated(services).await
}

fn drop_expired_entries(services: &Services, now: Timestamp) {
    services.admission.lock().drop_expired(now);
    services.spare_places.lock().drop_expired(now);
    let mut state = services.state();
    state.leaderboards.drop_past(now.day());
    for race in state.races.remove_past(now) {
        state.race_changed(race);
    }
}

/// Marks the dailies and races whose time has run out as ended.
async fn end_expired_games(services: &Services, now: Timestamp) -> Result<(), StoreError> {
    let expired = services
        .store
        .read_briefly()
        .await?
        .expired_games(now)
        .await?;
    if expired.is_empty() {
        return Ok(());
    }
    let mut transaction = services.begin().await?;
    transaction.sql().mark_ended(&expired).await?;
    transaction.commit().await
}

async fn delete_old_addresses(services: &Services, now: Timestamp) -> Result<(), StoreError> {
    if !services
        .store
        .read_briefly()
        .await?
        .has_old_addresses(now)
        .await?
    {
        return Ok(());
    }
    let mut transaction = services.begin().await?;
    transaction.sql().delete_old_addresses(now).await?;
    transaction.commit().await
}
