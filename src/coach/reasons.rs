//! Why one move is worse than another, in facts that the rules alone can check.
//!
//! A network gives no reasons. So each test here looks for something that is true after the worse
//! move and not after the better one, and the gravest that is found is given.

use super::risk::{chance_of_end, chance_that};
use crate::game::{Board, Direction, Mode};
use crate::model::coaching::{Odds, Reason};

/// A rise in the chance of something is given as a reason only if it is at least this large.
const NOTABLE_CHANCE: f32 = 0.02;
/// The exponent of 16. Where smaller tiles stand matters too little to be a reason.
const NOTABLE_TILE: u8 = 4;
/// A tile is trapped if all its neighbours are at least this many doublings above it.
const TRAP_HEIGHT: u8 = 3;
/// A board with more empty cells than this is not crowded.
const CROWDED: usize = 4;

/// The tests, gravest first.
const TESTS: [fn(&Comparison) -> Option<Reason>; 8] = [
    ends_game,
    risks_game,
    leaves_corner,
    forces_from_corner,
    misses_merge,
    separates_largest,
    traps_tile,
    crowds_board,
];

/// A move, and the board after it, before the new tile.
#[derive(Clone, Copy)]
struct Outcome {
    dir: Direction,
    board: Board,
}

struct Comparison {
    mode: Mode,
    before: Board,
    worse: Outcome,
    better: Outcome,
}

/// Finds the reason against a move. Returns `None` if none is certain, or if a move is not legal.
pub(super) fn against(
    mode: Mode,
    board: &Board,
    worse: Direction,
    better: Direction,
) -> Option<Reason> {
    let outcome = |dir| {
        board
            .shift(mode, dir)
            .map(|(board, _)| Outcome { dir, board })
    };
    let comparison = Comparison {
        mode,
        before: *board,
        worse: outcome(worse)?,
        better: outcome(better)?,
    };
    TESTS.iter().find_map(|test| test(&comparison))
}

impl Comparison {
    /// Returns a chance after the worse move, if it is notably above that after the better one.
    fn raised(&self, chance: impl Fn(Outcome) -> f32) -> Option<f32> {
        let worse = chance(self.worse);
        let is_raised = worse >= NOTABLE_CHANCE && worse >= chance(self.better) + NOTABLE_CHANCE;
        is_raised.then_some(worse)
    }

    /// Whether a fact held before, and only the worse move ends it.
    fn undoes(&self, holds: impl Fn(&Board) -> bool) -> bool {
        holds(&self.before) && holds(&self.better.board) && !holds(&self.worse.board)
    }

    /// Returns the exponent of the largest tile, if it is notable and neither move makes a larger.
    fn largest(&self) -> Option<u8> {
        let largest = self.before.max_exponent();
        let stays = |outcome: Outcome| outcome.board.max_exponent() == largest;
        (largest >= NOTABLE_TILE && stays(self.worse) && stays(self.better)).then_some(largest)
    }
}

fn ends_game(moves: &Comparison) -> Option<Reason> {
    let chance = moves.raised(|after| chance_of_end(moves.mode, &after.board, after.dir, 0))?;
    let odds = as_odds(chance)?;
    Some(if odds.times == odds.out_of {
        Reason::EndsGame
    } else {
        Reason::TilesEndGame(odds)
    })
}

fn risks_game(moves: &Comparison) -> Option<Reason> {
    // Each move further costs many times as much, and most in step, which has many new tiles.
    let horizon = if moves.mode == Mode::Step { 2 } else { 3 };
    let chance =
        moves.raised(|after| chance_of_end(moves.mode, &after.board, after.dir, horizon))?;
    Some(Reason::RisksGame {
        percent: (100.0 * chance).round() as u8,
        moves: horizon,
    })
}

fn leaves_corner(moves: &Comparison) -> Option<Reason> {
    let tile = moves.before.max_exponent();
    // A tile that merges in its corner has not left it.
    let is_pulled = moves.undoes(|board| largest_in_corners(board) >= tile);
    (tile >= NOTABLE_TILE && is_pulled).then_some(Reason::LeavesCorner { tile })
}

