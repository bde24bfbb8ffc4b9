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

/// Returns the sign that chess gives such a move, if it has one.
pub(crate) fn mark(grade: Grade) -> Option<&'static str> {
    match grade {
        Grade::Best | Grade::Good | Grade::Inaccuracy => None,
        Grade::Mistake => Some("?"),
        Grade::Blunder => Some("??"),
    }
}

/// Rounds a chance. Only what is certain is 0 or 100.
pub(crate) fn percent(chance: f32) -> u32 {
    let rounded = (100.0 * chance).round() as u32;
    rounded.clamp(u32::from(chance > 0.0), 99 + u32::from(chance >= 1.0))
}

/// Names a tile. Its number is not grouped in thousands.
pub(super) fn tile(exponent: u8) -> String {
    value_of(exponent).to_string()
}

/// Says what is wrong with a move: its reason, or else only that it is worse.
pub(crate) fn why(graded: &GradedMove) -> Text {
    match (graded.reason, graded.grade) {
        (Some(known), _) => reason(known),
        (None, Grade::Best) => Message::ReviewNoBetter.into(),
        (None, Grade::Good) => Message::WhyClose.into(),
        (None, _) => Message::WhyWorse.into(),
    }
}

pub(crate) fn reason(reason: Reason) -> Text {
    let name = self::tile;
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
        Reason::MissesLineUp { tile } => Message::WhyLineUp.with("tile", name(tile)),
        Reason::MissesCorner { tile } => Message::WhyMissesCorner.with("tile", name(tile)),
        Reason::Separates { tile, larger } => Message::WhySeparates
            .with("tile", name(tile))
            .with("larger", name(larger)),
        Reason::OpensHomeRow { tile } => Message::WhyHomeRow.with("tile", name(tile)),
        Reason::Wedges { tile, between } => Message::WhyWedges
            .with("tile", name(tile))
            .with("one", name(between[0]))
            .with("other", name(between[1])),
        Reason::Traps { tile } => Message::WhyTraps.with("tile", name(tile)),
        Reason::Crowds { empty, better } => Message::WhyCrowds
            .with("count", u32::from(empty))
            .with("better", u32::from(better)),
    }
}
