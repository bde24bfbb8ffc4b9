//! Pairs those who wait for a rival, and takes the steps that fall due in races.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::sleep;

use crate::service::Services;
use crate::service::race::{advance, pairing};

const PAIR_EVERY: Duration = Duration::from_millis(100);
const ADVANCE_EVERY: Duration = Duration::from_millis(200);
const SEARCH_EVERY: Duration = Duration::from_secs(10);

pub(super) async fn pair(services: Arc<Services>) {
    loop {
        sleep(PAIR_EVERY).await;
        pairing::advance_offers(&services).await;
    }
}

pub(super) async fn advance_current(services: Arc<Services>) {
    loop {
        sleep(ADVANCE_EVERY).await;
        advance::advance_current(&services).await;
    }
}

pub(super) async fn advance_past(services: Arc<Services>) {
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
