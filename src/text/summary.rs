//! What is said of a game when its player leaves.

use super::message::Message;
use super::names;
use super::value::Text;
use crate::model::leaderboard::{Category, Placing};
use crate::model::record::GameSummary;
use crate::model::time::Timestamp;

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
    /// For a game that does not wait.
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
