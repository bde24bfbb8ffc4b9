//! A trained network: the file that it is kept in, and how its figures become points.
//!
//! The file has the unit of its weights as an `f32`, and then each table: the length of its data as
//! a `u32`, and that data, compressed by deflate. Numbers are little-endian. A table's data is the
//! low bytes of all its numbers, and then the high bytes. A number is the weight's difference from
//! the same weight one stage earlier, with its sign in the lowest bit.

use std::iter::once;

use miniz_oxide::deflate::compress_to_vec;
use miniz_oxide::inflate::decompress_slice_iter_to_slice;
use serde::Deserialize;

use super::packed::PackedBoard;
use super::shape::Shape;
use crate::coach::search::Estimate;
use crate::game::{Board, Direction, Mode, value_of};

/// A network that predicts the points still to come after an afterstate, in play without search.
#[derive(PartialEq)]
pub struct Network {
    shape: &'static Shape,
    /// The points that a weight of 1 stands for.
    unit: f32,
    weights: Vec<i16>,
}

impl Network {
    /// Makes a network from [`Shape::weight_count`] weights.
    pub fn new(shape: &'static Shape, unit: f32, weights: Vec<i16>) -> Network {
        assert_eq!(weights.len(), shape.weight_count());
        Network {
            shape,
            unit,
            weights,
        }
    }

    pub(super) fn shape(&self) -> &'static Shape {
        self.shape
    }

    #[inline]
    pub(super) fn value(&self, after: PackedBoard) -> f32 {
        let selection = self.shape.select(after, self.shape.stage(after));
        self.unit * selection.sum(&self.weights)
    }

    /// Returns the contents of the network's file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut file = self.unit.to_le_bytes().to_vec();
        let table_len = self.shape.table_len();
        for start in (0..self.weights.len()).step_by(table_len) {
            let mut data = vec![0; 2 * table_len];
            let (low, high) = data.split_at_mut(table_len);
            for (offset, index) in (start..start + table_len).enumerate() {
                let earlier = one_stage_earlier(self.shape, &self.weights, index);
                let difference = self.weights[index].wrapping_sub(earlier);
                [low[offset], high[offset]] =
                    ((difference << 1) ^ (difference >> 15)).to_le_bytes();
            }
            let compressed = compress_to_vec(&data, 10);
            file.extend((compressed.len() as u32).to_le_bytes());
            file.extend(compressed);
        }
        file
    }

    /// Reads a network's file. Returns `None` if it is not one of this shape.
    pub fn from_bytes(shape: &'static Shape, file: &[u8]) -> Option<Network> {
        let (unit, mut rest) = file.split_first_chunk()?;
        let table_len = shape.table_len();
        let mut weights = Vec::with_capacity(shape.weight_count());
        // One buffer serves all tables, since the allocator keeps the memory of those that it frees.
        let mut data = vec![0; 2 * table_len];
        while let Some((length, after_length)) = rest.split_first_chunk() {
            let length = u32::from_le_bytes(*length) as usize;
            let (compressed, after_table) = after_length.split_at_checked(length)?;
            let filled = decompress_slice_iter_to_slice(&mut data, once(compressed), false, true);
            let (low, high) = data[..filled.ok()?].split_at_checked(table_len)?;
            for (&low, &high) in low.iter().zip(high) {
                let number = u16::from_le_bytes([low, high]);
                let difference = (number >> 1) as i16 ^ -((number & 1) as i16);
                let earlier = one_stage_earlier(shape, &weights, weights.len());
                weights.push(earlier.wrapping_add(difference));
            }
            rest = after_table;
        }
        let is_whole = weights.len() == shape.weight_count();
        is_whole.then(|| Network::new(shape, f32::from_le_bytes(*unit), weights))
    }
}

#[inline]
fn one_stage_earlier(shape: &Shape, weights: &[i16], index: usize) -> i16 {
    let earlier = index.checked_sub(shape.stage_len());
    earlier.map_or(0, |index| weights[index])
}

/// Progress is counted in tiles this many halvings below a network's largest.
const HALVINGS: u8 = 4;
/// The classic network rates untidy boards far too low, since the coach's search mostly recovers
/// from them. So its figures go through a curve that is steep near zero. The curve leaves this
/// figure, which is about that of a tidy board, as it is.
const TIDY: f32 = 100_000.0;
/// Large tiles leave less room to recover in, so the curve straightens with each step of progress.
/// These fit what the coach makes of its own positions after 1 to 32 random moves.
const FIRST_HALFWAY: f32 = 3000.0;
const HALFWAY_RISE: f32 = 3500.0;
const LAST_HALFWAY: f32 = 40_000.0;

/// The means over the positions of the coach's games that have one amount of progress. They scale
/// a network's figures, which are for play without search, to what the coach scores.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct CalibrationRow {
    /// The search's figure for the best move.
    pub searched: f32,
    /// The points that really came.
    pub scored: f32,
}

/// Returns the row of the calibration for a board: the sum of its large tiles, in units of the
/// smallest of those.
pub fn calibration_index(shape: &Shape, board: &Board) -> usize {
    let smallest = shape.top - HALVINGS;
    let large = board.exponents().iter().filter(|&&tile| tile >= smallest);
    let sum: u64 = large.map(|&tile| value_of(tile)).sum();
    (sum >> smallest) as usize
}

/// The curve that turns a network's figures into the coach's expected points, for one search.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    row: CalibrationRow,
    /// The network's figure at which the coach keeps about half of its prospects. It is `None`
    /// where they are in proportion to that figure.
    halfway: Option<f32>,
}

impl Scale {
    /// Makes the scale for a board. `rows` must not be empty.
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
