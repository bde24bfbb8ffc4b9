//! Wakes watchers and rivals after a move, so that the player who moved does not wait for that.

use std::sync::Arc;

use tokio::task::yield_now;

use crate::live::topics::Subscribers;
use crate::service::Services;

/// After waking this many sessions, it lets other tasks run, so that keys do not queue behind them.
const WOKEN_AT_ONCE: usize = 8;

pub(super) async fn run(services: Arc<Services>) {
    loop {
        services.topics_changed.notified().await;
        let changed = services.state().topics.take_changed();
        wake_all(&changed).await;
    }
}

async fn wake_all(changed: &[Subscribers]) {
    let mut woken: usize = 0;
    for subscribers in changed {
        for waker in subscribers.wakers() {
            if woken.is_multiple_of(WOKEN_AT_ONCE) {
                yield_now().await;
            }
            waker.wake();
            woken += 1;
        }
    }
}
