//! Why one move is worse than another, in facts that the rules alone can check.
//!
//! A network gives no reasons. So each test here looks for something that is true after the worse
//! move and not after the better one, and the gravest that is found is given.

use super::arrangement::{
    are_together, descending, has_largest_in_corner, is_forced_from_corner, is_home_row_open,
    largest_in_corners, lines, neighbours,
};
use super::risk::{chance_of_end, chance_that};
use crate::game::{Board, Direction, Mode};
use crate::model::coaching::{Odds, Reason};

/// A rise in the chance of something is given as a reason only if it is at least this large.
const NOTABLE_CHANCE: f32 = 0.02;
/// The exponent of 16. Where smaller tiles stand matters too little to be a reason.
const NOTABLE_TILE: u8 = 4;
/// A tile is trapped or wedged by neighbours that are at least this many doublings above it.
const TRAP_HEIGHT: u8 = 2;
/// A board with more empty cells than this is not crowded.
const CROWDED: usize = 4;

/// The tests, gravest first.
const TESTS: [fn(&Comparison) -> Option<Reason>; 11] = [
    ends_game,
    leaves_corner,
    risks_game,
    forces_from_corner,
    misses_corner,
    separates_large_tiles,
    misses_merge,
    opens_home_row,
    traps_tile,
    wedges_tile,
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

/// Says so if a move takes the largest tile out of its corner, whatever the other moves do.
pub(super) fn leaving_corner(mode: Mode, board: &Board, dir: Direction) -> Option<Reason> {
    let tile = board.max_exponent();
    let (after, _) = board.shift(mode, dir)?;
    // A tile that merges in its corner has not left it.
    let is_pulled = has_largest_in_corner(board) && largest_in_corners(&after) < tile;
    (tile >= NOTABLE_TILE && is_pulled).then_some(Reason::LeavesCorner { tile })
}

impl Comparison {
    /// Returns a chance after the worse move, if it is notably above that after the better one.
    fn raised(&self, chance: impl Fn(Outcome) -> f32) -> Option<f32> {
        let worse = chance(self.worse);
        let is_raised = worse >= NOTABLE_CHANCE && worse >= chance(self.better) + NOTABLE_CHANCE;
        is_raised.then_some(worse)
    }

    /// Whether a fact holds after the worse move, and not after the better one.
    fn only_worse(&self, holds: impl Fn(&Board) -> bool) -> bool {
        holds(&self.worse.board) && !holds(&self.better.board)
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
    let leaving = |after: Outcome| leaving_corner(moves.mode, &moves.before, after.dir);
    leaving(moves.worse).filter(|_| leaving(moves.better).is_none())
}

fn forces_from_corner(moves: &Comparison) -> Option<Reason> {
    let tile = moves.largest()?;
    if !has_largest_in_corner(&moves.worse.board) || !has_largest_in_corner(&moves.better.board) {
        return None;
    }
    let is_forced = |board: &Board| is_forced_from_corner(moves.mode, board);
    let chance =
        moves.raised(|after| chance_that(moves.mode, &after.board, after.dir, is_forced))?;
    Some(Reason::ForcesFromCorner {
        tile,
        odds: as_odds(chance)?,
    })
}

fn misses_corner(moves: &Comparison) -> Option<Reason> {
    let tile = moves.largest()?;
    let is_missed = moves.only_worse(|board| !has_largest_in_corner(board));
    is_missed.then_some(Reason::MissesCorner { tile })
}

fn separates_large_tiles(moves: &Comparison) -> Option<Reason> {
    let large: Vec<u8> = descending(&moves.worse.board).take(4).collect();
    // Of two equal tiles, a player could not tell which is meant.
    let is_clear =
        |pair: &&[u8]| pair[1] >= NOTABLE_TILE && count(&moves.worse.board, pair[0]) == 1;
    let mut pairs = large.windows(2).filter(is_clear);
    let pair = pairs.find(|pair| moves.only_worse(|it| !are_together(it, pair[0], pair[1])))?;
    Some(Reason::Separates {
        tile: pair[1],
        larger: pair[0],
    })
}

fn misses_merge(moves: &Comparison) -> Option<Reason> {
    let within_two_moves = |after: Outcome| {
        let next = Direction::ALL.map(|dir| merged_tiles(moves.mode, &after.board, dir));
        [
            merged_tiles(moves.mode, &moves.before, after.dir),
            next.concat(),
        ]
        .concat()
    };
    let kept = within_two_moves(moves.worse);
    let missed = within_two_moves(moves.better).into_iter();
    // A player can see only the pairs that are on the board already.
    let is_missed = |tile: &u8| !kept.contains(tile) && count(&moves.before, *tile) >= 2;
    let tile = missed.filter(is_missed).max()?;
    let at_once = merged_tiles(moves.mode, &moves.before, moves.better.dir);
    // A new tile can make a merge too, if it can be of that size.
    (tile > 2 && moves.mode != Mode::Step).then_some(match at_once.contains(&tile) {
        true => Reason::MissesMerge { tile },
        false => Reason::MissesLineUp { tile },
    })
}

fn opens_home_row(moves: &Comparison) -> Option<Reason> {
    let tile = moves.largest()?;
    let rows = [moves.worse, moves.better].map(|after| is_home_row_open(&after.board));
    (rows == [Some(true), Some(false)]).then_some(Reason::OpensHomeRow { tile })
}

fn traps_tile(moves: &Comparison) -> Option<Reason> {
    let worse: Vec<u8> = trapped_tiles(&moves.worse.board).collect();
    let better: Vec<u8> = trapped_tiles(&moves.better.board).collect();
    let tile = *worse.iter().find(|tile| !better.contains(tile))?;
    (worse.len() > better.len()).then_some(Reason::Traps { tile })
}

fn wedges_tile(moves: &Comparison) -> Option<Reason> {
    let (worse, better) = (wedges(&moves.worse.board), wedges(&moves.better.board));
    let wedge = *worse.iter().find(|wedge| !better.contains(wedge))?;
    (worse.len() > better.len()).then_some(wedge)
}

fn crowds_board(moves: &Comparison) -> Option<Reason> {
    let empty = moves.worse.board.empty_cells().count();
    let better = moves.better.board.empty_cells().count();
    (empty <= CROWDED && better > empty + empty / 3).then_some(Reason::Crowds {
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

fn count(board: &Board, exponent: u8) -> usize {
    board
        .exponents()
        .iter()
        .filter(|&&it| it == exponent)
        .count()
}

/// Lists the exponent of each pair of tiles that a move merges.
fn merged_tiles(mode: Mode, board: &Board, dir: Direction) -> Vec<u8> {
    let Some((after, _)) = board.shift(mode, dir) else {
        return Vec::new();
    };
    let cells = board.merged_cells(mode, dir).into_iter();
    cells.map(|cell| after.exponents()[cell] - 1).collect()
}

fn trapped_tiles(board: &Board) -> impl Iterator<Item = u8> {
    let trapped = move |(cell, &tile): (usize, &u8)| {
        let is_walled_in = neighbours(board, cell).all(|next| next >= tile + TRAP_HEIGHT);
        (tile > 0 && is_walled_in).then_some(tile)
    };
    board.exponents().iter().enumerate().filter_map(trapped)
}

fn wedges(board: &Board) -> Vec<Reason> {
    let wedge = |three: &[u8]| {
        let (tile, between) = (three[1], [three[0].max(three[2]), three[0].min(three[2])]);
        let is_wedged = tile > 0 && between[1] >= NOTABLE_TILE.max(tile + TRAP_HEIGHT);
        is_wedged.then_some(Reason::Wedges { tile, between })
    };
    let in_line = |line: Vec<u8>| Vec::from_iter(line.windows(3).filter_map(wedge));
    lines(board).flat_map(in_line).collect()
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
                "128,32,2,16/2,8,32,64/8,16,8,4/0,0,4,2",
                Left,
                Down,
                MissesLineUp { tile: 5 },
            ),
            (
                "32,2,32,128/2,128,256,8/0,16,512,4/0,2,4,2",
                Left,
                Down,
                Separates { tile: 8, larger: 9 },
            ),
            (
                "2,2,2,4/0,16,4,2/2,32,8,4/32,128,512,64",
                Left,
                Right,
                Traps { tile: 1 },
            ),
            (
                "0,512,8,4/0,16,4,2/0,0,0,0/0,0,0,0",
                Down,
                Left,
                MissesCorner { tile: 9 },
            ),
            (
                "512,64,8,0/16,4,0,2/2,0,0,0/0,0,0,0",
                Left,
                Up,
                OpensHomeRow { tile: 9 },
            ),
            (
                "512,256,128,64/32,0,16,8/4,2,0,0/0,0,0,0",
                Up,
                Left,
                Wedges {
                    tile: 1,
                    between: [5, 4],
                },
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
