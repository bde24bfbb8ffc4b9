//! The background tasks. Each runs until it is dropped.

mod game_timing;
mod housekeeper;
mod load_meter;
mod notifier;
mod peers;
mod races;
mod saver;

use std::sync::Arc;

use tokio::task::JoinSet;

use super::Services;

/// Dropping the set stops them all.
pub(crate) fn spawn(services: &Arc<Services>) -> JoinSet<()> {
    let mut workers = JoinSet::new();
    workers.spawn(saver::run(services.clone()));
    workers.spawn(notifier::run(services.clone()));

    workers.spawn(housekeeper::tend_memory(services.clone()));
    workers.spawn(housekeeper::tend_database(services.clone()));
    workers.spawn(races::pair(services.clone()));
    workers.spawn(races::advance_current(services.clone()));
    workers.spawn(races::advance_past(services.clone()));
    workers.spawn(game_timing::run(services.clone()));
    workers.spawn(saver::run_urgent(services.clone()));
    workers.spawn(peers::sync_with_database(services.clone()));
    workers.spawn(peers::run_bus(services.clone()));
    workers.spawn(peers::receive(services.clone()));
    workers.spawn(peers::send_games(services.clone()));
    workers.spawn(peers::send_presence(services.clone()));
    workers.spawn(peers::fetch(services.clone()));
    // On a stopped clock, a list that may lag would never be due for a refresh.
    if !services.clock.is_stopped() {
        workers.spawn(load_meter::run(services.clone()));
    }
    workers
}
