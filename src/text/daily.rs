//! The daily's result, as lines to paste into a chat.

use std::fmt;

use super::format::{count, number};
use crate::game::Game;
use crate::model::leaderboard::Placing;
use crate::model::time::Day;

pub(crate) struct DailyResult<'a> {
    pub day: Day,
    pub game: &'a Game,
    pub placing: Option<Placing>,
    /// In days.
    pub streak: u32,
}

impl fmt::Display for DailyResult<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "ssh2048 daily {}", self.day)?;
        write!(f, "Score {}", number(self.game.score()))?;
        if let Some(Placing { rank, total }) = self.placing {
            write!(f, " · rank {rank} of {total}")?;
        }
        if self.streak > 1 {
            write!(f, " · {} running", count(self.streak.into(), "day"))?;
        }
        writeln!(f)?;
        let board = self.game.board();
        for row in board.exponents().chunks(board.size()) {
            let squares: String = row.iter().copied().map(square).collect();
            writeln!(f, "{squares}")?;
        }
        Ok(())
    }
}

/// Each square stands for several values, so that the grid does not give the board away.
fn square(exponent: u8) -> char {
    match exponent {
        0 => '⬛',
        1..=2 => '⬜',
        3..=4 => '🟦',
        5..=6 => '🟩',
        7..=8 => '🟨',
        9..=10 => '🟧',
        11 => '🟥',
        _ => '🟪',
    }
}
