//! What is kept of a race once it is settled.

use super::id::{GameId, PlayerId, RaceId};
use super::rating::RatingChange;
use super::room::Room;
use super::time::Timestamp;

/// How a race ended. Only one that is finished has a winner and counts for ratings and series. The
/// numbers are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RaceOutcome {
    Finished = 0,
    /// A runner did not start, and that left no race to run.
    CalledOff = 1,
    /// An outage cut it.
    Void = 2,
}

impl RaceOutcome {
    /// An outcome that only a newer release knows does not count here.
    pub fn from_number(number: i64) -> RaceOutcome {
        match number {
            0 => RaceOutcome::Finished,
            1 => RaceOutcome::CalledOff,
            _ => RaceOutcome::Void,
        }
    }

    /// The name used in JSON.
    pub fn name(self) -> &'static str {
        match self {
            RaceOutcome::Finished => "finished",
            RaceOutcome::CalledOff => "called_off",
            RaceOutcome::Void => "void",
        }
    }
}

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

/// The results with these games taken out, and these places, which erased runners held. Those behind
/// one move up, and the race is then unrated.
pub(crate) fn without(
    results: &[RaceResult],
    games: &[GameId],
    erased_places: &[usize],
) -> Vec<RaceResult> {
    let is_out = |result: &&RaceResult| result.game.is_some_and(|game| games.contains(&game));
    let (out, kept): (Vec<&RaceResult>, Vec<_>) = results.iter().partition(is_out);
    let mut freed: Vec<_> = out.iter().map(|result| result.place).collect();
    freed.extend(erased_places);
    let corrected = |result: &RaceResult| {
        let freed_ahead = freed.iter().filter(|&&place| place < result.place);
        RaceResult {
            place: result.place.saturating_sub(freed_ahead.count()),
            rating_change: result.rating_change.filter(|_| freed.is_empty()),
            ..*result
        }
    };
    kept.into_iter().map(corrected).collect()
}

/// A line of a player's list of races.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RaceEntry {
    pub race: RaceId,
    pub room: Option<Room>,
    pub started_at: Timestamp,
    pub outcome: RaceOutcome,
    pub result: RaceResult,
}
