//! Stopping a server without cutting a race short or losing a move.

use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::{Services, State, status};
use crate::model::id::GameId;
use crate::model::time::Timestamp;
use crate::model::topic::Topic;

/// A race that has just been set to start is over by then.
const LONGEST_RACE_WAIT: Duration = Duration::from_secs(225);
/// The server stays this long with no race, for a balancer to notice and for players to read.
const LINGER: Duration = Duration::from_secs(5);
const CHECK_EVERY: Duration = Duration::from_millis(500);

/// Tells the players, and lets no new race start here.
pub(crate) fn start(services: &Services) {
    if !services.is_draining() {
        tracing::info!("draining; the server stops once its races have ended and all is saved");
        services.draining.cancel();
        services.state().topics.mark_lists_changed();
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
        let waits_for_race = started.elapsed() < LONGEST_RACE_WAIT && has_race(services).await;
        if waits_for_race || status::is_failing_to_save(services) {
            needed_at = Instant::now();
        }
    }
}

/// Whether anyone here is in a race that is counting down or running, or in a challenge.
async fn has_race(services: &Services) -> bool {
    let now = services.now();
    let topics = services.state().topics.followed();
    let games = services.state().games.ids();
    let race = |state: &State, &(topic, _): &(Topic, usize)| {
        has_runner_here(state, topic, now).then_some(())
    };
    let run = |state: &State, &game: &GameId| is_running_here(state, game, now).then_some(());
    !services.read_each(&topics, race).await.is_empty()
        || !services.read_each(&games, run).await.is_empty()
}

/// A runner whose board is blocked still waits for the result.
fn has_runner_here(state: &State, topic: Topic, now: Timestamp) -> bool {
    let Topic::Race(id) = topic else {
        return false;
    };
    let Some(race) = state.races.get(id).cloned() else {
        return false;
    };
    let race = super::race::with_finishers(state, race);
    let mut runners = race.entrants.iter().map(|entrant| entrant.player);
    let is_on = race.starts_at.is_some() && !race.is_over(now);
    is_on && runners.any(|player| state.topics.has_subscriber(topic, player))
}

fn is_running_here(state: &State, id: GameId, now: Timestamp) -> bool {
    state.games.ours(id).is_some_and(|game| {
        let is_race = game.record().kind.race().is_some();
        is_race && game.is_being_played(now)
    })
}
