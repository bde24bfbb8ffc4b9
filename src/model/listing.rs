//! Lines of the lists that players browse.

use super::name::Name;
use super::player::Performer;
use super::race::{Lane, Race};
use super::run::Slot;

/// A game that someone is playing now.
#[derive(Clone, Debug)]
pub(crate) struct LiveGame {
    pub performer: Performer,
    pub name: Name,
    pub slot: Slot,
    pub score: u64,
}

/// A finished race, open to challengers.
#[derive(Clone, Debug)]
pub(crate) struct PastRace {
    pub race: Race,
    pub winner: Option<Lane>,
    /// Whether the viewer has had their attempt.
    pub run: bool,
}
