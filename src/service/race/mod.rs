//! Races: entering one, running in it, and following it.
//!
//! The database holds each race, so its runners may be on any servers. The rules are in
//! [`Race`]. Each use case here locks a race's row, takes one of its steps and writes it back.

pub(super) mod advance;
mod change;
pub(crate) mod ghosts;
pub(crate) mod lobby;
pub(crate) mod offers;

pub(super) mod pairing;
mod place;
pub(crate) mod results;
pub(crate) mod running;
mod scoring;
#[cfg(test)]
mod simulation;

use super::Services;
use super::session::PlayerSession;
use super::subscription::Subscription;
use super::viewer::Viewer;
use crate::model::id::{PlayerId, RaceId};
use crate::model::race::Race;
use crate::model::runner::Runner;
use crate::model::topic::Topic;

pub(super) use change::publish_results;

/// Unlike [`subscribe`], this holds no place in a lobby.
pub(crate) fn watch(session: &PlayerSession, race: RaceId) -> Subscription {
    Subscription::as_onlooker(session, Topic::Race(race))
}

/// For an entrant.
pub(crate) fn subscribe(session: &PlayerSession, race: RaceId) -> Subscription {
    Subscription::new(session, Topic::Race(race))
}

/// Whether the player has an offer, or is in a race that is not settled.
pub(super) fn is_entered(services: &Services, player: PlayerId) -> bool {
    let engagement = services.engagement(player);
    engagement.offer.is_some() || engagement.is_unsettled
}

/// A race that is on, is being shown, or has only just ended.
pub(crate) fn current(viewer: Viewer, id: RaceId) -> Option<Race> {
    viewer.services().core.race(id)
}

/// Brings a screen's copy of a race and its runners up to date.
pub(crate) fn catch_up(viewer: Viewer, race: &mut Race, runners: &mut Vec<Runner>) {
    viewer
        .services()
        .core
        .catch_up_with_race(race, runners, viewer.services().now());
}
