//! The coach: hints, reviews, puzzles, the house bots, and finding scripted play.
//!
//! A [`Coach`] runs an expectimax `search` over a `learned` network, or over a `formula` where
//! there is none. `grading` turns its estimates into grades and chances, and `reasons` says why a
//! move is bad.
//!
//! The search is handed a board and a mode, never a seed. Its budget is counted in positions, so
//! the same question always gets the same answer.

mod arrangement;
mod formula;
mod grading;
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

use self::learned::Engine;
use self::search::Searcher;
use crate::game::{Board, Direction, Mode};
use crate::model::coaching::{Advice, Skill};

pub use self::search::Budget;

/// A legal move, and how the game stands after it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The move.
    pub dir: Direction,
    /// The search's own value, before any calibration.
    pub searched: f32,
    /// How well the game stands: 0 is lost, and 1 is the coach's usual with such tiles.
    pub strength: f32,
    /// The points still to come with the coach's play, this move's included, if they are known.
    pub expected: Option<f32>,
}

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
                4 => 12_000,
                5 => 24_000,
                6.. => 60_000,
            },
            Mode::Three => 36_000,
            Mode::Step => 12_000,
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
        let learned = Engine::of(mode).and_then(|engine| engine.estimate(searcher, board, budget));
        let mut estimates =
            learned.unwrap_or_else(|| formula::estimate(searcher, mode, board, budget));
        grading::prefer_goal(mode, board, &mut estimates);
        estimates
    }

    /// Returns the move that the coach would make.
    pub fn best_move(&mut self, mode: Mode, board: &Board) -> Option<Direction> {
        self.estimate(mode, board).first().map(|best| best.dir)
    }

    /// Grades and explains every legal move, for a player of this skill or else of the usual one.
    pub(crate) fn advise(&mut self, mode: Mode, board: &Board, skill: Option<Skill>) -> Advice {
        let skill = skill.unwrap_or_else(|| grading::enough_for(mode, board, Skill::USUAL));
        let mut advice = grading::grade(mode, board, &self.estimate(mode, board), skill);
        let best = advice.best().map(|best| best.dir);
        for graded in &mut advice.moves {
            graded.reason = best.and_then(|best| grading::reason(mode, board, graded, best));
        }
        advice
    }
}

/// Counts the tiles of 256 or more.
fn large_tiles(board: &Board) -> usize {
    let exponents = board.exponents().iter();
    exponents.filter(|&&exponent| exponent >= 8).count()
}
