//! What is said of a race's outcome, on screens and pages and by commands.

use super::names;
use super::value::{Message, Text};
use crate::model::races::running::FIRST_MOVE_WITHIN;
use crate::model::races::standings::RaceVerdict;
use crate::model::races::{Departure, RaceOutcome};
use crate::model::time::SECOND;

/// It fits the narrowest terminal.
pub(crate) fn headline(verdict: &RaceVerdict) -> Text {
    let place = |placing| names::with_placing(Message::PlaceOf, placing);
    match verdict {
        RaceVerdict::Pending => Message::StandingsPending.into(),
        RaceVerdict::CalledOff(_) => Message::StandingsCalledOff.into(),
        RaceVerdict::Void => Message::StandingsVoid.into(),
        RaceVerdict::NobodyScored => Message::StandingsNobody.into(),
        RaceVerdict::Placed(placing) if placing.rank == 1 => Message::StandingsWon.into(),
        RaceVerdict::Placed(placing) => Message::StandingsPlace.with("place", place(*placing)),
        RaceVerdict::WouldHavePlaced(placing) => {
            Message::StandingsWouldPlace.with("place", place(*placing))
        }
        RaceVerdict::WonBy(winner) => {
            let name = names::runner(winner.runner.role, &winner.runner.name);
            Message::StandingsWinner.with("name", name)
        }
        RaceVerdict::WinnerGone => Message::StandingsWinnerGone.into(),
    }
}

/// Why a race does not count, if it does not.
pub(crate) fn reason(verdict: &RaceVerdict) -> Option<Text> {
    Some(match verdict {
        RaceVerdict::CalledOff(Some((name, Departure::Absent))) => Message::ReasonAbsent
            .with("name", name)
            .with("seconds", (FIRST_MOVE_WITHIN / SECOND) as u64),
        RaceVerdict::CalledOff(Some((name, Departure::Resigned))) => {
            Message::ReasonLeft.with("name", name)
        }
        RaceVerdict::CalledOff(None) => Message::ReasonNotStarted.into(),
        RaceVerdict::Void => Message::ReasonOutage.into(),
        _ => return None,
    })
}

/// What a list of races has in place of a rank. `None` for a race that counts.
pub(crate) fn instead_of_rank(outcome: RaceOutcome) -> Option<Message> {
    match outcome {
        RaceOutcome::Finished => None,
        RaceOutcome::CalledOff => Some(Message::OutcomeCalledOff),
        RaceOutcome::Void => Some(Message::OutcomeVoid),
    }
}
