//! A board of up to 4×4 in 64 bits.

use crate::game::Board;

/// The lowest bit of every cell.
const LOW_BITS: u64 = 0x1111_1111_1111_1111;

/// Four bits for each cell, in reading order from the lowest, holding the tile's exponent. A row
/// always takes 16 bits, so a 3×3 board leaves its last row and column zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PackedBoard(pub(super) u64);

impl PackedBoard {
    /// Packs a board that is at most 4×4 and has no exponent above 15.
    pub fn new(board: &Board) -> PackedBoard {
        let mut bits = 0;
        for (row, tiles) in board.exponents().chunks(board.size()).enumerate() {
            for (column, &exponent) in tiles.iter().enumerate() {
                bits |= u64::from(exponent) << (16 * row + 4 * column);
            }
        }
        PackedBoard(bits)
    }

    pub(super) fn exponents(self) -> impl Iterator<Item = u8> {
        (0..16).map(move |cell| (self.0 >> (4 * cell)) as u8 & 15)
    }

    /// The lowest bit of each cell that holds this exponent.
    #[inline]
    pub(super) fn cells_with(self, exponent: u8) -> u64 {
        let differences = self.0 ^ (LOW_BITS * u64::from(exponent));
        let differs = differences | differences >> 1 | differences >> 2 | differences >> 3;
        !differs & LOW_BITS
    }

    /// Whether a largest tile is in a corner of the 4×4.
    pub fn has_largest_in_corner(self) -> bool {
        let largest = self.exponents().fold(0, u8::max);
        self.cells_with(largest) & 0x1001_0000_0000_1001 != 0
    }

    /// Swaps the off-diagonal cells of each 2×2 block, then the off-diagonal blocks.
    #[inline]
    pub(super) fn transposed(self) -> PackedBoard {
        let blocks = swap_bits(self.0, 0x0000_f0f0_0000_f0f0, 12);
        PackedBoard(swap_bits(blocks, 0x0000_0000_ff00_ff00, 24))
    }

    #[inline]
    fn upside_down(self, size: usize) -> PackedBoard {
        let halves = self.0.rotate_left(32);
        let rows = swap_bits(halves, 0x0000_ffff_0000_ffff, 16);
        PackedBoard(rows >> (16 * (4 - size)))
    }

    /// The board in each of its four rotations and their mirror images.
    #[inline]
    pub(super) fn symmetries(self, size: usize) -> [PackedBoard; 8] {
        let mut all = [self; 8];
        for index in 1..8 {
            let previous = all[index - 1];
            all[index] = if index % 2 == 1 {
                previous.upside_down(size)
            } else {
                previous.transposed()
            };
        }
        all
    }
}

/// Exchanges the bits under `mask` with those that are `distance` above them.
#[inline]
fn swap_bits(bits: u64, mask: u64, distance: u32) -> u64 {
    let differences = (bits ^ (bits >> distance)) & mask;
    bits ^ differences ^ (differences << distance)
}
