//! A hand-made evaluation, for the boards that no network knows: a score for each row and column.
//!
//! A good game on 5×5 or 6×6 lasts for many tens of thousands of moves, which is too long to learn
//! its final score from. The scores here are not points, so these boards have no expected points.

use std::hash::BuildHasher;
use std::sync::LazyLock;

use foldhash::fast::FixedState;

use super::Estimate;
use super::search::{Budget, Rules, Searcher};
use crate::game::{Board, Direction, Mode, possible_tiles};

/// A line's score for each empty cell.
const SPACE: f32 = 159.6;
/// A line's score for each tile that can merge with the next.
const PAIR: f32 = 239.12;
/// A line's cost for each doubling between a tile and the next.
const STEP: f32 = 42.58;
/// A blocked board is worth this many times [`scale`] less than a sorted one.
const LOSS: f32 = 40.0;

/// A number for each exponent.
type Curve = [f32; 48];

struct Curves {
    /// The cost of holding a tile, which is what makes merging pay.
    load: Curve,
    /// The height that slopes along a line are measured in.
    height: Curve,
    /// The cost of a tile that touches neither end of its line.
    off_edge: Curve,
}

static CURVES: LazyLock<Curves> = LazyLock::new(|| {
    let curve = |factor: f32, power| std::array::from_fn(|at| factor * (at as f32).powf(power));
    Curves {
        load: curve(8.41, 3.42),
        height: curve(34.56, 3.22),
        off_edge: curve(0.56, 3.23),
    }
});

/// Estimates the legal moves, best first.
pub(super) fn estimate(
    searcher: &mut Searcher,
    mode: Mode,
    board: &Board,
    budget: Budget,
) -> Vec<Estimate> {
    let sorted = score_of_board(&sorted(board));
    let scale = scale(board);
    let rules = FormulaRules {
        mode,
        lost: sorted - LOSS * scale,
    };
    let start = Position {
        board: *board,
        last_move: Direction::Up,
    };
    let estimate = |(dir, value): (Direction, f32)| Estimate {
        dir,
        searched: value,
        strength: strength((sorted - value) / scale),
        expected: None,
    };
    let values = searcher.search(&rules, start, budget);
    values.into_iter().map(estimate).collect()
}

/// Turns a shortfall into a strength: 1 for a sorted board, whose shortfall is 0, and 0 for a lost
/// one, whose shortfall is [`LOSS`].
fn strength(shortfall: f32) -> f32 {
    let tidiness = 10.0 / (9.0 + (0.7 * shortfall).exp());
    // That curve is flat for boards in danger, so this part tells their moves apart.
    let safety = (1.0 - shortfall / LOSS).max(0.0);
    0.7 * tidiness + 0.3 * safety
}

#[derive(Clone, Copy)]
struct Position {
    board: Board,
    /// The last move, which in [`Mode::Step`] decides where the new tile comes.
    last_move: Direction,
}

/// The search's rules for any mode and any tiles, which use the game's own moves.
struct FormulaRules {
    mode: Mode,
    lost: f32,
}

impl Rules for FormulaRules {
    type Position = Position;

    fn shift(&self, position: Position, last_move: Direction) -> Option<Position> {
        let (board, _) = position.board.shift(self.mode, last_move)?;
        Some(Position { board, last_move })
    }

    fn each_tile(&self, after: Position, mut each: impl FnMut(Position, f32)) {
        possible_tiles(&after.board, self.mode, after.last_move, |board, chance| {
            each(Position { board, ..after }, chance);
        });
    }

    fn evaluate(&self, after: Position) -> f32 {
        score_of_board(&after.board)
    }

    fn lost(&self) -> f32 {
        self.lost
    }

    fn key(&self, after: Position) -> u64 {
        let last_move = (self.mode == Mode::Step).then_some(after.last_move);
        FixedState::default().hash_one((after.board, last_move))
    }
}

fn score_of_board(board: &Board) -> f32 {
    let curves = &*CURVES;
    let size = board.size();
    let cells = board.exponents();
    let mut column = [0; 6];
    let mut score = 0.0;
    for (index, row) in cells.chunks(size).enumerate() {
        for (depth, tile) in column[..size].iter_mut().enumerate() {
            *tile = cells[index + depth * size];
        }
        score += score_of_line(curves, row) + score_of_line(curves, &column[..size]);
    }
    score
}

fn score_of_line(curves: &Curves, line: &[u8]) -> f32 {
    let mut score = 0.0;
    let mut previous = None;
    for (place, &tile) in line.iter().enumerate() {
        if tile == 0 {
            score += SPACE;
            continue;
        }
        score -= curves.load[usize::from(tile)];
        if place != 0 && place != line.len() - 1 {
            score -= curves.off_edge[usize::from(tile)];
        }
        match previous.replace(tile) {
            Some(neighbour) if neighbour == tile => score += PAIR,
            Some(neighbour) => score -= STEP * f32::from(neighbour.abs_diff(tile)),
            None => {}
        }
    }
    // A line should only rise or only fall, so the smaller of the two is a cost.
    let mut rises = 0.0f32;
    let mut falls = 0.0f32;
    for pair in line.windows(2) {
        let slope = curves.height[usize::from(pair[1])] - curves.height[usize::from(pair[0])];
        rises += slope.max(0.0);
        falls -= slope.min(0.0);
    }
    score - rises.min(falls)
}

/// Lays the same tiles out largest first. Searches are measured against that board.
fn sorted(board: &Board) -> Board {
    let mut tiles = board.exponents().to_vec();
    tiles.sort_unstable_by(|a, b| b.cmp(a));
    let mut sorted = *board;
    for (cell, tile) in tiles.into_iter().enumerate() {
        sorted.set(cell, tile);
    }
    sorted
}

/// Returns the size of the differences that matter on this board. They are larger on a larger
/// board.
fn scale(board: &Board) -> f32 {
    let room = (board.exponents().len() as f32 / 16.0).powi(3).max(1.0);
    room * (CURVES.height[usize::from(board.max_exponent())] / 4.0 + 16.0 * SPACE)
}
