//! A board of up to 4×4 in 64 bits, and its moves and new tiles. A move takes one table lookup for
//! each line.

use std::sync::OnceLock;

use crate::game::{Board, Direction, Mode, STEP_MAX_EXPONENT};

/// The lowest bit of every cell.
const LOW_BITS: u64 = 0x1111_1111_1111_1111;

/// A board with four bits for each cell's exponent, in reading order from the lowest. A row always
/// takes 16 bits, so a 3×3 board leaves its last row and column zero.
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

    /// Packs the exponents of all sixteen cells.
    pub fn from_exponents(exponents: [u8; 16]) -> PackedBoard {
        let shifted_in = |bits: u64, &exponent: &u8| bits << 4 | u64::from(exponent);
        PackedBoard(exponents.iter().rev().fold(0, shifted_in))
    }

    /// Returns the exponents of all sixteen cells.
    #[inline]
    pub fn exponents(self) -> [u8; 16] {
        std::array::from_fn(|cell| (self.0 >> (4 * cell)) as u8 & 15)
    }

    /// Returns the exponent of the largest tile.
    #[inline]
    pub fn max_exponent(self) -> u8 {
        self.exponents().into_iter().fold(0, u8::max)
    }

    /// Counts the cells that hold this exponent or a larger one.
    #[inline]
    pub fn count_from(self, exponent: u8) -> usize {
        const BYTES: u64 = 0x0101_0101_0101_0101;
        // Every other cell has a byte to itself, and the sum carries into that byte's upper half.
        let carries = |bits: u64| ((bits & (15 * BYTES)) + u64::from(16 - exponent) * BYTES) >> 4;
        let counts = (carries(self.0) & BYTES) + (carries(self.0 >> 4) & BYTES);
        (counts.wrapping_mul(BYTES) >> 56) as usize
    }

    /// Returns the lowest bit of each cell that holds this exponent.
    #[inline]
    pub(super) fn cells_with(self, exponent: u8) -> u64 {
        let differences = self.0 ^ (LOW_BITS * u64::from(exponent));
        let differs = differences | differences >> 1 | differences >> 2 | differences >> 3;
        !differs & LOW_BITS
    }

    /// Swaps the off-diagonal cells of each 2×2 block, then the off-diagonal blocks.
    #[inline]
    fn transposed(self) -> PackedBoard {
        let blocks = swap_bits(self.0, 0x0000_f0f0_0000_f0f0, 12);
        PackedBoard(swap_bits(blocks, 0x0000_0000_ff00_ff00, 24))
    }

    #[inline]
    fn upside_down(self, size: usize) -> PackedBoard {
        let halves = self.0.rotate_left(32);
        let rows = swap_bits(halves, 0x0000_ffff_0000_ffff, 16);
        PackedBoard(rows >> (16 * (4 - size)))
    }

    /// Returns the board in each of its four rotations and their mirror images.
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

/// In [`Mode::Step`] the move decides where the new tile comes. The afterstate holds this in that
/// cell, so that the network can see it.
pub(super) const NEW_TILE_MARK: u8 = 15;

/// The largest exponent that a cell can hold.
const MAX_EXPONENT: u8 = 15;

const LEFT: usize = 0;
const RIGHT: usize = 1;

/// The rules of one mode. Two of the largest tiles that it can hold merge into a third of that size.
pub struct PackedRules {
    mode: Mode,
    /// Every row moved left, and moved right.
    rows: Vec<[u16; 2]>,
    /// The lowest bit of each cell of the board.
    cells: u64,
}

