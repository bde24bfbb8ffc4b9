//! Going over a game one move at a time.
//!
//! The chances in a review are for a player of this one's skill. So a quick first pass finds that
//! skill, and a second grades the moves.

mod accuracy;
mod habits;
mod moments;
#[cfg(test)]
mod simulation;

use self::accuracy::Tally;
use super::{Budget, Coach, grading};
use crate::model::coaching::{Grade, PlayedGame, Review, ReviewedMove, Skill};

/// The first pass looks at no more than this many moves, spread over the game.
const SAMPLE: usize = 2000;
/// One step of the first pass looks at this many moves.
const SAMPLE_STEP: usize = 32;

pub(crate) struct Reviewer {
    /// The review so far, which is taken when it is whole.
    review: Option<Review>,
    /// The indices of the moves that the first pass has yet to look at.
    sample: Vec<usize>,
    tally: Tally,
}

impl Reviewer {
    pub fn new(game: PlayedGame) -> Reviewer {
        let length = game.moves.len();
        let sample = (0..length).step_by(length.div_ceil(SAMPLE).max(1));
        Reviewer {
            sample: sample.collect(),
            tally: Tally::default(),
            review: Some(Review {
                game,
                moves: Vec::with_capacity(length),
                accuracy: 0.0,
                skill: Skill::USUAL,
                moments: Vec::new(),
                habits: Vec::new(),
            }),
        }
    }

    /// Returns how many moves have been graded.
    pub fn progress(&self) -> u32 {
        self.review.as_ref().map_or(0, |it| it.moves.len() as u32)
    }

    /// Works for a millisecond or so, and returns the review once it is whole.
    pub fn step(&mut self, coach: &mut Coach) -> Option<Review> {
        if !self.sample.is_empty() {
            self.judge_skill(coach);
            return None;
        }
        if self.grade_next(coach).is_some() {
            return None;
        }
        let mut review = self.review.take()?;
        review.accuracy = self.tally.accuracy();
        review.moments = moments::find(coach, &review);
        review.habits = habits::find(&review);
        Some(review)
    }

    fn judge_skill(&mut self, coach: &mut Coach) {
        let Some(Review { game, skill, .. }) = &mut self.review else {
            return;
        };
        let rest = self.sample.len().saturating_sub(SAMPLE_STEP);
        for made in self.sample.drain(rest..).map(|index| game.moves[index]) {
            let estimates = coach.estimate_with(game.mode, &made.board, Budget::GLANCE);
            self.tally.add(game.mode, &made, &estimates);
        }
        if self.sample.is_empty() {
            let shown = std::mem::take(&mut self.tally).skill(game.mode);
            *skill = grading::enough_for(game.mode, &game.last_board, shown);
        }
    }

    fn grade_next(&mut self, coach: &mut Coach) -> Option<()> {
        let review = self.review.as_mut()?;
        let (mode, made) = (review.game.mode, review.game.moves.get(review.moves.len())?);
        let estimates = coach.estimate(mode, &made.board);
        let advice = grading::grade(mode, &made.board, &estimates, review.skill);
        let (best, mut played) = (*advice.best()?, *advice.on(made.dir)?);
        played.reason = grading::reason(mode, &made.board, &played, best.dir);
        self.tally.add(mode, made, &estimates);
        review.moves.push(ReviewedMove {
            played,
            best: match played.grade {
                Grade::Best => played.dir,
                _ => best.dir,
            },
            outlook: best.chance.unwrap_or(estimates[0].strength.min(1.0)),
        });
        Some(())
    }
}
