//! Races: following one as it runs, and running in it.
//!
//! The database holds each race's entrants and start time, so the runners may be on any servers.

pub(crate) mod lobby;
pub(crate) mod results;

use super::error::RequestError;
use super::play::{self, GameLease, NewGame};
use super::session::PlayerSession;
use super::subscription::Subscription;
use super::viewer::Viewer;
use super::{Services, State, history};
use crate::model::id::RaceId;
use crate::model::race::{COUNTDOWN, RACE_LENGTH, Race, Room};
use crate::model::record::{GameKind, GameSlot, RankStatus};
use crate::model::runner::{Runner, RunnerRole};
use crate::model::topic::Topic;

pub(crate) fn subscribe(session: &PlayerSession, race: RaceId) -> Subscription {
    Subscription::new(session, Topic::Race(race))
}

/// A race that is on, or only just over.
pub(crate) fn current(viewer: Viewer, id: RaceId) -> Option<Race> {
    viewer.services().state().races.get(id).cloned()
}

/// The race whose clock is running for this player, if they dropped out of one.
pub(crate) fn unfinished(session: &PlayerSession) -> Option<Race> {
    let player = session.player();
    let now = session.services().now();
    let state = session.services().state();
    let started = state
        .races
        .entered_by(player)
        .filter(|race| race.has_started(now));
    let mut started = started.map(|race| with_finishers(&state, race.clone()));
    started.find(|race| !race.is_over(now) && race.entrant(player).is_some_and(|own| !own.finished))
}

/// The race that the player is running as a challenge, if that is the game that they opened last.
pub(crate) async fn unfinished_challenge(session: &PlayerSession) -> Option<RaceId> {
    // If the database is away, opening any game says so.
    let record = history::last_game(session).await.ok()??;
    let is_running = !record.is_over(session.services().now());
    let is_challenge = record.rank_status == RankStatus::Challenge;
    record.kind.race().filter(|_| is_running && is_challenge)
}

/// Opens the player's game: in the race itself if they entered it, and as a challenger if not.
pub(crate) async fn open_game(
    session: &PlayerSession,
    race: &Race,
) -> Result<GameLease, RequestError> {
    let has_entered = race.entrant(session.player()).is_some();
    if !has_entered
        && session.services().is_draining()
        && unfinished_challenge(session).await != Some(race.id)
    {
        return Err(RequestError::Draining);
    }
    let (starts_at, rank_status) = match race.starts_at {
        Some(start) if has_entered => (start, RankStatus::Ranked),
        _ => (session.services().now() + COUNTDOWN, RankStatus::Challenge),
    };
    let clock = session.services().clock();
    clock.keep_steady_until(starts_at + RACE_LENGTH);
    let slot = GameSlot::classic(GameKind::Race(race.id));
    play::open(
        session,
        NewGame {
            slot,
            seed: race.seed,
            starts_at,
            rank_status,
        },
    )
    .await
}

/// Updates a race and its runners. A runner whose game is not in memory is left unchanged.
pub(crate) fn catch_up(viewer: Viewer, race: &mut Race, runners: &mut Vec<Runner>) {
    let state = viewer.services().state();
    match state.races.get(race.id) {
        Some(current) => *race = with_finishers(&state, current.clone()),
        // A lobby is deleted when its last entrant leaves.
        None if race.starts_at.is_none() => race.entrants.clear(),
        None => {}
    }
    runners.retain(|runner| match runner.role {
        RunnerRole::Entrant(player) => race.entrant(player).is_some(),
        RunnerRole::Challenger(_) | RunnerRole::HouseBot => true,
    });
    for player in race.entrants.iter().map(|entrant| entrant.player) {
        let name = state.players.name(player);
        let known = runners.iter_mut().find(|runner| runner.is(player));
        match (known, state.games.attempt_at(race.id, player)) {
            (Some(known), Some(record)) => *known = Runner::of(record, name),
            (Some(_), None) => {}
            (None, Some(record)) => runners.push(Runner::of(record, name)),
            (None, None) => runners.push(Runner::at_start(RunnerRole::Entrant(player), name, race)),
        }
    }
}

fn is_blocked(services: &Services, room: Option<&Room>) -> bool {
    room.is_some_and(|room| services.settings().blocks(&room.to_string()))
}

/// Marks the entrants whose boards have blocked since the race was read.
pub(super) fn with_finishers(state: &State, mut race: Race) -> Race {
    for entrant in &mut race.entrants {
        let record = state.games.attempt_at(race.id, entrant.player);
        entrant.finished |= record.is_some_and(|record| record.ended);
    }
    race
}
