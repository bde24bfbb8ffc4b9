//! A player, as others see them and as they like their screen.

use serde::{Deserialize, Serialize};

use super::id::{GameId, PlayerId};
use super::name::Name;
use super::run::{Kind, Run};
use crate::game::Mode;

/// The part of a player that every server keeps in memory.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Profile {
    pub name: Name,
    /// Whether their games in progress are hidden from watchers.
    pub private: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Theme {
    #[default]
    Dark,
    Light,
    ColourBlind,
}

/// How many colours a terminal shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Depth {
    True,
    Indexed,
    Sixteen,
    Mono,
}

/// Choices that are remembered. `None` leaves one to the terminal or the operator.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Preferences {
    pub theme: Theme,
    pub depth: Option<Depth>,
    pub animation: Option<bool>,
    /// The mode that a bare `ssh host` resumes.
    pub mode: Mode,
}

/// What changes without a transaction of its own, and is saved with the next batch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Habits {
    pub preferences: Preferences,
    pub last_game: Option<GameId>,
}

/// Someone who can be watched: a player, or that player's bot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Performer {
    pub player: PlayerId,
    pub bot: bool,
}

/// A player's record over all their own games.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Career {
    pub games: u64,
    pub wins: u64,
    pub best: u64,
    pub fastest_win_ms: Option<u64>,
}

impl Career {
    pub fn add(&mut self, run: &Run) {
        if run.kind != Kind::Bot && run.game.moves() > 0 {
            self.games += 1;
            self.wins += u64::from(run.won_ms.is_some());
            self.best = self.best.max(run.game.score());
            self.fastest_win_ms = self.fastest_win_ms.into_iter().chain(run.won_ms).min();
        }
    }
}
