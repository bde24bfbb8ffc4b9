//! Exact chances, from the rules alone. `after` is a board after the move `dir`, before its new tile.

use crate::game::{Board, Direction, Mode, possible_tiles};

/// Returns the chance that the new tile makes a board of which this holds.
pub(super) fn chance_that(
    mode: Mode,
    after: &Board,
    dir: Direction,
    holds: impl Fn(&Board) -> bool,
) -> f32 {
    mean_over_tiles(mode, after, dir, |next| f32::from(holds(next)))
}

/// Returns the chance that the game is over within this many more moves, if they are the safest
/// there are.
pub(super) fn chance_of_end(mode: Mode, after: &Board, dir: Direction, moves: u8) -> f32 {
    // Each new tile fills one cell, and only a full board can be blocked.
    if after.empty_cells().count() > usize::from(moves) + 1 {
        return 0.0;
    }
    mean_over_tiles(mode, after, dir, |next| chance_from(mode, next, moves))
}

fn chance_from(mode: Mode, board: &Board, moves: u8) -> f32 {
    let mut least = 1.0f32;
    for dir in Direction::ALL {
        let Some((after, _)) = board.shift(mode, dir) else {
            continue;
        };
        let Some(moves_left) = moves.checked_sub(1) else {
            return 0.0;
        };
        least = least.min(chance_of_end(mode, &after, dir, moves_left));
        if least == 0.0 {
            break;
        }
    }
    least
}

fn mean_over_tiles(mode: Mode, after: &Board, dir: Direction, of: impl Fn(&Board) -> f32) -> f32 {
    let mut mean = 0.0;
    possible_tiles(after, mode, dir, |next, probability| {
        mean += probability * of(&next)
    });
    mean
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Tries every move and tile, with none of the shortcuts.
    fn by_definition(mode: Mode, after: &Board, dir: Direction, moves: u8) -> f32 {
        mean_over_tiles(mode, after, dir, |next| {
            if moves == 0 {
                return f32::from(next.is_blocked(mode));
            }
            let chance = |dir| {
                Some(by_definition(
                    mode,
                    &next.shift(mode, dir)?.0,
                    dir,
                    moves - 1,
                ))
            };
            Direction::ALL
                .into_iter()
                .filter_map(chance)
                .fold(1.0, f32::min)
        })
    }

    proptest! {
        #![proptest_config(crate::seeded(128))]

        #[test]
        fn the_shortcuts_change_no_chance(cells in proptest::collection::vec(0..8u8, 9), moves in 0..4u8) {
            let board = Board::try_from(cells).unwrap();
            for dir in Direction::ALL {
                let Some((after, _)) = board.shift(Mode::Three, dir) else { continue };
                let chance = chance_of_end(Mode::Three, &after, dir, moves);
                prop_assert_eq!(chance, by_definition(Mode::Three, &after, dir, moves));
            }
        }
    }
}
