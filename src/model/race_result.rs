//! What is kept of a race once it is settled.

use super::id::{GameId, PlayerId, RaceId};
use super::rating::RatingChange;
use super::room::Room;
use super::time::Timestamp;

/// How one entrant came out of a race.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RaceResult {
    pub player: PlayerId,
    /// `None` if they never got to their board.
    pub game: Option<GameId>,
    /// From 1. A house bot takes a place too.
    pub place: usize,
    pub score: u64,
    pub rating_change: Option<RatingChange>,
}

/// A line of a player's list of races.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RaceEntry {
    pub race: RaceId,
    pub room: Option<Room>,
    pub started_at: Timestamp,
    pub result: RaceResult,
}
