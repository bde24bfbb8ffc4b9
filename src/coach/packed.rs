//! A 4×4 board in 64 bits, moved and judged a row at a time through tables.

use super::judge::Judge;
use super::search::Rules;
use crate::game::{Board, Direction, Mode};

const ROWS: usize = 1 << 16;
/// A cell has four bits. This leaves room for one more merge during a search.
const MAX_EXPONENT: u8 = 14;

pub(super) struct Tables {
    left: Box<[u16; ROWS]>,
    right: Box<[u16; ROWS]>,
    score: Box<[f32; ROWS]>,
}

fn table<T: Copy + Default>(entry: impl Fn([u8; 4]) -> T) -> Box<[T; ROWS]> {
    let mut table = Box::new([T::default(); ROWS]);
    for (row, slot) in table.iter_mut().enumerate() {
        *slot = entry(std::array::from_fn(|cell| (row >> (4 * cell)) as u8 & 15));
    }
    table
}

impl Tables {
    /// Fills the tables from the game's own move routine, so that the two cannot disagree.
    pub fn new(judge: &Judge) -> Tables {
        let shifted = |row: [u8; 4], dir| {
            let mut board = Board::empty(Mode::Classic);
            row.into_iter().enumerate().for_each(|(cell, tile)| board.set(cell, tile));
            pack(&board.shift(Mode::Classic, dir).map_or(board, |(after, _)| after)) as u16
        };
        Tables {
            left: table(|row| shifted(row, Direction::Left)),
            right: table(|row| shifted(row, Direction::Right)),
            score: table(|row| judge.line(&row)),
        }
    }

    /// The packed rules and position, if this game fits them.
    pub fn fit(&self, mode: Mode, board: &Board) -> Option<(Packed<'_>, u64)> {
        let fits = board.size() == 4 && mode != Mode::Step && board.max_exponent() <= MAX_EXPONENT;
        fits.then(|| (Packed { tables: self, four: 1.0 / mode.four_one_in() as f32 }, pack(board)))
    }
}

fn pack(board: &Board) -> u64 {
    board.exponents().iter().rev().fold(0, |bits, &tile| bits << 4 | u64::from(tile.min(15)))
}

fn rows(board: u64) -> [usize; 4] {
    std::array::from_fn(|row| usize::from((board >> (16 * row)) as u16))
}

/// Swaps the off-diagonal cells of each 2×2 block, then the off-diagonal blocks.
fn transpose(board: u64) -> u64 {
    let swap = |bits: u64, mask: u64, distance: u32| {
        let differ = (bits ^ (bits >> distance)) & mask;
        bits ^ differ ^ (differ << distance)
    };
    swap(swap(board, 0x0000_f0f0_0000_f0f0, 12), 0x0000_0000_ff00_ff00, 24)
}

pub(super) struct Packed<'a> {
    tables: &'a Tables,
    four: f32,
}

impl Rules for Packed<'_> {
    type Position = u64;
    const COST: u32 = 1;

    #[inline(always)]
    fn shift(&self, board: u64, dir: Direction) -> Option<u64> {
        let by_rows = |board, table: &[u16; ROWS]| {
            rows(board).iter().rev().fold(0, |bits, &row| bits << 16 | u64::from(table[row]))
        };
        let after = match dir {
            Direction::Left => by_rows(board, &self.tables.left),
            Direction::Right => by_rows(board, &self.tables.right),
            Direction::Up => transpose(by_rows(transpose(board), &self.tables.left)),
            Direction::Down => transpose(by_rows(transpose(board), &self.tables.right)),
        };
        (after != board).then_some(after)
    }

    #[inline(always)]
    fn each_tile(&self, board: u64, _: Direction, mut each: impl FnMut(u64, f32)) {
        let mut empty = !(board | board >> 1 | board >> 2 | board >> 3) & 0x1111_1111_1111_1111;
        let share = 1.0 / empty.count_ones() as f32;
        while empty != 0 {
            let two = empty & empty.wrapping_neg();
            each(board | two, share * (1.0 - self.four));
            each(board | two << 1, share * self.four);
            empty ^= two;
        }
    }

    #[inline(always)]
    fn judge(&self, board: u64) -> f32 {
        let sum = |board| {
            let [a, b, c, d] = rows(board).map(|row| self.tables.score[row]);
            (a + b) + (c + d)
        };
        sum(board) + sum(transpose(board))
    }

    fn key(&self, board: u64, _: Direction) -> u64 {
        board
    }
}
