//! A game that goes on to the last move that the rules allow.

use ssh2048::game::{Direction, Game, MAX_MOVES, Mode, Seed};

use crate::scale::rows;

pub const SEED: [u8; 32] = [1; 32];
const GAMES_KEPT: usize = 12;

/// A move, and the place among the kept games of the one that it was made in.
type Step = (Direction, u8);

/// The 6×6 game and its moves as they are stored. With the seed known, it is enough to try every
/// move in a few games, and keep those with the fewest tiles.
pub fn longest_game() -> (Game, Vec<u8>) {
    let mut games = vec![Game::new(Mode::Six, Seed::from(SEED))];
    let mut steps: Vec<Vec<Step>> = Vec::new();
    for _ in 0..rows(MAX_MOVES as usize) {
        let mut next = Vec::new();
        for (place, game) in (0..).zip(&games) {
            for dir in Direction::ALL {
                let mut game = *game;
                if game.play(dir).is_some() {
                    next.push((game, (dir, place)));
                }
            }
        }
        next.sort_by_cached_key(|(game, _)| game.board().tiles().count());
        next.dedup_by_key(|(game, _)| *game.board());
        next.truncate(GAMES_KEPT);
        assert!(!next.is_empty(), "every game ended early");
        games = next.iter().map(|&(game, _)| game).collect();
        steps.push(next.iter().map(|&(_, step)| step).collect());
    }

    let mut place = 0;
    let mut moves = Vec::new();
    for steps in steps.iter().rev() {
        let (dir, earlier_place) = steps[usize::from(place)];
        // 500 ms and the direction, as `docs/storage.md` lays them out.
        moves.push([0xd0 | dir as u8, 0x0f]);
        place = earlier_place;
    }
    moves.reverse();
    (games[0], moves.concat())
}
