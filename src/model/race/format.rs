//! What is played in a race, and for how long.

use crate::game::{Game, Mode, Seed};
use crate::model::time::{MINUTE, Millis};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct RaceFormat {
    pub mode: Mode,
    pub length: Millis,
}

impl RaceFormat {
    /// The format of every race.
    pub const STANDARD: RaceFormat = RaceFormat {
        mode: Mode::Classic,
        length: 3 * MINUTE,
    };

    /// The position that every runner starts from.
    pub fn start(self, seed: Seed) -> Game {
        Game::new(self.mode, seed)
    }

    pub fn minutes(self) -> u64 {
        (self.length / MINUTE) as u64
    }
}
