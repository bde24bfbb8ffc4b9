//! Where new tiles appear, and what they are worth.

use std::fmt;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};

use super::{Board, Direction, Mode, Tile};

/// In [`Mode::Step`], new tiles stop growing at 1024.
pub(crate) const STEP_MAX_EXPONENT: u8 = 10;

/// The 256 bits that decide every new tile of a game. `Debug` does not show them.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seed([u8; 32]);

impl From<[u8; 32]> for Seed {
    fn from(bytes: [u8; 32]) -> Self {
        Seed(bytes)
    }
}

impl fmt::Debug for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Seed(..)")
    }
}

impl Seed {
    pub(crate) fn bytes(&self) -> &[u8; 32] {
        &self.0
    }

    /// Returns the two words of the stream that decide a tile's value and its cell.
    pub(crate) fn words(&self, tile: u32) -> (u32, u32) {
        let mut stream = ChaCha8Rng::from_seed(self.0);
        stream.set_word_pos(2 * u128::from(tile));
        (stream.next_u32(), stream.next_u32())
    }

    /// Places tile `number` of a game. `after` is the move before it; the starting tiles have none.
    pub(super) fn place(
        &self,
        number: u32,
        board: &mut Board,
        mode: Mode,
        after: Option<Direction>,
    ) -> Option<Tile> {
        let (value_word, cell_word) = self.words(number);
        let cell = match (mode, after) {
            (Mode::Step, Some(dir)) => step_cell(board, dir)?,
            _ => {
                let empty_count = board.empty_cells().count() as u32;
                board
                    .empty_cells()
                    .nth(below(empty_count, cell_word) as usize)?
            }
        };
        let exponent = match (mode, after) {
            (Mode::Step, Some(_)) => 1 + below(step_values(board).into(), value_word) as u8,
            (Mode::Step, None) => 1,
            _ if below(mode.four_one_in(), value_word) == 0 => 2,
            _ => 1,
        };
        board.set(cell, exponent);
        Some(board.tile(cell))
    }
}

/// Reduces a word to `0..bound`. Stored games depend on this arithmetic, so it is not `rand`'s.
fn below(bound: u32, word: u32) -> u32 {
    ((u64::from(word) * u64::from(bound)) >> 32) as u32
}

/// Returns the new tile's cell in [`Mode::Step`], which is the first empty one on the side that the
/// move left.
fn step_cell(board: &Board, dir: Direction) -> Option<usize> {
    (0..board.size())
        .rev()
        .flat_map(|depth| (0..board.size()).map(move |line| board.cell_at(dir, line, depth)))
        .find(|&cell| board.exponents()[cell] == 0)
}

/// Returns the largest exponent that a new tile can have in [`Mode::Step`].
fn step_values(board: &Board) -> u8 {
    board.max_exponent().min(STEP_MAX_EXPONENT)
}

/// Tells `each` every board that the new tile after a move can make, and its probability.
pub(crate) fn possible_tiles(
    board: &Board,
    mode: Mode,
    after: Direction,
    mut each: impl FnMut(Board, f32),
) {
    let mut with_tile = |cell, exponent, probability| {
        let mut next = *board;
        next.set(cell, exponent);
        each(next, probability);
    };
    if mode == Mode::Step {
        let Some(cell) = step_cell(board, after) else {
            return;
        };
        let values = step_values(board);
        for exponent in 1..=values {
            with_tile(cell, exponent, 1.0 / f32::from(values));
        }
    } else {
        let share = 1.0 / board.empty_cells().count() as f32;
        let four = 1.0 / mode.four_one_in() as f32;
        for cell in board.empty_cells() {
            with_tile(cell, 1, share * (1.0 - four));
            with_tile(cell, 2, share * four);
        }
    }
}
