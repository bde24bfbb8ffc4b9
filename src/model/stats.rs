//! What a player has achieved.

use super::record::{GameKind, GameRecord};

/// A player's record over all their own games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PlayerStats {
    pub games: u64,
    pub wins: u64,
    pub best: u64,
    pub fastest_win_ms: Option<u64>,
}

impl PlayerStats {
    pub fn add(&mut self, record: &GameRecord) {
        if record.kind != GameKind::Bot && record.game.moves() > 0 {
            self.games += 1;
            self.wins += u64::from(record.won_ms.is_some());
            self.best = self.best.max(record.game.score());
            self.fastest_win_ms = self.fastest_win_ms.into_iter().chain(record.won_ms).min();
        }
    }
}
