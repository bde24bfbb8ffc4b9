//! What the search needs to know of a game, and a way to provide it that suits any board.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::evaluator::Evaluator;
use crate::game::{Board, Direction, Mode, possible_tiles};

/// A game as the search sees it.
pub(super) trait Rules {
    type Position: Copy;
    /// The time that one position takes, as a multiple of a packed one.
    const COST: u32;

    fn shift(&self, position: Self::Position, dir: Direction) -> Option<Self::Position>;
    /// Visits each position that a new tile can make, with its probability.
    fn each_tile(
        &self,
        position: Self::Position,
        after: Direction,
        each: impl FnMut(Self::Position, f32),
    );
    fn evaluate(&self, position: Self::Position) -> f32;
    /// The best value after one move, or else `lost`, and the number of legal moves.
    fn evaluate_moves(&self, position: Self::Position, lost: f32) -> (f32, u32) {
        let moved = Direction::ALL
            .into_iter()
            .filter_map(|dir| self.shift(position, dir));
        moved.fold((lost, 0), |(best, legal), moved| {
            (best.max(self.evaluate(moved)), legal + 1)
        })
    }
    /// Equal for positions that have the same future.
    fn key(&self, position: Self::Position, after: Direction) -> u64;
}

/// Any mode and any tiles, through the game's own rules.
pub(super) struct Unpacked<'a> {
    pub mode: Mode,
    pub evaluator: &'a Evaluator,
}

impl Rules for Unpacked<'_> {
    type Position = Board;
    const COST: u32 = 64;

    fn shift(&self, board: Board, dir: Direction) -> Option<Board> {
        board.shift(self.mode, dir).map(|(after, _)| after)
    }

    fn each_tile(&self, board: Board, after: Direction, mut each: impl FnMut(Board, f32)) {
        possible_tiles(&board, self.mode, after, |cell, exponent, probability| {
            let mut next = board;
            next.set(cell, exponent);
            each(next, probability);
        });
    }

    fn evaluate(&self, board: Board) -> f32 {
        self.evaluator.board(&board)
    }

    fn key(&self, board: Board, after: Direction) -> u64 {
        let mut hasher = DefaultHasher::new();
        (board, (self.mode == Mode::Step).then_some(after)).hash(&mut hasher);
        hasher.finish()
    }
}
