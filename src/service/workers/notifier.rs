//! Wakes the subscribers of the topics that have changed, so that no player waits for that.

use std::sync::Arc;
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use tokio::task::yield_now;
use tokio::time::{Instant, sleep, sleep_until};

use crate::live::{Chore, Round};
use crate::model::play::Topic;
use crate::service::Services;

/// After waking this many watchers, the notifier lets other tasks run, so that keys do not queue
/// behind them.
const WOKEN_AT_ONCE: usize = 8;
/// This many screens are woken for a list in each tick of the timer, which is about a millisecond.
const WOKEN_PER_TICK: usize = 16;
const NEXT_TICK: Duration = Duration::from_micros(1);
/// A crowded topic pauses this long for each of its sessions between two frames. However many watch
/// one game, they thus take a bounded share of the server.
const REST_PER_WATCHER: Duration = Duration::from_micros(300);
/// A large race pauses this long for each runner between two frames. Runners also get a frame with
/// each of their own moves.
const REST_PER_RUNNER: Duration = Duration::from_millis(3);
const MAX_SMALL_RACE: usize = 12;
const LONGEST_REST_IN_RACE: Duration = Duration::from_secs(1);
const REST_OF_LIST: Duration = Duration::from_millis(200);
const REST_OF_LIST_UNDER_OVERLOAD: Duration = Duration::from_secs(2);

pub(super) async fn run(services: Arc<Services>) {
    let mut serving = FuturesUnordered::new();
    loop {
        tokio::select! {
            () = services.core.needs(Chore::WakeSubscribers) => {
                let topics = services.core.take_changed_topics();
                serving.extend(topics.into_iter().map(|topic| serve(&services, topic)));
            }
            Some(()) = serving.next() => {}
        }
    }
}

/// Wakes one topic's subscribers in rounds, with a pause after each, until all are up to date.
async fn serve(services: &Services, topic: Topic) {
    let limit = if topic.is_list() {
        WOKEN_PER_TICK
    } else {
        WOKEN_AT_ONCE
    };
    while let Some(mut round) = services.core.start_round(topic) {
        let rest_until = rest_for(services, topic, &round).map(|rest| Instant::now() + rest);
        let mut woken = Some(0);
        while let Some(count) = woken {
            if topic.is_list() && count > 0 {
                sleep(NEXT_TICK).await;
            } else {
                yield_now().await;
            }
            let max_list_age = services.load_shedder.max_list_age();
            woken = services
                .core
                .continue_round(&mut round, limit, max_list_age, services.now());
        }
        if let Some(until) = rest_until {
            sleep_until(until).await;
        }
    }
}

fn rest_for(services: &Services, topic: Topic, round: &Round) -> Option<Duration> {
    let of_watchers = REST_PER_WATCHER * round.subscribers as u32;
    match topic {
        Topic::Header | Topic::Scores => Some(match services.load_shedder.sheds_fresh_lists() {
            true => REST_OF_LIST_UNDER_OVERLOAD,
            false => REST_OF_LIST,
        }),
        Topic::Race(_) if round.subscribers > MAX_SMALL_RACE => {
            let of_runners = REST_PER_RUNNER * round.subscribers as u32;
            Some(of_runners.min(LONGEST_REST_IN_RACE).max(of_watchers))
        }
        Topic::Race(_) | Topic::Games(_) => round.is_crowded().then_some(of_watchers),
    }
}
