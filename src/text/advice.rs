//! The coach's terms. Hints, reviews and puzzles all use these.

use super::{Message, Text};
use crate::game::value_of;
use crate::model::coaching::{Grade, GradedMove, Odds, Reason};

pub(crate) fn grade(grade: Grade) -> Message {
    match grade {
        Grade::Best => Message::GradeBest,
        Grade::Good => Message::GradeGood,
        Grade::Inaccuracy => Message::GradeInaccuracy,
        Grade::Mistake => Message::GradeMistake,
        Grade::Blunder => Message::GradeBlunder,
    }
}

/// Counts moves of a grade that is worse than good, as in `3 blunders`.
pub(crate) fn count(grade: Grade, count: usize) -> Text {
    let message = match grade {
        Grade::Blunder => Message::Blunders,
        Grade::Mistake => Message::Mistakes,
        _ => Message::Inaccuracies,
    };
    message.with("count", count)
}

/// Says what is wrong with a move: its reason, or else its cost alone.
pub(crate) fn why(graded: &GradedMove) -> Text {
    match (graded.reason, graded.loss) {
        (Some(known), _) => reason(known),
        (None, Some(points)) => Message::WhyPoints.with("points", points),
        (None, None) if graded.grade == Grade::Good => Message::WhyClose.into(),
        (None, None) => Message::WhyWorse.into(),
    }
}

pub(crate) fn reason(reason: Reason) -> Text {
    // A tile's number is not grouped in thousands.
    let name = |exponent| value_of(exponent).to_string();
    let with_odds = |text: Text, odds: Odds| {
        text.with("times", u32::from(odds.times))
            .with("of", u32::from(odds.out_of))
    };
    match reason {
        Reason::EndsGame => Message::WhyEnds.into(),
        Reason::TilesEndGame(odds) => with_odds(Message::WhyTilesEnd.into(), odds),
        Reason::RisksGame { percent, moves } => Message::WhyRisk
            .with("percent", u32::from(percent))
            .with("moves", u32::from(moves)),
        Reason::LeavesCorner { tile } => Message::WhyCorner.with("tile", name(tile)),
        Reason::ForcesFromCorner { tile, odds } if odds.times == odds.out_of => {
            Message::WhyForcedSurely.with("tile", name(tile))
        }
        Reason::ForcesFromCorner { tile, odds } => {
            with_odds(Message::WhyForced.with("tile", name(tile)), odds)
        }
        Reason::MissesMerge { tile } => Message::WhyMerge.with("tile", name(tile)),
        Reason::Separates { tile, largest } => Message::WhySeparates
            .with("tile", name(tile))
            .with("largest", name(largest)),
        Reason::Traps { tile } => Message::WhyTraps.with("tile", name(tile)),
        Reason::Crowds { empty, better } => Message::WhyCrowds
            .with("count", u32::from(empty))
            .with("better", u32::from(better)),
    }
}
