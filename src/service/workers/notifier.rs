//! Wakes watchers and rivals after a move, so that the player who moved does not wait for that.

use std::sync::Arc;
use std::time::Duration;

use tokio::task::yield_now;
use tokio::time::{Instant, timeout_at};

use crate::live::topics::{Subscribers, Topics};
use crate::model::id::{IdMap, IdSet};
use crate::model::topic::Topic;
use crate::service::Services;

/// After waking this many sessions, it lets other tasks run, so that keys do not queue behind them.
const WOKEN_AT_ONCE: usize = 8;
/// A crowd rests this long for each of its sessions between two frames. However many watch one
/// game, they thus take a bounded share of the server, and leave the rest its animation.
const REST_PER_WATCHER: Duration = Duration::from_micros(300);
/// The same for a large race, whose runners also get a frame with each move of their own.
const REST_PER_RUNNER: Duration = Duration::from_millis(3);
const MAX_SMALL_RACE: usize = 12;
const LONGEST_REST_IN_RACE: Duration = Duration::from_secs(1);

pub(super) async fn run(services: Arc<Services>) {
    let mut changed = IdSet::<Topic>::default();
    let mut resting_until = IdMap::<Topic, Instant>::default();
    loop {
        let notified = services.topics_changed.notified();
        match changed.iter().flat_map(|it| resting_until.get(it)).min() {
            Some(&first_due) => drop(timeout_at(first_due, notified).await),
            None => notified.await,
        }
        changed.extend(services.state().topics.take_changed());
        let now = Instant::now();
        resting_until.retain(|_, &mut until| now < until);

        let is_due = |topic: &Topic| !resting_until.contains_key(topic);
        let due: Vec<_> = changed.extract_if(is_due).collect();
        let mut audiences = Vec::new();
        for topic in due {
            let state = services.state();
            let subscribers = state.topics.subscribers(topic).unwrap_or_default();
            if let Some(rest) = rest_for(&state.topics, topic, subscribers.len()) {
                resting_until.insert(topic, now + rest);
            }
            audiences.push(subscribers);
        }
        wake_all(&audiences).await;
    }
}

fn rest_for(topics: &Topics, topic: Topic, sessions: usize) -> Option<Duration> {
    let of_watchers = REST_PER_WATCHER * sessions as u32;
    match topic {
        Topic::Race(_) if sessions > MAX_SMALL_RACE => {
            let of_runners = REST_PER_RUNNER * sessions as u32;
            Some(of_runners.min(LONGEST_REST_IN_RACE).max(of_watchers))
        }
        _ => topics.is_crowded(topic).then_some(of_watchers),
    }
}

async fn wake_all(audiences: &[Subscribers]) {
    let mut woken: usize = 0;
    for subscribers in audiences {
        for waker in subscribers.wakers() {
            if woken.is_multiple_of(WOKEN_AT_ONCE) {
                yield_now().await;
            }
            waker.wake();
            woken += 1;
        }
    }
}
