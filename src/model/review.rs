//! The coach's notes on a whole game.

use std::cmp::Reverse;

use super::advice::{Grade, GradedMove};
use crate::game::Direction;

#[derive(Clone, Copy, Debug)]
pub(crate) struct ReviewedMove {
    pub played: GradedMove,
    /// The move played, if none was better.
    pub best: Direction,
}

/// Where a lost game was lost, as an index into [`Review::moves`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TurningPoint {
    /// The costliest mistake since the game last stood well.
    Mistake(usize),
    /// The new tile after this move cost far more than any mistake since then.
    BadLuck(usize),
}

impl TurningPoint {
    pub fn index(self) -> usize {
        let (TurningPoint::Mistake(index) | TurningPoint::BadLuck(index)) = self;
        index
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Review {
    /// How many moves came before the first one reviewed.
    pub skipped: u32,
    pub moves: Vec<ReviewedMove>,
    /// From 0 to 100.
    pub accuracy: f32,
    /// `None` if the game ended with a move still possible.
    pub turning_point: Option<TurningPoint>,
}

impl Review {
    /// The number in its game of the move at this index, from 1.
    pub fn number_of(&self, index: usize) -> u32 {
        self.skipped + index as u32 + 1
    }

    /// Whether every move's loss is known in points.
    pub fn is_in_points(&self) -> bool {
        self.moves.iter().all(|made| made.played.loss.is_some())
    }

    /// The indices of the mistakes and the blunders, costliest first.
    pub fn mistakes(&self) -> Vec<usize> {
        let played = |index: &usize| self.moves[*index].played;
        let is_mistake = |index: &usize| played(index).grade >= Grade::Mistake;
        let mut mistakes: Vec<_> = (0..self.moves.len()).filter(is_mistake).collect();
        mistakes.sort_by(|a, b| played(b).share_lost.total_cmp(&played(a).share_lost));
        if self.is_in_points() {
            mistakes.sort_by_key(|index| Reverse(played(index).loss));
        }
        mistakes
    }
}
