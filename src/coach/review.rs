//! Going over a finished game, one move at a time.

use super::engine::Coach;
use super::grading;
use crate::game::playback::Playback;
use crate::model::advice::Grade;
use crate::model::review::{Review, ReviewedMove, TurningPoint};

/// Of a longer game, only this many last moves are reviewed. A 32768 tile takes 15,000.
const MAX_MOVES: u32 = 50_000;
/// A position of this strength stands well.
const HEALTHY: f32 = 0.85;
/// A mistake is not what lost the game if one new tile cost this many times as much.
const LUCK_RATIO: f32 = 30.0;

/// The strength of a position with the best move, and with the one that was played.
#[derive(Clone, Copy)]
struct Strengths {
    best: f32,
    played: f32,
}

pub(crate) struct Reviewer {
    playback: Playback,
    skipped: u32,
    moves: Vec<ReviewedMove>,
    strengths: Vec<Strengths>,
    /// The accuracy of each move that was not the only legal one.
    accuracies: Vec<f32>,
}

impl Reviewer {
    /// `length` is the number of moves in the game.
    pub fn new(mut playback: Playback, length: u32) -> Reviewer {
        let skipped = length - Reviewer::span(length);
        playback.seek(skipped);
        Reviewer {
            playback,
            skipped,
            moves: Vec::new(),
            strengths: Vec::new(),
            accuracies: Vec::new(),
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
            None => Some(self.finish()),
        }
    }

    fn review_next(&mut self, coach: &mut Coach) -> Option<()> {
        let mode = self.playback.game().mode();
        let turn = self.playback.advance()?;
        let estimates = coach.estimate(mode, &turn.before);
        let best = estimates.first()?;
        let made = estimates.iter().find(|estimate| estimate.dir == turn.dir)?;
        let played = grading::explained(mode, &turn.before, made, best);
        self.moves.push(ReviewedMove {
            played,
            best: if played.grade == Grade::Best {
                played.dir
            } else {
                best.dir
            },
        });
        self.strengths.push(Strengths {
            best: best.strength,
            played: made.strength,
        });
        if estimates.len() > 1 {
            self.accuracies.push(grading::accuracy(mode, &played));
        }
        Some(())
    }

    fn finish(&mut self) -> Review {
        self.moves.shrink_to_fit();
        let game = self.playback.game();
        let is_lost = game.board().is_blocked(game.mode());
        let total: f64 = self.accuracies.iter().copied().map(f64::from).sum();
        Review {
            skipped: self.skipped,
            accuracy: match self.accuracies.len() {
                0 => 100.0,
                choices => (total / choices as f64) as f32,
            },
            turning_point: self.turning_point().filter(|_| is_lost),
            moves: std::mem::take(&mut self.moves),
        }
    }

    /// Only the last decline counts, since the game recovered from every earlier one.
    fn turning_point(&self) -> Option<TurningPoint> {
        let strengths = &self.strengths;
        let last_healthy = strengths.iter().rposition(|at| at.best >= HEALTHY);
        let decline = last_healthy.unwrap_or(0)..strengths.len();
        let lost_by_move = |index: usize| strengths[index].best - strengths[index].played;
        let lost_by_tile = |index: usize| {
            let next = strengths.get(index + 1).map_or(0.0, |next| next.best);
            strengths[index].played - next
        };
        let is_mistake = |&index: &usize| self.moves[index].played.grade >= Grade::Mistake;
        let unluckiest = greatest(decline.clone(), lost_by_tile)?;
        let matters = |index: &usize| {
            *index == unluckiest || LUCK_RATIO * lost_by_move(*index) >= lost_by_tile(unluckiest)
        };
        let mistake = greatest(decline.filter(is_mistake).filter(matters), lost_by_move);
        Some(mistake.map_or(TurningPoint::BadLuck(unluckiest), TurningPoint::Mistake))
    }
}

fn greatest(indices: impl Iterator<Item = usize>, by: impl Fn(usize) -> f32) -> Option<usize> {
    indices.max_by(|&a, &b| by(a).total_cmp(&by(b)))
}
