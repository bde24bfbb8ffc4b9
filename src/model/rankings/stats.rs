//! What a player has achieved. No figure here mixes two modes.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::speed::{FIRST_TIMED_EXPONENT, FastestTimes};
use crate::game::Mode;

use crate::model::coaching::{Accuracy, PuzzleProgress};
use crate::model::races::Rating;

/// What a profile shows.
#[derive(Clone, Debug)]
pub(crate) struct PlayerStats {
    /// The number of days in a row on which the player played the daily.
    pub streak: u32,
    pub rating: Option<Rating>,
    /// The latest ratings in points, oldest first.
    pub rating_history: Vec<i64>,
    pub races: RaceRecord,
    /// The races that the viewer ran too. One is won by finishing ahead of the viewer.
    pub against_viewer: RaceRecord,
    pub puzzles: PuzzleProgress,
    /// The accuracies of the latest reviewed games, oldest first.
    pub accuracies: Vec<Accuracy>,
    /// The modes that the player has moved in, in the order of [`Mode::ALL`].
    pub modes: Vec<ModeStats>,
}

impl PlayerStats {
    /// Lists the accuracies of the latest reviewed games of a mode, oldest first.
    pub fn accuracies_in(&self, mode: Mode) -> Vec<u32> {
        let in_mode = self
            .accuracies
            .iter()
            .filter(|it| it.mode == mode && !it.is_bots);
        in_mode.map(|it| it.percent).collect()
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct RaceRecord {
    pub played: u64,
    pub won: u64,
}

/// A player's figures in one mode. Only `best` and `fastest` count a game that is still in play.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ModeStats {
    pub mode: Mode,
    pub games: u64,
    pub best: u64,
    pub mean: Option<u64>,
    /// For each exponent from that of 128 up, how many games got at least that far.
    pub reached: BTreeMap<u8, u64>,
    pub fastest: FastestTimes,
    /// The mean scores of equal runs of games, oldest first.
    pub progress: Vec<u64>,
}

impl ModeStats {
    /// Lists the timed tiles that any game has reached, smallest first.
    pub fn exponents(&self) -> impl Iterator<Item = u8> + use<> {
        let timed = self.fastest.iter().map(|time| time.exponent);
        let largest = self.reached.keys().copied().chain(timed).max();
        FIRST_TIMED_EXPONENT..=largest.unwrap_or(0)
    }

    pub fn games_reaching(&self, exponent: u8) -> u64 {
        self.reached.get(&exponent).copied().unwrap_or(0)
    }
}
