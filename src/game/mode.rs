//! The modes, and what sets each apart.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// A variant of the rules. Each has its own leaderboard.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Mode {
    /// 4×4; one new tile in ten is a 4.
    #[default]
    Classic,
    /// Classic on a 3×3 board.
    #[serde(rename = "3x3")]
    Three,
    /// Classic on a 5×5 board.
    #[serde(rename = "5x5")]
    Five,
    /// Classic on a 6×6 board.
    #[serde(rename = "6x6")]
    Six,
    /// One new tile in three is a 4, and merges score half.
    Retro,
    /// Tiles move one cell, and new tiles grow with the game.
    Step,
}

impl Mode {
    /// Every mode, in the order that menus show them.
    pub const ALL: &'static [Mode] = &[
        Mode::Classic,
        Mode::Three,
        Mode::Five,
        Mode::Six,
        Mode::Retro,
        Mode::Step,
    ];

    /// Returns the name used in commands, JSON and the database.
    pub fn name(self) -> &'static str {
        match self {
            Mode::Classic => "classic",
            Mode::Three => "3x3",
            Mode::Five => "5x5",
            Mode::Six => "6x6",
            Mode::Retro => "retro",
            Mode::Step => "step",
        }
    }

    /// Returns the number of cells along a side of the board.
    pub fn size(self) -> usize {
        match self {
            Mode::Three => 3,
            Mode::Classic | Mode::Retro | Mode::Step => 4,
            Mode::Five => 5,
            Mode::Six => 6,
        }
    }

    /// Returns the first mode that is played on a board of this size.
    pub(crate) fn for_size(size: usize) -> Mode {
        Mode::ALL
            .iter()
            .copied()
            .find(|mode| mode.size() == size)
            .unwrap_or_default()
    }

    /// Returns n, where one new tile in n is a 4.
    pub(crate) fn four_one_in(self) -> u32 {
        if self == Mode::Retro { 3 } else { 10 }
    }

    pub(crate) fn points_for(self, merged: u64) -> u64 {
        if self == Mode::Retro {
            merged / 2
        } else {
            merged
        }
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The text named no [`Mode`].
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the modes are classic, 3x3, 5x5, 6x6, retro and step")]
#[non_exhaustive]
pub struct UnknownMode;

impl FromStr for Mode {
    type Err = UnknownMode;

    fn from_str(text: &str) -> Result<Self, UnknownMode> {
        let named = |mode: &Mode| mode.name().eq_ignore_ascii_case(text);
        Mode::ALL.iter().copied().find(named).ok_or(UnknownMode)
    }
}
