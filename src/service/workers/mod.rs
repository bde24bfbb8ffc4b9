//! The background tasks. Each runs until it is dropped.

mod housekeeper;
mod notifier;
mod peers;

use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use tokio::runtime::{Handle, RuntimeMetrics};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until};

use super::Services;
use super::play::saving::{save_all, save_players};
use super::races::{advance, offers};
use super::rankings::{places, totals};
use crate::live::Chore;

/// Starts every worker. Dropping the set stops them all.
pub(crate) fn spawn(services: &Arc<Services>) -> JoinSet<()> {
    let mut workers = vec![
        save(services.clone()).boxed(),
        notifier::run(services.clone()).boxed(),
        housekeeper::tend_memory(services.clone()).boxed(),
        housekeeper::tend_database(services.clone()).boxed(),
        pair_offers(services.clone()).boxed(),
        advance_current_races(services.clone()).boxed(),
        advance_past_races(services.clone()).boxed(),
        time_stored_games(services.clone()).boxed(),
        keep_totals(services.clone()).boxed(),
        save_urgently(services.clone()).boxed(),
        peers::sync_with_database(services.clone()).boxed(),
        peers::run_bus(services.clone()).boxed(),
        peers::receive(services.clone()).boxed(),
        peers::send_games(services.clone()).boxed(),
        peers::send_presence(services.clone()).boxed(),
        peers::fetch(services.clone()).boxed(),
    ];
    // On a stopped clock, a list that may lag would never be due for a refresh.
    if !services.clock.is_stopped() {
        workers.push(measure_load(services.clone()).boxed());
    }
    workers.into_iter().collect()
}

const SAVE_EVERY: Duration = Duration::from_secs(1);
/// Even a save that took all of its period is followed by this pause.
const MIN_GAP: Duration = Duration::from_millis(25);
const URGENT_GAP: Duration = Duration::from_millis(100);
const LOG_FAILURE_EVERY: Duration = Duration::from_secs(30);

async fn save(services: Arc<Services>) {
    let mut failure_logged_at: Option<Instant> = None;
    loop {
        let started = Instant::now();
        let saved = save_all(&services).await;
        services.core.set_save_failing(saved.is_err());
        if let Err(error) = saved {
            services.metrics.save_failures.inc();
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
        sleep_until(started + SAVE_EVERY).await;
    }
}

/// Saves early the moves of those who are leaving, and what another server may be about to look for,
/// such as a new player's name.
async fn save_urgently(services: Arc<Services>) {
    loop {
        services.core.needs(Chore::SaveUrgently).await;
        let players = services.core.take_urgent_players();
        // The regular save reports a failure, and tries again.
        let _ = save_players(&services, &players).await;
        sleep(URGENT_GAP).await;
    }
}

const PAIR_EVERY: Duration = Duration::from_millis(100);
const ADVANCE_EVERY: Duration = Duration::from_millis(200);
const SEARCH_EVERY: Duration = Duration::from_secs(10);

async fn pair_offers(services: Arc<Services>) {
    loop {
        sleep(PAIR_EVERY).await;
        offers::advance_offers(&services).await;
    }
}

async fn advance_current_races(services: Arc<Services>) {
    loop {
        sleep(ADVANCE_EVERY).await;
        advance::advance_current(&services).await;
    }
}

async fn advance_past_races(services: Arc<Services>) {
    loop {
        // The saver already reports an outage.
        let has_more = advance::advance_past(&services).await.unwrap_or(false);
        sleep(if has_more {
            ADVANCE_EVERY
        } else {
            SEARCH_EVERY
        })
        .await;
    }
}

const TIME_GAMES_EVERY: Duration = Duration::from_secs(10);

async fn time_stored_games(services: Arc<Services>) {
    let mut is_working = false;
    loop {
        let started = Instant::now();
        match places::time_queued_players(&services).await {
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
        sleep(TIME_GAMES_EVERY).await;
    }
}

const TOTAL_EVERY: Duration = Duration::from_secs(5);

async fn keep_totals(services: Arc<Services>) {
    loop {
        let started = Instant::now();
        let has_worked = totals::extend_some(&services)
            .await
            .unwrap_or_else(|error| {
                // The saver already reports an outage.
                if error.is_rejection() || error.is_damage() {
                    tracing::warn!(%error, "cannot work out totals, so some reads stay slow");
                }
                false
            });
        // It rests for as long as it has worked, which leaves the database to the players.
        sleep(if has_worked {
            started.elapsed()
        } else {
            TOTAL_EVERY
        })
        .await;
    }
}

const MEASURE_LOAD_EVERY: Duration = Duration::from_millis(100);

async fn measure_load(services: Arc<Services>) {
    let runtime = Handle::current().metrics();
    let mut load = 0.0;
    loop {
        let started = Instant::now();
        let busy_before = busy_time(&runtime);
        sleep(MEASURE_LOAD_EVERY).await;
        let available = started.elapsed() * runtime.num_workers() as u32;
        let share = (busy_time(&runtime) - busy_before).div_duration_f64(available);
        // This is a moving average, so that one busy moment sheds nothing for long.
        load = (load + 2.0 * share.min(1.0)) / 3.0;
        services.load_shedder.set_load(load);
    }
}

fn busy_time(runtime: &RuntimeMetrics) -> Duration {
    (0..runtime.num_workers())
        .map(|worker| runtime.worker_total_busy_duration(worker))
        .sum()
}
