//! Saves all that has changed about once a second, and reports when it cannot.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, sleep, sleep_until};

use crate::live::Chore;
use crate::service::Services;
use crate::service::save::{save_all, save_players};

const PERIOD: Duration = Duration::from_secs(1);
/// Even a save that took all of its period is followed by this pause.
const MIN_GAP: Duration = Duration::from_millis(25);
const URGENT_GAP: Duration = Duration::from_millis(100);
const LOG_FAILURE_EVERY: Duration = Duration::from_secs(30);

pub(super) async fn run(services: Arc<Services>) {
    let mut failure_logged_at: Option<Instant> = None;
    loop {
        let started = Instant::now();
        let saved = save_all(&services).await;
        services.core.set_save_failing(saved.is_err());
        if let Err(error) = saved {
            services.metrics.count_save_failure();
            if failure_logged_at.is_none_or(|at| at.elapsed() >= LOG_FAILURE_EVERY) {
                failure_logged_at = Some(Instant::now());
                let unsaved_moves = services.health().unsaved_moves;
                tracing::error!(
                    %error,
                    unsaved_moves,
                    "cannot save; play goes on, and saving is retried"
                );
            }
        } else if failure_logged_at.is_some() {
            failure_logged_at = None;
            tracing::info!("the database is back, and all is saved");
        }
        sleep(MIN_GAP).await;
        sleep_until(started + PERIOD).await;
    }
}

/// Saves early the moves of those who are leaving, and what another server may be about to look for,
/// such as a new player's name.
pub(super) async fn run_urgent(services: Arc<Services>) {
    loop {
        services.core.needs(Chore::SaveUrgently).await;
        let players = services.core.take_urgent_players();
        // The regular save reports a failure, and tries again.
        let _ = save_players(&services, &players).await;
        sleep(URGENT_GAP).await;
    }
}
