//! A 4×4 board in 64 bits, moved and evaluated a row at a time through tables.

use std::hint::select_unpredictable;

use super::evaluator::Evaluator;
use super::rules::Rules;
use crate::game::{Board, Direction, Mode};

const ROWS: usize = 1 << 16;
/// A cell has four bits. This leaves room for one more merge during a search.
const MAX_EXPONENT: u8 = 14;

/// A row moved left and moved right, and the score of each, all in one cache line.
#[derive(Clone, Copy, Default)]
#[repr(align(16))]
struct MovedRow {
    row: [u16; 2],
    score: [f32; 2],
}

const LEFT: usize = 0;
const RIGHT: usize = 1;

pub(super) struct RowTables {
    moved: Box<[MovedRow; ROWS]>,
    score: Box<[f32; ROWS]>,
}

fn cells(row: u16) -> [u8; 4] {
    std::array::from_fn(|cell| (row >> (4 * cell)) as u8 & 15)
}

/// Built on the heap: a table is too large for a thread's stack.
fn table<T>(entry: impl Fn([u8; 4]) -> T) -> Box<[T; ROWS]> {
    let entries: Box<[T]> = (0..=u16::MAX).map(cells).map(entry).collect();
    entries
        .try_into()
        .unwrap_or_else(|_| unreachable!("there is an entry for each row"))
}

impl RowTables {
    /// Fills the tables from the game's own move routine, so that the two cannot disagree.
    pub fn new(evaluator: &Evaluator) -> RowTables {
        let shifted = |row: [u8; 4], dir| {
            let mut board = Board::empty(Mode::Classic);
            for (cell, tile) in row.into_iter().enumerate() {
                board.set(cell, tile);
            }
            let after = board
                .shift(Mode::Classic, dir)
                .map_or(board, |(after, _)| after);
            pack(&after) as u16
        };
        let moved = |row| {
            let row = [Direction::Left, Direction::Right].map(|dir| shifted(row, dir));
            MovedRow {
                row,
                score: row.map(|row| evaluator.line(&cells(row))),
            }
        };
        RowTables {
            moved: table(moved),
            score: table(|row| evaluator.line(&row)),
        }
    }

    /// The packed rules and position, if this game fits them.
    pub fn fit(&self, mode: Mode, board: &Board) -> Option<(Packed<'_>, u64)> {
        let fits = board.size() == 4 && mode != Mode::Step && board.max_exponent() <= MAX_EXPONENT;
        fits.then(|| {
            (
                Packed {
                    tables: self,
                    chance_of_four: 1.0 / mode.four_one_in() as f32,
                },
                pack(board),
            )
        })
    }
}

fn pack(board: &Board) -> u64 {
    board
        .exponents()
        .iter()
        .rev()
        .fold(0, |bits, &tile| bits << 4 | u64::from(tile.min(15)))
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
    swap(
        swap(board, 0x0000_f0f0_0000_f0f0, 12),
        0x0000_0000_ff00_ff00,
        24,
    )
}

pub(super) struct Packed<'a> {
    tables: &'a RowTables,
    chance_of_four: f32,
}

impl Packed<'_> {
    /// The board with every row moved to one side, and the score of those rows.
    #[inline(always)]
    fn slide(&self, board: u64, side: usize) -> (u64, f32) {
        let moved = rows(board).map(|row| &self.tables.moved[row]);
        let after = moved
            .iter()
            .rev()
            .fold(0, |bits, moved| bits << 16 | u64::from(moved.row[side]));
        (after, sum(moved.map(|moved| moved.score[side])))
    }

    #[inline(always)]
    fn evaluate_rows(&self, board: u64) -> f32 {
        sum(rows(board).map(|row| self.tables.score[row]))
    }
}

fn sum([a, b, c, d]: [f32; 4]) -> f32 {
    (a + b) + (c + d)
}

impl Rules for Packed<'_> {
    type Position = u64;
    const COST: u32 = 1;

    #[inline(always)]
    fn shift(&self, board: u64, dir: Direction) -> Option<u64> {
        let after = match dir {
            Direction::Left => self.slide(board, LEFT).0,
            Direction::Right => self.slide(board, RIGHT).0,
            Direction::Up => transpose(self.slide(transpose(board), LEFT).0),
            Direction::Down => transpose(self.slide(transpose(board), RIGHT).0),
        };
        (after != board).then_some(after)
    }

    #[inline(always)]
    fn each_tile(&self, board: u64, _: Direction, mut each: impl FnMut(u64, f32)) {
        let mut empty = !(board | board >> 1 | board >> 2 | board >> 3) & 0x1111_1111_1111_1111;
        let share = 1.0 / empty.count_ones() as f32;
        while empty != 0 {
            let two = empty & empty.wrapping_neg();
            each(board | two, share * (1.0 - self.chance_of_four));
            each(board | two << 1, share * self.chance_of_four);
            empty ^= two;
        }
    }

    #[inline(always)]
    fn evaluate(&self, board: u64) -> f32 {
        self.evaluate_rows(board) + self.evaluate_rows(transpose(board))
    }

    /// Nearly all of a search's time is here. A board and its transpose have the same value, so a
    /// move up or down need not be turned back.
    #[inline(always)]
    fn evaluate_moves(&self, board: u64, lost: f32) -> (f32, u32) {
        let mut best = lost;
        let mut legal = 0;
        for board in [board, transpose(board)] {
            for side in [LEFT, RIGHT] {
                let (after, score) = self.slide(board, side);
                let value = score + self.evaluate_rows(transpose(after));
                legal += u32::from(after != board);
                best = select_unpredictable((after != board) & (value > best), value, best);
            }
        }
        (best, legal)
    }

    fn key(&self, board: u64, _: Direction) -> u64 {
        board
    }
}
