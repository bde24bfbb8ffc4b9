//! From a network's figures to points.
//!
//! A network has learned what play without search scores. The coach searches, and scores far more.
//! How much more depends on how far the game has got, and is measured in the coach's own games.
//!
//! On the classic board the network also rates untidy positions far too low: with a third of a tidy
//! one's figure, the coach still recovers 19 times in 20 while its tiles are small. So its figures
//! there go through a curve that is steep near zero and flat near a tidy board's.

use serde::Deserialize;

use super::shape::Shape;
use crate::coach::estimate::Estimate;
use crate::game::{Board, Direction, Mode, value_of};

/// Progress is counted in tiles this many halvings below a network's largest.
const HALVINGS: u8 = 4;
/// About what the classic network gives a tidy board. The curve leaves this figure as it is.
const TIDY: f32 = 100_000.0;
/// Large tiles leave less room to recover in, so the curve straightens with each step of progress.
/// These fit what the coach makes of its own positions after 1 to 32 random moves.
const FIRST_HALFWAY: f32 = 3000.0;
const HALFWAY_RISE: f32 = 3500.0;
const LAST_HALFWAY: f32 = 40_000.0;

/// The means over the positions of the coach's games that have one amount of progress.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct CalibrationRow {
    /// The search's figure for the best move.
    pub searched: f32,
    /// The points that really came.
    pub scored: f32,
}

/// The row that applies to a board: the sum of its large tiles, in units of the smallest of those.
pub fn calibration_index(shape: &Shape, board: &Board) -> usize {
    let smallest = shape.top - HALVINGS;
    let large = board.exponents().iter().filter(|&&tile| tile >= smallest);
    let sum: u64 = large.map(|&tile| value_of(tile)).sum();
    (sum >> smallest) as usize
}

/// Turns a network's figures into the coach's expected points, for one search.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    row: CalibrationRow,
    /// The network's figure at which the coach keeps about half of its prospects. `None` where
    /// they are in proportion to that figure.
    halfway: Option<f32>,
}

impl Scale {
    /// `rows` is not empty.
    pub fn new(shape: &Shape, rows: &[CalibrationRow], board: &Board) -> Scale {
        let progress = calibration_index(shape, board);
        let halfway = (FIRST_HALFWAY + HALFWAY_RISE * progress as f32).min(LAST_HALFWAY);
        Scale {
            row: rows[progress.min(rows.len() - 1)],
            halfway: (shape.mode == Mode::Classic).then_some(halfway),
        }
    }

    #[inline]
    pub fn expected(self, figure: f32) -> f32 {
        let recovered = |halfway: f32| figure * (TIDY + halfway) / (figure + halfway);
        self.halfway.map_or(figure, recovered) * (self.row.scored / self.row.searched)
    }

    pub fn estimate(self, dir: Direction, expected: f32) -> Estimate {
        let strength = expected / self.row.scored;
        Estimate {
            dir,
            searched: strength * self.row.searched,
            strength,
            expected: Some(expected),
        }
    }
}
