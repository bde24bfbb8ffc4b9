//! The periodic chores: ending what has expired, and closing what dead servers left open.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::sleep;

use crate::model::time::{MINUTE, Millis, SECOND, Timestamp};
use crate::service::Services;
use crate::service::moderation::bans;
use crate::service::play::saving;
use crate::service::races::{advance, events};
use crate::service::rankings::places;
use crate::service::site::status;
use crate::store::StoreError;

const PERIOD: Duration = Duration::from_millis(250);

/// Does the chores that need no database, so that no outage can hold them up.
pub(super) async fn tend_memory(services: Arc<Services>) {
    let mut swept_at = services.now();
    let mut has_warned_of_time = false;
    let mut clock_offset = services.clock.offset();
    loop {
        sleep(PERIOD).await;
        // Screens that wait for a time must look again when the clock has been moved.
        if std::mem::replace(&mut clock_offset, services.clock.offset()) != clock_offset {
            for session in services.core.sessions_playing() {
                session.waker.wake();
            }
        }

        let system_ahead_by = services.clock.adjust_to_system_time();
        let is_time_wrong = system_ahead_by.abs() >= MINUTE;
        if is_time_wrong && !has_warned_of_time {
            warn_of_wrong_time(system_ahead_by);
        }
        has_warned_of_time = is_time_wrong;
        let now = services.now();
        let playing = services.core.health(now).sessions_playing;
        services.load_shedder.set_sessions_playing(playing);
        services.recordings.lock().drop_unused(now);
        services.store.close_idle();
        bans::lift_expired(&services);
        advance::note_outages(&services);
        events::note_open_event(&services);
        if now - swept_at >= MINUTE {
            swept_at = now;
            drop_expired_entries(&services, now);
        }
    }
}

/// Does the chores that need the database. Each goes ahead even if the one before has failed.
pub(super) async fn tend_database(services: Arc<Services>) {
    let mut swept_at = services.now();
    let mut may_have_abandoned_games = true;
    loop {
        sleep(PERIOD).await;
        log_failure(places::rerank_outdated(&services).await);
        let now = services.now();
        if let Some(has_lost_server) = services.core.take_loss_of_server(now)
            && (has_lost_server || may_have_abandoned_games)
        {
            may_have_abandoned_games = false;
            log_failure(saving::close_abandoned_games(&services).await);
        }
        if now - swept_at >= MINUTE {
            swept_at = now;
            may_have_abandoned_games = true;
            log_failure(end_expired_games(&services, now).await);
            log_failure(delete_expired_rows(&services, now).await);
            log_failure(services.cluster.trim_events().await);
            log_failure(status::measure_database(&services).await);
        }
    }
}

fn warn_of_wrong_time(system_ahead_by: Millis) {
    tracing::warn!(
        seconds = system_ahead_by / SECOND,
        "the system's clock was set; the server is following it slowly, or at once on a restart"
    );
}

/// Logs a failed chore quietly, since it is tried again and the saver already reports an outage.
fn log_failure(result: Result<(), StoreError>) {
    if let Err(error) = result {
        tracing::debug!(%error, "housekeeping failed");
    }
}

fn drop_expired_entries(services: &Services, now: Timestamp) {
    services.admission.lock().drop_expired(now);
    services.spare_places.lock().drop_expired(now);
    services.core.drop_expired(now);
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

async fn delete_expired_rows(services: &Services, now: Timestamp) -> Result<(), StoreError> {
    let mut transaction = services.begin().await?;
    transaction.sql().delete_old_addresses(now).await?;
    transaction.sql().delete_ended_bans(now).await?;
    transaction.commit().await
}
