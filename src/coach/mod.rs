//! The coach: hints, reviews, puzzles, the house bots, and finding scripted play.
//!
//! A [`Coach`] runs an expectimax `search` over a `learned` network, or over a `formula` where
//! there is none. `review` turns its estimates into grades, and `reasons` says why a move is bad.
//!
//! The search is handed a board and a mode, never a seed. Its budget is counted in positions, so
//! the same question always gets the same answer.

mod formula;
pub(crate) mod house;
pub(crate) mod learned;
pub(crate) mod puzzles;
mod reasons;
pub(crate) mod review;
mod risk;
mod search;
pub(crate) mod suspicion;
#[cfg(test)]
mod tests;

use self::learned::Model;
use self::search::Searcher;
use crate::game::{Board, Direction, Mode};
use crate::model::coaching::Advice;

pub use self::search::{Budget, Estimate};

/// The engine. One coach serves any number of games, one search at a time, and all coaches share
/// the networks.
#[derive(Default)]
pub struct Coach {
    searcher: Searcher,
}

impl Coach {
    /// Returns the budget for hints, reviews and the coach's own games alike, so that they agree.
    pub fn usual_budget(mode: Mode, board: &Board) -> Budget {
        Budget(match mode {
            // Games are lost where large tiles leave little room.
            Mode::Classic | Mode::Retro => match large_tiles(board) {
                ..=3 => 8000,
                4 => 20_000,
                5 => 48_000,
                6.. => 100_000,
            },
            Mode::Three => 24_000,
            Mode::Step => 8000,
            Mode::Five | Mode::Six => match board.max_tile() {
                ..4096 => 1600,
                4096.. => 3200,
            },
        })
    }

    /// Estimates the legal moves with the usual search, best first.
    pub fn estimate(&mut self, mode: Mode, board: &Board) -> Vec<Estimate> {
        self.estimate_with(mode, board, Coach::usual_budget(mode, board))
    }

    /// Estimates the legal moves with any budget. The first call for a mode unpacks its network.
    pub fn estimate_with(&mut self, mode: Mode, board: &Board, budget: Budget) -> Vec<Estimate> {
        let searcher = &mut self.searcher;
        let learned = Model::of(mode).and_then(|model| model.estimate(searcher, board, budget));
        learned.unwrap_or_else(|| formula::estimate(searcher, mode, board, budget))
    }

    /// Returns the move that the coach would make.
    pub fn best_move(&mut self, mode: Mode, board: &Board) -> Option<Direction> {
        self.estimate(mode, board).first().map(|best| best.dir)
    }

    /// Grades every legal move.
    pub(crate) fn advise(&mut self, mode: Mode, board: &Board) -> Advice {
        review::advice(mode, board, &self.estimate(mode, board))
    }
}

/// Counts the tiles of 256 or more.
fn large_tiles(board: &Board) -> usize {
    let exponents = board.exponents().iter();
    exponents.filter(|&&exponent| exponent >= 8).count()
}
