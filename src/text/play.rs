//! What is said of a game: the daily's state and its result to share, splits, and the summary when
//! its player leaves.

use super::Message;
use super::format::stopwatch;
use super::language::Language;
use super::names::{self, with_placing};
use super::value::{Describe, Text};
use crate::game::{Game, value_of};
use crate::model::play::GameSummary;
use crate::model::rankings::{Category, DailyState, Placing, Split, TileTime};
use crate::model::time::{Day, Timestamp};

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

/// Names the daily's state in one word.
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
    /// The player's streak in days, if it is known.
    pub streak: Option<u32>,
    /// The command by which others play the daily.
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

/// Returns a tile's square. Each stands for several values, so that the grid does not give the
/// board away.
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

fn with_time(message: Message, time: TileTime) -> Text {
    let tile = value_of(time.exponent).to_string();
    message.with("tile", tile).with("clock", stopwatch(time.ms))
}

/// A best time is described as the one to beat.
impl Describe for TileTime {
    fn describe(self) -> Text {
        with_time(Message::SplitToBeat, self)
    }
}

impl Describe for Split {
    fn describe(self) -> Text {
        let Some(best_ms) = self.best_ms else {
            return with_time(Message::SplitFirst, self.time);
        };
        let gap = stopwatch(self.time.ms.abs_diff(best_ms));
        let message = if self.is_best() {
            Message::SplitFaster
        } else {
            Message::SplitSlower
        };
        with_time(message, self.time).with("gap", gap)
    }
}

pub(crate) struct ExitSummary {
    pub text: Text,
    /// Whether the game waits for the player, provided that it is saved.
    pub is_kept: bool,
    /// The command that leads back to the game, if a bare `ssh` does not.
    pub command: Option<String>,
    /// A line with the web page of a game or a race that is over.
    pub link: Option<Text>,
}

impl ExitSummary {
    /// Makes the summary of a game that does not wait for its player.
    pub fn new(text: impl Into<Text>) -> ExitSummary {
        ExitSummary {
            text: text.into(),
            is_kept: false,
            command: None,
            link: None,
        }
    }

    pub fn ranked(game: &GameSummary, placing: Option<Placing>, now: Timestamp) -> ExitSummary {
        let text = match placing {
            Some(placing) => names::with_placing(Message::FarewellScoreAndRank, placing),
            None => Message::FarewellScore.into(),
        };
        let mode = names::category(Category::of(game.slot));
        ExitSummary {
            text: text.with("score", game.game.score()).with("mode", mode),
            is_kept: !game.is_over(now),
            command: None,
            link: None,
        }
    }

    pub fn with_link(self, link: Option<Text>) -> ExitSummary {
        ExitSummary { link, ..self }
    }

    pub fn returning_by(self, command: String) -> ExitSummary {
        let command = Some(command);
        ExitSummary { command, ..self }
    }
}
