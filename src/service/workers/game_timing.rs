//! Replays stored games to find their times, without holding up the start or play.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, sleep};

use crate::service::{Services, speed};

const SEARCH_EVERY: Duration = Duration::from_secs(10);

pub(super) async fn run(services: Arc<Services>) {
    let mut is_working = false;
    loop {
        let started = Instant::now();
        match speed::time_queued_players(&services).await {
            Ok(true) => {
                if !is_working {
                    tracing::info!("working out the fastest times of stored games");
                }
                is_working = true;
                // It rests for as long as it has worked, which leaves the database to the players.
                sleep(started.elapsed()).await;
                continue;
            }
            Ok(false) if is_working => {
                is_working = false;
                tracing::info!("the tables of the fastest are complete");
            }
            Ok(false) => {}
            Err(error) => tracing::debug!(%error, "cannot time stored games"),
        }
        sleep(SEARCH_EVERY).await;
    }
}
