//! Pairs those who wait for a rival, and settles the races that are over.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::sleep;

use crate::service::Services;
use crate::service::race::{pairing, settle};

const PAIR_EVERY: Duration = Duration::from_millis(100);
const SETTLE_EVERY: Duration = Duration::from_millis(200);
const SEARCH_EVERY: Duration = Duration::from_secs(10);

pub(super) async fn pair(services: Arc<Services>) {
    loop {
        sleep(PAIR_EVERY).await;
        pairing::advance_offers(&services).await;
    }
}

pub(super) async fn settle_current(services: Arc<Services>) {
    loop {
        sleep(SETTLE_EVERY).await;
        settle::settle_current(&services).await;
    }
}

pub(super) async fn settle_past(services: Arc<Services>) {
    loop {
        // The saver already reports an outage.
        let has_more = settle::settle_past(&services).await.unwrap_or(false);
        sleep(if has_more { SETTLE_EVERY } else { SEARCH_EVERY }).await;
    }
}
