//! What is said of a race's outcome, on screens and pages and by commands.

use super::Message;
use super::value::Text;
use super::{events, names};
use crate::model::races::{
    Departure, FIRST_MOVE_WITHIN, Race, RaceFormat, RaceOutcome, RaceVerdict,
};
use crate::model::time::SECOND;

/// Says how a race ended, in words that fit the narrowest terminal.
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

/// Says why a race does not count, if it does not.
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

/// Says in a short line what wins a race.
pub(crate) fn what_wins(format: RaceFormat) -> Text {
    match format.goal() {
        Some(tile) => Message::RaceGoalShort.with("tile", tile.to_string()),
        None => Message::CountdownScore.into(),
    }
}

/// Adds a race's round, if it is one, and its goal, if it has one, to a title.
pub(crate) fn titled(title: Text, race: &Race) -> Text {
    let goal = race.format.goal().map(|_| names::goal(race.format));
    Text::joined([title].into_iter().chain(round(race)).chain(goal))
}

/// Names a race's format, after its round if it is one.
pub(crate) fn round_and_format(race: &Race) -> Text {
    Text::joined(round(race).into_iter().chain([names::format(race.format)]))
}

fn round(race: &Race) -> Option<Text> {
    Some(events::with_round(Message::RoundOf, race.round()?))
}

/// Returns what a list of races shows in place of a rank, for a race that does not count.
pub(crate) fn instead_of_rank(outcome: RaceOutcome) -> Option<Message> {
    match outcome {
        RaceOutcome::Finished => None,
        RaceOutcome::CalledOff => Some(Message::OutcomeCalledOff),
        RaceOutcome::Void => Some(Message::OutcomeVoid),
    }
}
