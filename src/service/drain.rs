//! Stopping a server without cutting a race short or losing a move.

use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::{Services, State, status};
use crate::model::id::{GameId, RaceId};
use crate::model::race::format::RaceFormat;
use crate::model::time::{SECOND, Timestamp};
use crate::model::topic::Topic;

/// A race whose countdown has just begun is over by then.
const LONGEST_RACE_WAIT: Duration =
    Duration::from_millis((RaceFormat::STANDARD.length + 45 * SECOND) as u64);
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

/// Whether a race waits for this server or someone here for its result, or a challenge is running.
async fn has_race(services: &Services) -> bool {
    let now = services.now();
    let here = services.cluster.server();
    let races = services.state().races.active();
    let games = services.state().games.ids();
    let race = |state: &State, &id: &RaceId| {
        let race = state.races.get(id)?;
        let is_waiting = |player| state.topics.has_subscriber(Topic::Race(id), player);
        let has_part = race.awaited.contains(&here) || race.players().any(is_waiting);
        (has_part && !race.is_gathering() && race.outcome.is_none()).then_some(())
    };
    let run = |state: &State, &game: &GameId| is_running_here(state, game, now).then_some(());
    !services.read_each(&races, race).await.is_empty()
        || !services.read_each(&games, run).await.is_empty()
}

fn is_running_here(state: &State, id: GameId, now: Timestamp) -> bool {
    state.games.ours(id).is_some_and(|game| {
        let is_race = game.record().kind.race().is_some();
        is_race && game.is_being_played(now)
    })
}
