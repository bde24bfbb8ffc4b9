//! Puzzles, and how a player has done at them.

use super::Advice;
use crate::game::{Board, Direction, Mode};
use crate::model::id::GameId;
use crate::model::races::{PER_POINT, Rating, Strength, Verdict};

/// A difficulty is worked out from a position, and not from answers, so it is only this sure.
const DIFFICULTY_DEVIATION: i64 = 150;

/// A move of one of the player's own games.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct OwnMove {
    pub game: GameId,
    /// The move's number in its game, from 1.
    pub number: u32,
    pub played: Direction,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PuzzlePosition {
    pub mode: Mode,
    pub board: Board,
    /// The player's own move that the puzzle comes from, or `None` if it is from a simulated game.
    pub origin: Option<OwnMove>,
    /// Whether the player has answered it before, so that another answer does not count.
    pub was_missed: bool,
}

/// A position in which every move but one is a mistake.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Puzzle {
    pub position: PuzzlePosition,
    pub advice: Advice,
    /// How hard the puzzle is, on the scale of ratings.
    pub difficulty: i64,
}

impl Puzzle {
    pub fn is_solved_by(&self, dir: Direction) -> bool {
        self.advice.best().is_some_and(|best| best.dir == dir)
    }
}

/// What a player's first answers to puzzles add up to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PuzzleProgress {
    pub answered: u32,
    pub solved: u32,
    /// How many of the latest answers were all right.
    pub streak: u32,
    pub best_streak: u32,
    /// The rating. Its `races` count the answers that it rests on.
    pub rating: Rating,
}

impl PuzzleProgress {
    /// Whether any answer has been rated.
    pub fn is_rated(self) -> bool {
        self.rating.races > 0
    }

    /// Counts a first answer as one game of Glicko-2 against the puzzle.
    pub fn after_answer(self, puzzle: &Puzzle, dir: Direction) -> PuzzleProgress {
        let is_right = puzzle.is_solved_by(dir);
        let (streak, verdict) = match is_right {
            true => (self.streak.saturating_add(1), Verdict::Won),
            false => (0, Verdict::Lost),
        };
        let rival = Strength {
            value: puzzle.difficulty * PER_POINT,
            deviation: DIFFICULTY_DEVIATION * PER_POINT,
        };
        PuzzleProgress {
            answered: self.answered.saturating_add(1),
            solved: self.solved.saturating_add(is_right.into()),
            streak,
            best_streak: self.best_streak.max(streak),
            rating: self.rating.after(&[(rival, verdict)]),
        }
    }

    /// Combines the progress of two players who are being linked. The rating that rests on more
    /// answers stays.
    pub fn merged_with(self, other: PuzzleProgress) -> PuzzleProgress {
        PuzzleProgress {
            answered: self.answered.saturating_add(other.answered),
            solved: self.solved.saturating_add(other.solved),
            streak: self.streak.max(other.streak),
            best_streak: self.best_streak.max(other.best_streak),
            rating: std::cmp::max_by_key(other.rating, self.rating, |rating| rating.races),
        }
    }
}
