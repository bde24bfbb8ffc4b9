//! Puzzles, and a player's progress in them.

use super::advice::Advice;
use super::id::GameId;
use crate::game::{Board, Direction, Mode};

/// A missed puzzle comes back after this many others.
pub(crate) const PUZZLES_BEFORE_RETRY: u32 = 3;

/// A move of one of the player's own games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct OwnMove {
    pub game: GameId,
    /// From 1.
    pub number: u32,
    pub played: Direction,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PuzzlePosition {
    pub mode: Mode,
    pub board: Board,
    /// `None` for a position from a game of the coach's.
    pub origin: Option<OwnMove>,
    pub was_missed: bool,
}

/// A position in which every move but one is a mistake.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Puzzle {
    pub position: PuzzlePosition,
    pub advice: Advice,
}

impl Puzzle {
    pub fn is_solved_by(&self, dir: Direction) -> bool {
        self.advice.best().is_some_and(|best| best.dir == dir)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PuzzleProgress {
    pub answered: u32,
    /// How many of the latest answers were all right.
    pub streak: u32,
    pub best_streak: u32,
}

impl PuzzleProgress {
    pub fn after_answer(self, is_right: bool) -> PuzzleProgress {
        let streak = if is_right {
            self.streak.saturating_add(1)
        } else {
            0
        };
        PuzzleProgress {
            answered: self.answered.saturating_add(1),
            streak,
            best_streak: self.best_streak.max(streak),
        }
    }

    /// For two players who become one.
    pub fn merged_with(self, other: PuzzleProgress) -> PuzzleProgress {
        PuzzleProgress {
            answered: self.answered.saturating_add(other.answered),
            streak: self.streak.max(other.streak),
            best_streak: self.best_streak.max(other.best_streak),
        }
    }
}
