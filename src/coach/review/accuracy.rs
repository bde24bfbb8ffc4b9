//! How well a game was played, beside what random keys would have done on the same boards.
//!
//! A weak player loses early, on boards where no move costs much. So what the moves gave up says
//! little until it is set against what there was to give up.

use crate::coach::learned::Chances;
use crate::coach::{Estimate, grading};
use crate::game::Mode;
use crate::model::coaching::{PlayedMove, Skill};

/// A fall of 1 in the logarithm of the usual player's odds counts as much as this share of the
/// coach's prospects. Odds tell moves apart even early in a game, where every chance is high.
const ODDS_WEIGHT: f32 = 0.1;
/// A move that gives up this much costs half as much as any can, so that no single move decides.
const HALF_COST: f32 = 0.3;

#[derive(Default)]
pub(super) struct Tally {
    cost_of_played: f32,
    cost_of_random: f32,
}

impl Tally {
    /// Counts a move, given the estimates for its board, which are sorted best first.
    pub fn add(&mut self, mode: Mode, made: &PlayedMove, estimates: &[Estimate]) {
        let [best, others @ ..] = estimates else {
            return;
        };
        let chances = Chances::of(mode, &made.board);
        let log_odds = |estimate: &Estimate| {
            let chance =
                chances.map_or(0.0, |it| it.after(&made.board, estimate.dir, Skill::USUAL));
            let chance = chance.clamp(0.001, 0.999);
            (chance / (1.0 - chance)).ln()
        };
        let after_best = log_odds(best);
        for other in others {
            let share = grading::share_of_prospects(mode, other, best);
            let lost = (share + ODDS_WEIGHT * (after_best - log_odds(other))).max(0.0);
            let cost = lost / (lost + HALF_COST);
            self.cost_of_random += cost / estimates.len() as f32;
            if other.dir == made.dir {
                self.cost_of_played += cost;
            }
        }
    }

    /// Returns 100 for the best moves, and 0 for moves that are no better than random ones.
    pub fn accuracy(&self) -> f32 {
        let share = self.cost_of_played / self.cost_of_random.max(f32::MIN_POSITIVE);
        100.0 * (1.0 - share).max(0.0)
    }

    /// Returns the skill that this accuracy shows in a review's first pass. Each mark is above the mean
    /// accuracy of its simulated person, since a game that went well flatters its player.
    pub fn skill(&self, mode: Mode) -> Skill {
        let accuracy = self.accuracy();
        let marks: [f32; 7] = match mode {
            Mode::Three => [7.0, 58.0, 76.0, 84.0, 89.0, 92.0, 96.0],
            Mode::Step => [4.0, 20.0, 26.0, 32.0, 45.0, 60.0, 75.0],
            _ => [4.0, 38.0, 62.0, 76.0, 85.0, 90.0, 95.0],
        };
        let share_of_step = |pair: &[f32]| (accuracy - pair[0]) / (pair[1] - pair[0]);
        let steps = marks.windows(2).map(share_of_step);
        Skill(steps.map(|share| share.clamp(0.0, 1.0)).sum())
    }
}