fn forces_from_corner(moves: &Comparison) -> Option<Reason> {
    let tile = moves.largest()?;
    if !has_largest_in_corner(&moves.worse.board) || !has_largest_in_corner(&moves.better.board) {
        return None;
    }
    let is_forced = |board: &Board| {
        let mut replies = afterstates(moves.mode, board).peekable();
        replies.peek().is_some() && !replies.any(|after| has_largest_in_corner(&after))
    };
    let chance =
        moves.raised(|after| chance_that(moves.mode, &after.board, after.dir, is_forced))?;
    Some(Reason::ForcesFromCorner {
        tile,
        odds: as_odds(chance)?,
    })
}

fn misses_merge(moves: &Comparison) -> Option<Reason> {
    let merged = |board: &Board, dir| merged_tiles(moves.mode, board, dir);
    let tile = merged(&moves.before, moves.better.dir).into_iter().max()?;
    let is_made = merged(&moves.before, moves.worse.dir).contains(&tile);
    let is_next = |dir| merged(&moves.worse.board, dir).contains(&tile);
    // In step a new tile can be of that size too, so a merge cannot be ruled out.
    let is_missed =
        moves.mode != Mode::Step && !is_made && !Direction::ALL.into_iter().any(is_next);
    (tile >= NOTABLE_TILE && is_missed).then_some(Reason::MissesMerge { tile })
}

fn separates_largest(moves: &Comparison) -> Option<Reason> {
    let largest = moves.largest()?;
    let smaller = moves
        .before
        .exponents()
        .iter()
        .filter(|&&tile| tile < largest);
    let tile = *smaller.max().filter(|&&tile| tile >= NOTABLE_TILE)?;
    let are_together = |board: &Board| {
        cells_with(board, largest).any(|cell| neighbours(board, cell).any(|next| next == tile))
    };
    let is_unmerged = moves.worse.board.exponents().contains(&tile);
    (is_unmerged && moves.undoes(are_together)).then_some(Reason::Separates { tile, largest })
}

fn traps_tile(moves: &Comparison) -> Option<Reason> {
    let tile = trapped_tile(&moves.worse.board)?;
    let is_free = |board: &Board| trapped_tile(board).is_none();
    moves.undoes(is_free).then_some(Reason::Traps { tile })
}

fn crowds_board(moves: &Comparison) -> Option<Reason> {
    let empty = moves.worse.board.empty_cells().count();
    let better = moves.better.board.empty_cells().count();
    (empty <= CROWDED && better >= empty + 2).then_some(Reason::Crowds {
        empty: empty as u8,
        better: better as u8,
    })
}

/// Returns the exact odds, if they are simple enough to say.
fn as_odds(chance: f32) -> Option<Odds> {
    (1..=30u8).find_map(|out_of| {
        let times = chance * f32::from(out_of);
        let is_whole = (times - times.round()).abs() < 1e-3;
        is_whole.then_some(Odds {
            times: times.round() as u8,
            out_of,
        })
    })
}

fn afterstates(mode: Mode, board: &Board) -> impl Iterator<Item = Board> {
    let after = move |dir| Some(board.shift(mode, dir)?.0);
    Direction::ALL.into_iter().filter_map(after)
}

/// Lists the exponent of each pair of tiles that a move merges.
fn merged_tiles(mode: Mode, board: &Board, dir: Direction) -> Vec<u8> {
    let Some((after, _)) = board.shift(mode, dir) else {
        return Vec::new();
    };
    let cells = board.merged_cells(mode, dir).into_iter();
    cells.map(|cell| after.exponents()[cell] - 1).collect()
}

fn has_largest_in_corner(board: &Board) -> bool {
    largest_in_corners(board) == board.max_exponent()
}

fn largest_in_corners(board: &Board) -> u8 {
    let size = board.size();
    let corners = [0, size - 1, size * (size - 1), size * size - 1];
    let tiles = corners.map(|cell| board.exponents()[cell]);
    tiles.into_iter().fold(0, u8::max)
}

fn trapped_tile(board: &Board) -> Option<u8> {
    let is_trapped = |&(cell, &tile): &(usize, &u8)| {
        tile > 0 && neighbours(board, cell).all(|next| next >= tile + TRAP_HEIGHT)
    };
    let (_, &tile) = board.exponents().iter().enumerate().find(is_trapped)?;
    Some(tile)
}

