//! The background tasks. Each runs until it is dropped.

mod housekeeper;
mod load_meter;
mod notifier;
mod refresher;
mod saver;

use std::sync::Arc;

use tokio::task::JoinSet;

use super::Services;
use crate::cluster;

/// Dropping the set stops them all.
pub(crate) fn spawn(services: &Arc<Services>) -> JoinSet<()> {
    let mut workers = JoinSet::new();
    workers.spawn(saver::run(services.clone()));
    workers.spawn(notifier::run(services.clone()));
    workers.spawn(refresher::run(services.clone()));
    workers.spawn(housekeeper::run(services.clone()));
    workers.spawn(follow_cluster(services.clone()));
    // On a stopped clock, a list that may lag would never be due for a refresh.
    if !services.clock.is_stopped() {
        workers.spawn(load_meter::run(services.clone()));
    }
    workers
}

async fn follow_cluster(services: Arc<Services>) {
    cluster::follow(&services.cluster, services.as_ref()).await;
}