impl PackedRules {
    /// Returns the rules of a mode that is played on at most 4×4.
    pub fn of(mode: Mode) -> &'static PackedRules {
        static RULES: [OnceLock<PackedRules>; Mode::ALL.len()] = [const { OnceLock::new() }; _];
        RULES[mode as usize].get_or_init(|| PackedRules::new(mode))
    }

    /// Fills the table from the game's own move routine, so that the two cannot disagree.
    fn new(mode: Mode) -> PackedRules {
        let size = mode.size();
        let top = MAX_EXPONENT - u8::from(mode == Mode::Step);
        let both_ways =
            |row| [Direction::Left, Direction::Right].map(|dir| move_row(mode, top, row, dir));
        let mut full = Board::empty(mode);
        for cell in 0..size * size {
            full.set(cell, 1);
        }
        PackedRules {
            mode,
            rows: (0..1 << (4 * size)).map(both_ways).collect(),
            cells: PackedBoard::new(&full).0,
        }
    }

    /// Returns the mode that these are the rules of.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Lists the legal moves, each with its afterstate.
    #[inline]
    pub fn moves(&self, board: PackedBoard) -> impl Iterator<Item = (Direction, PackedBoard)> {
        let with_afterstate = move |dir| Some((dir, self.shift(board, dir)?));
        Direction::ALL.into_iter().filter_map(with_afterstate)
    }

    /// Returns the tiles of an afterstate, without the mark of the new one.
    #[inline]
    pub fn unmarked(&self, after: PackedBoard) -> PackedBoard {
        match self.mode {
            Mode::Step => PackedBoard(after.0 & !(15 * after.cells_with(NEW_TILE_MARK))),
            _ => after,
        }
    }

    /// Returns the afterstate of a move, which is the board before its new tile.
    #[inline]
    pub fn shift(&self, board: PackedBoard, dir: Direction) -> Option<PackedBoard> {
        let is_vertical = matches!(dir, Direction::Up | Direction::Down);
        let side = match dir {
            Direction::Up | Direction::Left => LEFT,
            Direction::Down | Direction::Right => RIGHT,
        };
        let turn = |board: PackedBoard| {
            if is_vertical {
                board.transposed()
            } else {
                board
            }
        };
        let before = turn(board);
        let mut after = self.move_rows(before, side);
        if after == before {
            return None;
        }
        if self.mode == Mode::Step {
            after = mark_new_tile(after, side);
        }
        Some(turn(after))
    }

    #[inline]
    fn move_rows(&self, board: PackedBoard, side: usize) -> PackedBoard {
        let mut after = 0;
        for offset in [0, 16, 32, 48] {
            let row = (board.0 >> offset) as u16;
            after |= u64::from(self.rows[usize::from(row)][side]) << offset;
        }
        PackedBoard(after)
    }

    /// Returns an afterstate with the new tile that `luck`, from 0 to 1, picks for it.
    #[inline]
    pub fn with_tile(&self, after: PackedBoard, mut luck: f32) -> PackedBoard {
        let mut picked = after;
        self.each_tile(after, |next, probability| {
            if luck >= 0.0 {
                picked = next;
            }
            luck -= probability;
        });
        picked
    }

    /// Visits each board that a new tile can make of an afterstate, with its probability.
    #[inline]
    pub fn each_tile(&self, after: PackedBoard, mut each: impl FnMut(PackedBoard, f32)) {
        if self.mode == Mode::Step {
            return self.each_step_tile(after, each);
        }
        let mut empty = after.cells_with(0) & self.cells;
        let share = 1.0 / empty.count_ones() as f32;
        let four = 1.0 / self.mode.four_one_in() as f32;
        while empty != 0 {
            let cell = 1 << empty.trailing_zeros();
            each(PackedBoard(after.0 | cell), share * (1.0 - four));
            each(PackedBoard(after.0 | cell << 1), share * four);
            empty ^= cell;
        }
    }

    fn each_step_tile(&self, after: PackedBoard, mut each: impl FnMut(PackedBoard, f32)) {
        let cell = after.cells_with(NEW_TILE_MARK);
        let tiles = self.unmarked(after);
        let values = tiles.max_exponent().min(STEP_MAX_EXPONENT);
        for exponent in 1..=values {
            let next = PackedBoard(tiles.0 | (cell * u64::from(exponent)));
            each(next, 1.0 / f32::from(values));
        }
    }
}

fn move_row(mode: Mode, top: u8, row: u64, dir: Direction) -> u16 {
    let mut board = Board::empty(mode);
    for cell in 0..mode.size() {
        board.set(cell, PackedBoard(row).exponents()[cell].min(top));
    }
    let mut after = board.shift(mode, dir).map_or(board, |(after, _)| after);
    for cell in 0..mode.size() {
        after.set(cell, after.exponents()[cell].min(top));
    }
    PackedBoard::new(&after).0 as u16
}

/// Marks the first empty cell on the side that the rows moved away from. A move always leaves one.
fn mark_new_tile(after: PackedBoard, side: usize) -> PackedBoard {
    const FIRST_COLUMN: u64 = 0x0001_0001_0001_0001;
    let far_column = if side == LEFT {
        FIRST_COLUMN << 12
    } else {
        FIRST_COLUMN
    };
    let empty = after.cells_with(0) & far_column;
    let cell = empty & empty.wrapping_neg();
    PackedBoard(after.0 | (cell * u64::from(NEW_TILE_MARK)))
}
