//! What the engine's networks predict: how long a game lasts on a tidy board.
//!
//! Each move earns a thousandth of its board's tidiness, and counts a thousandth less than the move
//! before it. So a value runs from 0, for a lost game, to 1, for one that stays tidy for ever.
//! Unlike points, this value is the same in every endgame that looks the same, so they all train
//! the same weights.

use super::packed::{PackedBoard, PackedRules};
use super::shape::{Selection, Shape, Tuple};
use crate::game::{Mode, STEP_MAX_EXPONENT};

/// How much the rest of a game counts, beside one move.
pub const DISCOUNT: f32 = 0.999;

/// The layout of a mode's network, and what its moves earn.
pub struct Survival {
    shape: Shape,
    /// The exponent from which a tile is large.
    large: u8,
    /// The set of tables for each number of large tiles. The last serves all higher numbers too.
    sets: &'static [usize],
    mode: Mode,
}

impl Survival {
    /// Describes the network of a mode that is played on at most 4×4. Retro uses classic's.
    ///
    /// The wide tuples see all large tiles as one, and the narrow ones see their order.
    pub fn new(mode: Mode) -> Survival {
        let (wide, narrow, large, sets): (&[Tuple], &[Tuple], _, &[_]) = match mode {
            Mode::Three => (
                &[
                    &[0, 1, 2, 4, 5, 6],
                    &[0, 1, 2, 4, 5, 8],
                    &[0, 1, 2, 4, 6, 8],
                    &[0, 1, 4, 5, 6, 9],
                ],
                &[&[0, 1, 2, 4], &[0, 1, 4, 5], &[0, 1, 2, 5]],
                7,
                &[0, 0, 1, 2],
            ),
            Mode::Step => (
                &[
                    &[0, 1, 2, 3, 4],
                    &[4, 5, 6, 7, 8],
                    &[0, 1, 2, 4, 5],
                    &[4, 5, 6, 8, 9],
                ],
                ROWS_AND_SQUARES,
                13,
                &[0],
            ),
            _ => (
                &[
                    &[0, 1, 2, 3, 4, 5],
                    &[4, 5, 6, 7, 8, 9],
                    &[0, 1, 2, 4, 5, 6],
                    &[4, 5, 6, 8, 9, 10],
                ],
                ROWS_AND_SQUARES,
                10,
                &[0, 0, 0, 0, 1, 2],
            ),
        };
        let mut shape = Shape::new(mode.size());
        let top = if mode == Mode::Three { 10 } else { 15 };
        let shared = shape.add_tables(narrow, top);
        for _ in 0..=sets[sets.len() - 1] {
            shape.add_set(&shared, wide, large);
        }
        Survival {
            shape,
            large,
            sets,
            mode,
        }
    }

    /// Returns the layout of the weights.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// Returns the weights whose sum is an afterstate's value.
    #[inline]
    pub fn select(&self, after: PackedBoard) -> Selection {
        let large_tiles = after.count_from(self.large).min(self.sets.len() - 1);
        self.shape.select(after, self.sets[large_tiles])
    }

    /// Returns what the move to this afterstate earns.
    #[inline]
    pub fn reward(&self, after: PackedBoard) -> f32 {
        let worth = match self.mode {
            Mode::Three => 1.0,
            Mode::Step => size_of_new_tiles(after),
            _ => self.tidiness(after),
        };
        (1.0 - DISCOUNT) * worth
    }

    /// Returns 1 if the largest tile is in a corner and each of the next three large tiles touches
    /// the one before. Without this reward, large tiles drift apart long before that costs a game.
    fn tidiness(&self, board: PackedBoard) -> f32 {
        const CORNERS: u64 = 0x1001_0000_0000_1001;
        let largest = board.max_exponent();
        let exponents = (self.large.min(largest)..=largest).rev();
        let tiles = exponents.map(|exponent| board.cells_with(exponent));
        let mut tidiness = 1.0;
        let (mut places, mut penalty) = (CORNERS, 0.3);
        for cells in tiles.filter(|&cells| cells != 0).take(4) {
            // Two equal tiles are about to merge, and must be free to move.
            if !cells.is_power_of_two() {
                return 1.0;
            }
            if cells & places == 0 {
                tidiness -= penalty;
            }
            (places, penalty) = (neighbours(cells), 0.15);
        }
        tidiness
    }
}

/// Returns the mean size of step's next tile, as a share of the most that it can be. New tiles grow
/// with the largest, so a network that only wanted to last would keep that small.
fn size_of_new_tiles(after: PackedBoard) -> f32 {
    let mean = |values: u8| ((2 << values) - 2) as f32 / f32::from(values);
    let largest = PackedRules::of(Mode::Step).unmarked(after).max_exponent();
    mean(largest.min(STEP_MAX_EXPONENT)) / mean(STEP_MAX_EXPONENT)
}

/// The two kinds of row and the three kinds of square that a 4×4 has.
pub(super) const ROWS_AND_SQUARES: &[Tuple] = &[
    &[0, 1, 2, 3],
    &[4, 5, 6, 7],
    &[0, 1, 4, 5],
    &[1, 2, 5, 6],
    &[5, 6, 9, 10],
];

/// Returns the lowest bit of each cell that shares a side with one of these.
fn neighbours(cells: u64) -> u64 {
    const FIRST_COLUMN: u64 = 0x0001_0001_0001_0001;
    cells << 16 | cells >> 16 | (cells << 4 & !FIRST_COLUMN) | (cells & !FIRST_COLUMN) >> 4
}