fn cells_with(board: &Board, exponent: u8) -> impl Iterator<Item = usize> {
    let cells = board.exponents();
    (0..cells.len()).filter(move |&cell| cells[cell] == exponent)
}

/// Lists the exponents in the cells that share a side with this one.
fn neighbours(board: &Board, cell: usize) -> impl Iterator<Item = u8> {
    let size = board.size();
    let distance = move |other: usize| {
        (cell / size).abs_diff(other / size) + (cell % size).abs_diff(other % size)
    };
    let cells = (0..size * size).filter(move |&other| distance(other) == 1);
    cells.map(|other| board.exponents()[other])
}

#[cfg(test)]
mod tests {
    use Direction::{Down, Left, Right, Up};

    use super::*;

    fn reason(mode: Mode, board: &str, worse: Direction, better: Direction) -> Option<Reason> {
        against(mode, &board.parse().unwrap(), worse, better)
    }

    fn classic(board: &str, worse: Direction, better: Direction) -> Option<Reason> {
        reason(Mode::Classic, board, worse, better)
    }

    fn odds(times: u8, out_of: u8) -> Odds {
        Odds { times, out_of }
    }

    #[test]
    fn the_chance_of_the_end_is_exact_in_each_mode() {
        // After up, only a new 4 can merge.
        let board = "512,128,2,64/2,64,1024,32/16,32,16,2/2,4,8,2";
        for (mode, wanted) in [(Mode::Classic, odds(9, 10)), (Mode::Retro, odds(2, 3))] {
            let found = reason(mode, board, Up, Down);
            assert_eq!(found, Some(Reason::TilesEndGame(wanted)));
        }
    }

    #[test]
    fn each_reason_is_given_against_the_worse_move_and_not_the_other_way_round() {
        use Reason::*;
        for (board, worse, better, wanted) in [
            (
                "0,4,16,32/2,8,2,256/8,16,32,128/2,4,16,32",
                Left,
                Up,
                EndsGame,
            ),
            (
                "512,8,4,0/0,0,0,0/2,0,0,0/0,0,0,0",
                Right,
                Up,
                LeavesCorner { tile: 9 },
            ),
            (
                "1024,1024,4,2/8,16,2,0/2,0,0,0/0,0,0,0",
                Right,
                Left,
                LeavesCorner { tile: 10 },
            ),
            // After down, a 2 in one of the nine empty cells leaves only up.
            (
                "0,0,0,0/8,4,2,0/8,4,2,0/128,64,32,8",
                Down,
                Right,
                ForcesFromCorner {
                    tile: 7,
                    odds: odds(1, 10),
                },
            ),
            (
                "512,8,4,0/2,0,32,32/0,0,0,0/0,0,0,0",
                Up,
                Left,
                MissesMerge { tile: 5 },
            ),
            (
                "32,2,32,128/2,128,256,8/0,16,512,4/0,2,4,2",
                Left,
                Down,
                Separates {
                    tile: 8,
                    largest: 9,
                },
            ),
            (
                "2,2,2,4/0,16,4,2/2,32,8,4/32,128,512,64",
                Left,
                Right,
                Traps { tile: 1 },
            ),
            (
                "2,0,0,2/4,8,4,0/4,32,4,2/2,64,512,64",
                Right,
                Down,
                Crowds {
                    empty: 4,
                    better: 6,
                },
            ),
        ] {
            assert_eq!(classic(board, worse, better), Some(wanted), "{board}");
            assert_ne!(classic(board, better, worse), Some(wanted), "{board}");
        }
    }

    #[test]
    fn a_move_with_nothing_sure_against_it_has_no_reason() {
        assert_eq!(classic("512,8,4,2/0,0,0,0/0,2,0,0/0,0,0,0", Left, Up), None);
    }

    #[test]
    fn odds_are_in_lowest_terms_or_not_given() {
        assert_eq!(
            [0.25, 0.9, 1.0].map(as_odds),
            [odds(1, 4), odds(9, 10), odds(1, 1)].map(Some)
        );
        assert_eq!(as_odds(0.123), None);
    }
}
