//! The rules of 2048, as pure values.
//!
//! A game is its mode, its seed and its moves, so these rules are also a
//! storage format: changing one of them means a new [`RULES_VERSION`].
//!
//! ```
//! use ssh2048::game::{Direction, Game, Mode, Seed};
//!
//! let board = "2,2,2,2/0,0,0,0/0,0,0,0/0,0,0,0".parse()?;
//! let mut game = Game::from_board(Mode::Classic, Seed::from([7; 32]), board)?;
//! game.play(Direction::Left);
//! assert_eq!(game.board().rows()[0][..2], [4, 4]);
//! assert_eq!(game.score(), 8);
//! # Ok::<(), ssh2048::game::BoardError>(())
//! ```

mod board;
mod chance;
mod mode;
pub(crate) mod play;
pub(crate) mod playback;
#[cfg(test)]
mod tests;

pub use self::board::{Board, BoardError, Direction, Tile};
pub use self::chance::Seed;
pub use self::mode::{Mode, UnknownMode};
pub use self::play::{Game, Turn};

pub(crate) use self::board::{MAX_EXPONENT, value_of};
pub(crate) use self::chance::{STEP_MAX_EXPONENT, possible_tiles};

/// The version of the rules that new games are played and stored under.
pub const RULES_VERSION: u32 = 1;

/// A game ends at this move, whatever its board holds.
pub const MAX_MOVES: u32 = 1_000_000;
