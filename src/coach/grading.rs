//! From what a move gives up to its grade, and to a game's accuracy.

use super::estimate::Estimate;
use super::reasons;
use crate::game::{Board, Mode};
use crate::model::advice::{Advice, Grade, GradedMove};

/// The least share of the stake that each grade gives up in classic, worst first.
const GRADES: [(f32, Grade); 3] = [
    (0.01, Grade::Blunder),
    (0.0025, Grade::Mistake),
    (0.0006, Grade::Inaccuracy),
];
/// Moves that are mirror images of each other differ by less than this share, through rounding.
const TIE: f32 = 0.000_005;
/// In a game that is all but lost, the stake counts as this strength. Otherwise its last few points
/// would make blunders.
const MIN_STAKE: f32 = 0.25;
/// A move that gives up this share in classic scores 50 for accuracy.
const HALF_ACCURATE: f32 = 0.0003;

/// `estimates` are those of this board's moves, best first.
pub(super) fn advice(mode: Mode, board: &Board, estimates: &[Estimate]) -> Advice {
    let graded = |estimate| explained(mode, board, estimate, &estimates[0]);
    Advice {
        moves: estimates.iter().map(graded).collect(),
    }
}

/// As [`grade`], with a reason where there is one.
pub(super) fn explained(mode: Mode, board: &Board, made: &Estimate, best: &Estimate) -> GradedMove {
    let mut graded = grade(mode, made, best);
    if graded.grade > Grade::Good {
        graded.reason = reasons::against(mode, board, made.dir, best.dir);
    }
    graded
}

pub(super) fn grade(mode: Mode, made: &Estimate, best: &Estimate) -> GradedMove {
    let share_lost = (best.strength - made.strength) / best.strength.max(MIN_STAKE);
    let reached = GRADES
        .into_iter()
        .find(|&(least, _)| share_lost >= least * leniency(mode));
    let grade = match reached {
        Some((_, grade)) => grade,
        None if share_lost < TIE => Grade::Best,
        None => Grade::Good,
    };
    let points = |estimate: &Estimate| estimate.expected.map(|points| points.round() as u32);
    let expected = points(if grade == Grade::Best { best } else { made });
    GradedMove {
        dir: made.dir,
        value: 100.0 * (1.0 - 0.1f32.powf(made.strength)),
        expected,
        loss: points(best)
            .zip(expected)
            .map(|(best, made)| best.saturating_sub(made)),
        share_lost,
        grade,
        reason: None,
    }
}

/// From 0 to 100. A game's accuracy is the mean of this, over the moves in which it had a choice.
pub(super) fn accuracy(mode: Mode, graded: &GradedMove) -> f32 {
    100.0 / (1.0 + graded.share_lost / (HALF_ACCURATE * leniency(mode)))
}

/// How many times more a move may give up than in classic, for the same grade. The modes differ in
/// how much one careless move costs, and these make random play score about the same in each.
fn leniency(mode: Mode) -> f32 {
    match mode {
        Mode::Classic | Mode::Retro => 1.0,
        Mode::Three | Mode::Five | Mode::Six => 4.0,
        Mode::Step => 16.0,
    }
}
