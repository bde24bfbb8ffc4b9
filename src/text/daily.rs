//! The daily's state in a line, and its result as lines to paste into a chat.

use super::language::Language;
use super::message::Message;
use super::names::with_placing;
use super::value::{Describe, Text};
use crate::game::Game;
use crate::model::daily::DailyState;
use crate::model::leaderboard::Placing;
use crate::model::time::Day;

impl Describe for DailyState {
    fn describe(self) -> Text {
        match self {
            DailyState::Unplayed => Message::DailyLineUnplayed.into(),
            DailyState::Started { score } => Message::DailyLineStarted.with("score", score),
            DailyState::Played { score, placing } => {
                with_placing(Message::DailyLinePlayed, placing).with("score", score)
            }
        }
    }
}

/// The state in one word.
pub(crate) fn word_for(state: DailyState) -> Message {
    match state {
        DailyState::Unplayed => Message::DailyNotPlayed,
        DailyState::Started { .. } => Message::DailyStarted,
        DailyState::Played { .. } => Message::DailyPlayed,
    }
}

pub(crate) struct DailyResult<'a> {
    pub day: Day,
    pub game: &'a Game,
    pub placing: Option<Placing>,
    /// In days, if it is known.
    pub streak: Option<u32>,
    /// What others type to play it.
    pub command: String,
    /// The game's page, which is sealed until the day ends.
    pub link: Option<String>,
}

impl DailyResult<'_> {
    pub fn translate(self, language: Language) -> String {
        let board = self.game.board();
        let score = match self.placing {
            Some(placing) => with_placing(Message::ShareScoreAndRank, placing),
            None => Message::ShareScore.into(),
        };
        let tile = match self.streak {
            Some(streak) => Message::ShareTileAndStreak.with("streak", streak),
            None => Message::ShareTile.into(),
        };
        let mut lines = vec![
            Message::ShareTitle.with("day", self.day.to_string()),
            score.with("score", self.game.score()),
            tile.with("tile", board.max_tile().to_string()),
        ];
        for row in board.exponents().chunks(board.size()) {
            let squares: String = row.iter().copied().map(square).collect();
            lines.push(squares.into());
        }
        lines.push(self.command.into());
        lines.extend(self.link.map(Text::from));
        let lines = lines.into_iter().map(|line| line.translate(language));
        lines.collect::<Vec<_>>().join("\n")
    }
}

/// Each square stands for several values, so that the grid does not give the board away.
fn square(exponent: u8) -> char {
    match exponent {
        0 => '⬛',
        1..=2 => '⬜',
        3..=4 => '🟧',
        5..=6 => '🟥',
        7..=10 => '🟨',
        11 => '🟪',
        _ => '🟦',
    }
}
