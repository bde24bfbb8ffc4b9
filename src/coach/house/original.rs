//! The house bot of release 0.1.0. Its moves were not stored, so this must never change.

use crate::game::play::{Move, Moves};
use crate::game::{Direction, Game};
use crate::model::races::RaceFormat;

const QUICKEST_MS: u32 = 350;
const SPREAD_MS: u32 = 500;

/// Plays the bot's whole run, which depends on the start alone.
pub(super) fn run(mut game: Game) -> Moves {
    let mut moves = Moves::default();
    let mut clock = 0;
    while let Some(dir) = choose(&game) {
        let after_ms = QUICKEST_MS + (game.moves() + 1).wrapping_mul(2_654_435_761) % SPREAD_MS;
        clock += i64::from(after_ms);
        if clock >= RaceFormat::STANDARD.length() || game.play(dir).is_none() {
            break;
        }
        moves.push(Move { dir, after_ms });
    }
    moves
}

/// Chooses left or down, whichever scores more, and another direction only when it must.
fn choose(game: &Game) -> Option<Direction> {
    let best_of = |dirs: &[Direction]| {
        let scored = dirs
            .iter()
            .filter_map(|&dir| Some((game.board().shift(game.mode(), dir)?.1, dir)));
        scored.max_by_key(|&(points, _)| points).map(|(_, dir)| dir)
    };
    best_of(&[Direction::Left, Direction::Down])
        .or_else(|| best_of(&[Direction::Right]))
        .or_else(|| best_of(&[Direction::Up]))
}
