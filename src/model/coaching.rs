//! What the coach produces: advice on a position, reviews, puzzles, and signs that a game was scripted.

use std::cmp::Reverse;

use serde::Serialize;

use super::id::GameId;
use crate::game::{Board, Direction, Mode};

/// How much a move gives up, relative to what is at stake. The grades go from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Grade {
    Best,
    Good,
    Inaccuracy,
    Mistake,
    Blunder,
}

/// A probability, as `times` in `out_of`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Odds {
    pub times: u8,
    pub out_of: u8,
}

/// A fact about a move that counts against it, and does not hold for the best move. Tiles are
/// given by their exponents.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    /// No move is left, whichever tile comes.
    EndsGame,
    /// This share of the new tiles leaves no move.
    TilesEndGame(Odds),
    /// However well it is played, the game has this chance of ending within so many more moves.
    RisksGame { percent: u8, moves: u8 },
    /// The largest tile leaves its corner.
    LeavesCorner { tile: u8 },
    /// After this share of the new tiles, every move takes the largest tile out of its corner.
    ForcesFromCorner { tile: u8, odds: Odds },
    /// Two such tiles could have merged, and cannot on the next move either.
    MissesMerge { tile: u8 },
    /// The two largest tiles were side by side, and no longer are.
    Separates { tile: u8, largest: u8 },
    /// A small tile comes to have only far larger ones around it.
    Traps { tile: u8 },
    /// Fewer cells are left empty than the `better` that the best move leaves.
    Crowds { empty: u8, better: u8 },
}

/// A legal move, as the coach sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct GradedMove {
    pub dir: Direction,
    /// How good the position is: 0 is lost, 90 is the coach's usual with such tiles, and none
    /// reaches 100.
    pub value: f32,
    /// The points still to come with the coach's play, this move's included, if they are known.
    pub expected: Option<u32>,
    /// How many fewer points are expected than after the best move.
    pub loss: Option<u32>,
    /// The share of what is at stake that the move gives up, from 0 to 1.
    pub share_lost: f32,
    pub grade: Grade,
    /// Why the move is bad. Only a move that is worse than good has a reason, and only if one is
    /// certain.
    pub reason: Option<Reason>,
}

/// The legal moves of a position, best first.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Advice {
    pub moves: Vec<GradedMove>,
}

impl Advice {
    pub fn best(&self) -> Option<&GradedMove> {
        self.moves.first()
    }

    /// Returns the coach's view of one move, or `None` if it is not legal.
    pub fn on(&self, dir: Direction) -> Option<&GradedMove> {
        self.moves.iter().find(|graded| graded.dir == dir)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ReviewedMove {
    pub played: GradedMove,
    /// The best move, which is the one played if none was better.
    pub best: Direction,
}

/// Where a lost game was lost, as an index into [`Review::moves`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TurningPoint {
    /// The costliest mistake since the game last stood well.
    Mistake(usize),
    /// The new tile after this move cost far more than any mistake since then.
    BadLuck(usize),
}

impl TurningPoint {
    pub fn index(self) -> usize {
        let (TurningPoint::Mistake(index) | TurningPoint::BadLuck(index)) = self;
        index
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Review {
    /// How many moves came before the first one reviewed.
    pub skipped: u32,
    pub moves: Vec<ReviewedMove>,
    /// The player's accuracy, from 0 to 100.
    pub accuracy: f32,
    /// This is `None` if the game ended with a move still possible.
    pub turning_point: Option<TurningPoint>,
}

impl Review {
    /// Returns the move number, counted from 1, of the reviewed move at this index.
    pub fn number_of(&self, index: usize) -> u32 {
        self.skipped + index as u32 + 1
    }

    /// Whether every move's loss is known in points.
    pub fn is_in_points(&self) -> bool {
        self.moves.iter().all(|made| made.played.loss.is_some())
    }

    /// Lists the indices of the mistakes and the blunders, costliest first.
    pub fn mistakes(&self) -> Vec<usize> {
        let played = |index: &usize| self.moves[*index].played;
        let is_mistake = |index: &usize| played(index).grade >= Grade::Mistake;
        let mut mistakes: Vec<_> = (0..self.moves.len()).filter(is_mistake).collect();
        mistakes.sort_by(|a, b| played(b).share_lost.total_cmp(&played(a).share_lost));
        if self.is_in_points() {
            mistakes.sort_by_key(|index| Reverse(played(index).loss));
        }
        mistakes
    }
}

/// A missed puzzle comes back after this many others.
pub(crate) const PUZZLES_BEFORE_RETRY: u32 = 3;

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
    /// The player's own move that the puzzle comes from, or `None` if it is from a game of the
    /// coach's.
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

    /// Combines the progress of two players who are being linked.
    pub fn merged_with(self, other: PuzzleProgress) -> PuzzleProgress {
        PuzzleProgress {
            answered: self.answered.saturating_add(other.answered),
            streak: self.streak.max(other.streak),
            best_streak: self.best_streak.max(other.best_streak),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Suspicion {
    /// A run of `moves` moves took only `ms` milliseconds.
    Pace { moves: usize, ms: u64 },
    /// Of `of` changes of direction, `on_beat` came on a steady beat.
    Rhythm {
        on_beat: usize,
        of: usize,
        beat_ms: u32,
    },
    /// Of `of` choices that were checked, `agreed` were the coach's.
    Agreement { agreed: usize, of: usize },
}
