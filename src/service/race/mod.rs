//! Races: entering one, running in it, and following it.
//!
//! The database holds each race, so its runners may be on any servers. The rules are in
//! [`Race`]. Each use case here locks a race's row, takes one of its steps and writes it back.

pub(super) mod advance;
mod change;
pub(crate) mod ghosts;
pub(crate) mod lobby;
pub(crate) mod offers;
pub(super) mod outages;
pub(super) mod pairing;
mod place;
pub(crate) mod results;
pub(crate) mod running;
mod scoring;
#[cfg(test)]
mod simulation;

pub(super) use change::publish_results;

use super::Services;
use super::session::PlayerSession;
use super::subscription::Subscription;
use super::viewer::Viewer;
use crate::model::id::{PlayerId, RaceId};
use crate::model::race::Race;
use crate::model::record::GameRecord;
use crate::model::runner::Runner;
use crate::model::topic::Topic;

/// Unlike [`subscribe`], this holds no place in a lobby.
pub(crate) fn watch(session: &PlayerSession, race: RaceId) -> Subscription {
    Subscription::anonymous(session, Topic::Race(race))
}

/// For an entrant.
pub(crate) fn subscribe(session: &PlayerSession, race: RaceId) -> Subscription {
    Subscription::new(session, Topic::Race(race))
}

/// Whether the player has an offer, or is in a race that is not settled.
pub(super) fn is_entered(services: &Services, player: PlayerId) -> bool {
    let state = services.state();
    let mut races = state.races.entered_by(player);
    state.offers.of(player).is_some() || races.any(|race| race.outcome.is_none())
}

/// A race that is on, is being shown, or has only just ended.
pub(crate) fn current(viewer: Viewer, id: RaceId) -> Option<Race> {
    viewer.services().state().races.get(id).cloned()
}

/// Updates a race, and gives `runners` one for each entrant, in the same order. One whose game is
/// not in memory stays as they were. Those who were erased after the end follow, with no names.
pub(crate) fn catch_up(viewer: Viewer, race: &mut Race, runners: &mut Vec<Runner>) {
    let state = viewer.services().state();
    match state.races.get(race.id) {
        Some(current) => race.clone_from(current),
        // A lobby is deleted when its last entrant leaves.
        None => race.gather(|_| true, viewer.services().now()),
    }
    let earlier = std::mem::replace(runners, Vec::with_capacity(race.entrants.len()));
    for player in race.players() {
        let name = state.players.name(player);
        let game = state.games.attempt_at(race.id, player);
        let known = || earlier.iter().find(|runner| runner.is(player)).cloned();
        runners.push(match game.map_or_else(known, |_| None) {
            Some(known) => Runner { name, ..known }.in_race(race),
            None => Runner::entrant(race, player, name, game.map(GameRecord::summary)),
        });
    }
    if race.outcome.is_some() {
        let is_erased = |runner: &&Runner| {
            runner
                .player()
                .is_none_or(|player| !state.players.is_known(player))
        };
        let erased = earlier.iter().filter(is_erased);
        runners.extend(erased.map(|runner| Runner::erased(runner.game, runner.scored_after)));
    }
}
