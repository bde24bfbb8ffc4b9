//! The rows of the lists that players browse.

use serde::{Deserialize, Serialize};

use super::accounts::{Name, WatchTarget};
use super::id::{PlayerId, RaceId};
use super::play::{GameKind, GameSlot};
use super::races::{HouseBot, Race, RaceOutcome, Room, Runner};

/// A game that someone is playing now.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct LiveGame {
    pub player: PlayerId,
    pub name: Name,
    pub slot: GameSlot,
    pub score: u64,
}

/// A finished race, open to challengers.
#[derive(Clone, Debug)]
pub(crate) struct PastRace {
    pub race: Race,
    /// The best run so far, which may be a challenger's.
    pub best: Runner,
    /// Whether the viewer has had their attempt.
    pub attempted: bool,
}

/// A guest who has not been back for a long time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AbsentGuest {
    pub player: PlayerId,
    pub games: u64,
}

/// Enough of a settled race for one of its runners to know it again.
#[derive(Clone, Debug)]
pub(crate) struct RaceOutline {
    pub id: RaceId,
    pub room: Option<Room>,
    pub outcome: RaceOutcome,
    pub house_bot: Option<HouseBot>,
    /// One of the other entrants.
    pub rival: Option<PlayerId>,
}

impl LiveGame {
    pub fn target(&self) -> WatchTarget {
        WatchTarget {
            player: self.player,
            bot: self.slot.kind == GameKind::Bot,
        }
    }
}
