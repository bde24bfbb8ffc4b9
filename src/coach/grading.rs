//! Grading moves by what they give up.
//!
//! The engine alone orders the moves, since the network of chances is too rough for that. But the
//! engine recovers from much that a person does not, so the chances say how much a move costs.

use super::arrangement::largest_in_corners;
use super::learned::Chances;
use super::{Estimate, reasons};
use crate::game::{Board, Direction, Mode};
use crate::model::coaching::{Advice, Grade, GradedMove, Reason, Skill};

/// The least that each grade gives up, worst first.
const GRADES: [(f32, Grade); 3] = [
    (0.2, Grade::Blunder),
    (0.08, Grade::Mistake),
    (0.03, Grade::Inaccuracy),
];
/// Moves that are mirror images of each other differ by less than this share, through rounding.
const TIE: f32 = 0.000_005;
/// In a game that is all but lost, the stake counts as this strength. Otherwise its last few moves
/// would all be blunders.
const MIN_STAKE: f32 = 0.25;
/// A 4×4 has room while its largest tile is at most this.
const ROOMY_TILE: u64 = 2048;
/// The formula of the large boards sees far smaller differences than a network does.
const FORMULA_FACTOR: f32 = 6.0;

/// Returns the share of the coach's own prospects that a move gives up.
pub(super) fn share_of_prospects(mode: Mode, made: &Estimate, best: &Estimate) -> f32 {
    let factor = if mode.size() > 4 { FORMULA_FACTOR } else { 1.0 };
    (factor * (best.strength - made.strength) / best.strength.max(MIN_STAKE)).min(1.0)
}

pub(super) fn is_as_good(mode: Mode, made: &Estimate, best: &Estimate) -> bool {
    share_of_prospects(mode, made, best) < TIE
}

/// Puts first a move that makes the goal in a corner, if the engine likes it nearly as well as any.
///
/// While a 4×4 has room, the engine is in no hurry to merge, and its small preferences are noise. A
/// person should take the tile.
pub(super) fn prefer_goal(mode: Mode, board: &Board, estimates: &mut [Estimate]) {
    let largest = board.max_exponent();
    let makes_goal = |made: &Estimate| {
        let after = board.shift(mode, made.dir);
        after.is_some_and(|(after, _)| largest_in_corners(&after) > largest)
    };
    if matches!(mode, Mode::Classic | Mode::Retro)
        && board.max_tile() <= ROOMY_TILE
        && let Some(place) = estimates.iter().position(makes_goal)
        && share_of_prospects(mode, &estimates[place], &estimates[0]) < GRADES[1].0
    {
        let dir = estimates[place].dir;
        estimates[place] = Estimate {
            dir,
            ..estimates[0]
        };
        estimates[..=place].rotate_right(1);
    }
}

/// Grades a board's moves from their estimates, which are sorted best first. It gives no reasons.
///
/// No move gets a worse grade than one that the engine likes less. Nor does it get a lower chance, unless
/// that one makes the goal.
pub(super) fn grade(mode: Mode, board: &Board, estimates: &[Estimate], skill: Skill) -> Advice {
    let chances = Chances::of(mode, board);
    let chance_after = |made: &Estimate| chances.map_or(0.0, |it| it.after(board, made.dir, skill));
    let learned: Vec<f32> = estimates.iter().map(chance_after).collect();
    // Where the two networks prefer different moves, each is trusted by half.
    let most = learned.iter().copied().fold(0.0, f32::max);
    let highest = learned.first().map_or(0.0, |best| best.midpoint(most));
    let points = |estimate: &Estimate| estimate.expected.map(|points| points.round() as u32);
    let mut moves = Vec::with_capacity(estimates.len());
    // The moves are graded worst first, so that each is bounded by the one before.
    let (mut floor, mut share_lost) = (0.0f32, 1.0);
    for (made, learned) in estimates.iter().zip(learned).rev() {
        let best = &estimates[0];
        let is_best =
            is_as_good(mode, made, best) && (highest < 1.0 || learned >= Chances::ALMOST_SURE);
        let share = share_of_prospects(mode, made, best);
        let chance = match (learned >= 1.0, is_best) {
            (true, _) => 1.0,
            (false, true) => highest.min(Chances::ALMOST_SURE),
            (false, false) => {
                floor = floor.max(learned.min(highest * (1.0 - share)));
                floor
            }
        };
        share_lost = share.max(highest - chance).min(share_lost);
        let reached = GRADES.into_iter().find(|&(least, _)| share_lost >= least);
        let expected = points(if is_best { best } else { made });
        moves.push(GradedMove {
            dir: made.dir,
            value: 100.0 * (1.0 - 0.1f32.powf(made.strength)),
            expected,
            loss: (points(best).zip(expected)).map(|(best, made)| best.saturating_sub(made)),
            chance: chances.map(|_| chance),
            share_lost,
            grade: match reached {
                Some((_, grade)) => grade,
                None if is_best => Grade::Best,
                None => Grade::Good,
            },
            reason: None,
        });
    }
    moves.reverse();
    let goal = 2 * board.max_tile();
    Advice { goal, moves }
}

/// Says what is wrong with a move. Leaving the corner is told even where it costs little.
pub(super) fn reason(
    mode: Mode,
    board: &Board,
    graded: &GradedMove,
    best: Direction,
) -> Option<Reason> {
    let is_bad = graded.grade > Grade::Good || graded.chance == Some(0.0);
    let against = is_bad.then(|| reasons::against(mode, board, graded.dir, best));
    (against.flatten()).or_else(|| reasons::leaving_corner(mode, board, graded.dir))
}

/// Raises a skill to one that might well have made this board's largest tile.
pub(super) fn enough_for(mode: Mode, board: &Board, skill: Skill) -> Skill {
    Chances::of(mode, board).map_or(Skill::HIGHEST, |it| it.enough_for(board, skill))
}
