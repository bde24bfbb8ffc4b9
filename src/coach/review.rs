//! Going over a finished game, one move at a time.

use super::search::{Budget, Coach};
use crate::game::playback::Playback;
use crate::model::advice::{Mistake, Review};

/// Of a longer game, only this many last moves are reviewed.
const MAX_MOVES: u32 = 2000;
const MISTAKES_KEPT: usize = 3;
/// A move this close to the best, out of 100, is as good as the best.
const TIE: f32 = 0.001;

pub(crate) struct Reviewer {
    playback: Playback,
    review: Review,
}

impl Reviewer {
    /// `length` is the number of moves in the game.
    pub fn new(playback: Playback, length: u32) -> Reviewer {
        Reviewer {
            playback,
            review: Review {
                skipped: length.saturating_sub(MAX_MOVES),
                ..Review::default()
            },
        }
    }

    /// How many moves a review of a game this long covers.
    pub fn span(length: u32) -> u32 {
        length.min(MAX_MOVES)
    }

    /// Reviews one more move, and gives the review after the last.
    pub fn step(&mut self, coach: &mut Coach) -> Option<Review> {
        match self.review_next(coach) {
            Some(()) => None,
            None => Some(std::mem::take(&mut self.review)),
        }
    }

    fn review_next(&mut self, coach: &mut Coach) -> Option<()> {
        if self.review.values.is_empty() {
            self.playback.seek(self.review.skipped);
        }
        let position = *self.playback.game();
        let turn = self.playback.advance()?;
        let advice = coach.advise(position.mode(), position.board(), Budget::THOROUGH);
        let played = *advice.moves.iter().find(|rated| rated.dir == turn.dir)?;
        let mistake = Mistake {
            position,
            played,
            better: advice.best()?,
        };
        self.review.values.push(played.value.round() as u8);
        if mistake.cost() <= TIE {
            self.review.agreed += 1;
        } else {
            let mistakes = &mut self.review.mistakes;
            let index = mistakes.partition_point(|worse| worse.cost() >= mistake.cost());
            mistakes.insert(index, mistake);
            mistakes.truncate(MISTAKES_KEPT);
        }
        Some(())
    }
}
