//! Which weights a network has, and which of them an afterstate selects.
//!
//! A network has a table for each tuple of five cells, with a weight for every way to fill them.
//! An afterstate's value is the sum of its tuples' weights, over all eight symmetries of the board.

use super::packed::{NEW_TILE_MARK, PackedBoard};
use crate::game::Mode;

const MAX_TUPLES: usize = 6;

/// The layout of one network. Changing it means training its weights again.
#[derive(PartialEq)]
pub struct Shape {
    /// The mode that the network is trained on.
    pub mode: Mode,
    /// The exponent of the largest tile that the network has weights for.
    pub top: u8,
    tuples: &'static [Tuple],
    /// Large tiles change what the rest of the board is worth, so each stage of a game has tables
    /// of its own. A board's stage is how many of these exponents it holds, counted from the first.
    stage_tiles: &'static [u8],
}

impl Shape {
    /// The network of classic and retro.
    pub const CLASSIC: Shape = Shape {
        mode: Mode::Classic,
        top: 14,
        tuples: &[
            Tuple::new([0, 1, 2, 3, 4]),
            Tuple::new([4, 5, 6, 7, 8]),
            Tuple::new([0, 1, 2, 4, 5]),
            Tuple::new([4, 5, 6, 8, 9]),
            Tuple::new([0, 1, 2, 3, 5]),
            Tuple::new([4, 5, 6, 7, 9]),
        ],
        stage_tiles: &[14, 13],
    };

    /// The network of 3x3.
    pub const THREE: Shape = Shape {
        mode: Mode::Three,
        top: 9,
        tuples: &[
            Tuple::new([0, 1, 2, 4, 5]),
            Tuple::new([0, 1, 4, 5, 6]),
            Tuple::new([0, 1, 2, 4, 8]),
            Tuple::new([0, 1, 2, 4, 6]),
        ],
        stage_tiles: &[9],
    };

    /// The network of step.
    pub const STEP: Shape = Shape {
        mode: Mode::Step,
        top: 13,
        tuples: &[
            Tuple::new([0, 1, 2, 3, 4]),
            Tuple::new([4, 5, 6, 7, 8]),
            Tuple::new([0, 1, 2, 4, 5]),
            Tuple::new([4, 5, 6, 8, 9]),
        ],
        stage_tiles: &[],
    };

    /// Returns the number of weights. They are laid out by stage, and then by tuple.
    pub fn weight_count(&self) -> usize {
        self.stage_len() * (self.stage_tiles.len() + 1)
    }

    /// Returns the number of weights of one stage.
    #[inline]
    pub fn stage_len(&self) -> usize {
        self.table_len() * self.tuples.len()
    }

    #[inline]
    pub(super) fn table_len(&self) -> usize {
        let largest = if self.mode == Mode::Step {
            NEW_TILE_MARK
        } else {
            self.top
        };
        usize::from(largest + 1) << 16
    }

    /// Returns the number of weights that one afterstate selects.
    pub fn weights_selected(&self) -> usize {
        8 * self.tuples.len()
    }

    /// Returns the stage of the game that a board is in, from 0.
    #[inline]
    pub fn stage(&self, board: PackedBoard) -> usize {
        let is_held = |exponent: &&u8| board.cells_with(**exponent) != 0;
        self.stage_tiles.iter().take_while(is_held).count()
    }

    /// Returns the weights that an afterstate selects in the tables of `stage`.
    #[inline]
    pub fn select(&self, after: PackedBoard, stage: usize) -> SelectedWeights {
        let symmetries = after.symmetries(self.mode.size());
        let mut indices = [[0; 8]; MAX_TUPLES];
        let mut table = stage * self.stage_len();
        for (tuple, indices) in self.tuples.iter().zip(&mut indices) {
            *indices = symmetries.map(|board| table as u32 + tuple.index(board));
            table += self.table_len();
        }
        SelectedWeights {
            indices,
            tuples: self.tuples.len(),
        }
    }
}

/// The weights that one afterstate selects.
///
/// Reading weights mostly waits for memory. With the indices worked out beforehand, the processor
/// has many of those reads under way at once.
#[derive(Clone, Copy)]
pub struct SelectedWeights {
    indices: [[u32; 8]; MAX_TUPLES],
    tuples: usize,
}

impl SelectedWeights {
    /// Returns the index of each weight.
    #[inline]
    pub fn indices(&self) -> impl Iterator<Item = usize> {
        let indices = self.indices[..self.tuples].as_flattened();
        indices.iter().map(|&index| index as usize)
    }

    /// Sums the weights. Eight partial sums keep one addition from waiting for the last.
    #[inline]
    pub fn sum<Weight: Copy + Into<f32>>(&self, weights: &[Weight]) -> f32 {
        let mut sums = [0.0; 8];
        for indices in &self.indices[..self.tuples] {
            for (sum, &index) in sums.iter_mut().zip(indices) {
                *sum += weights[index as usize].into();
            }
        }
        sums.iter().sum()
    }
}

/// Five cells of a packed board. Cells that are neighbours in reading order form a run, and a run
/// is read with one shift and one mask.
#[derive(PartialEq)]
struct Tuple {
    shifts: [u32; 3],
    masks: [u64; 3],
}

impl Tuple {
    /// Makes a tuple of cells that are in rising order, and form at most three runs.
    const fn new(cells: [u32; 5]) -> Tuple {
        let mut shifts = [0; 3];
        let mut masks = [0; 3];
        let mut run = 0;
        let mut place = 0;
        while place < cells.len() {
            if place > 0 && cells[place] != cells[place - 1] + 1 {
                run += 1;
            }
            shifts[run] = 4 * (cells[place] - place as u32);
            masks[run] |= 15 << (4 * place);
            place += 1;
        }
        Tuple { shifts, masks }
    }

    /// Returns the five exponents as one number, with the first cell's in the lowest bits.
    #[inline(always)]
    fn index(&self, board: PackedBoard) -> u32 {
        let run = |run: usize| (board.0 >> self.shifts[run]) & self.masks[run];
        (run(0) | run(1) | run(2)) as u32
    }
}
