//! A player, as others see them and as they like their screen.

use serde::{Deserialize, Serialize};

use super::id::{GameId, PlayerId};
use super::name::Name;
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
pub(crate) enum ThemeName {
    #[default]
    Dark,
    Light,
    ColourBlind,
}

/// Whether a player may change their name. An admin can lock it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NameLock {
    Unlocked,
    Locked,
}

/// How many colours a terminal shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum ColourDepth {
    True,
    Indexed,
    Sixteen,
    Mono,
}

/// Which letters move tiles, besides `wasd` and `hjkl`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum KeyLayout {
    #[default]
    Qwerty,
    /// `z` moves up, and `q` moves left and does not quit.
    Azerty,
}

/// Choices that are remembered. `None` leaves one to the terminal or the operator.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Preferences {
    pub theme: ThemeName,
    pub depth: Option<ColourDepth>,
    pub animation: Option<bool>,
    /// The mode that a bare `ssh host` resumes.
    pub mode: Mode,
    pub keys: KeyLayout,
}

#[derive(Clone, Copy)]
pub(crate) enum PreferenceChange {
    Theme(ThemeName),
    Depth(Option<ColourDepth>),
    Animation(bool),
    Keys(KeyLayout),
}

impl Preferences {
    pub fn apply(&mut self, change: PreferenceChange) {
        match change {
            PreferenceChange::Theme(theme) => self.theme = theme,
            PreferenceChange::Depth(depth) => self.depth = depth,
            PreferenceChange::Animation(is_on) => self.animation = Some(is_on),
            PreferenceChange::Keys(layout) => self.keys = layout,
        }
    }
}

/// What changes without a transaction of its own, and is saved with the next batch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct PlayerSettings {
    pub preferences: Preferences,
    pub last_game: Option<GameId>,
}

/// Someone who can be watched: a player, or that player's bot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct WatchTarget {
    pub player: PlayerId,
    pub bot: bool,
}
