//! Stopping a server without cutting a race short or losing a move.

use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::Services;
use crate::model::race::format::RaceFormat;
use crate::model::time::SECOND;

/// A race whose countdown has just begun is over by then.
const LONGEST_RACE_WAIT: Duration =
    Duration::from_millis((RaceFormat::STANDARD.length + 45 * SECOND) as u64);
/// The server stays this long with no race, for a balancer to notice and for players to read.
const LINGER: Duration = Duration::from_secs(5);
const CHECK_EVERY: Duration = Duration::from_millis(500);

/// Tells the players, and lets no new race start here.
pub(crate) fn start(services: &Services) {
    if !services.is_draining() {
        tracing::info!("draining; the server stops once its races have ended and all is saved");
        services.draining.cancel();
        services.core.drain();
    }
}

/// Ends when a drain has started, and the server can stop. It waits for the database for as long as
/// that takes.
pub(crate) async fn finished(services: &Services) {
    services.draining.cancelled().await;
    let started = Instant::now();
    let mut needed_at = started;
    while needed_at.elapsed() < LINGER {
        sleep(CHECK_EVERY).await;
        let waits_for_race = started.elapsed() < LONGEST_RACE_WAIT
            && services.core.has_race_in_progress(services.now());
        if waits_for_race || services.health().is_failing_to_save {
            needed_at = Instant::now();
        }
    }
}
