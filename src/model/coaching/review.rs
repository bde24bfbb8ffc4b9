//! A game as the coach goes over it, and what the coach finds.

use std::cmp::Reverse;

use super::{Grade, GradedMove, Skill};
use crate::game::playback::Playback;
use crate::game::{Board, Direction, Mode, Tile};
use crate::model::id::GameId;

/// Of a longer game, only this many last moves are reviewed. A 65536 tile takes 30,000.
pub(crate) const MAX_REVIEWED_MOVES: u32 = 50_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PlayedMove {
    /// The board that the move was made on.
    pub board: Board,
    /// The score before the move.
    pub score: u64,
    pub dir: Direction,
    /// The time since the move before, if that is known.
    pub after_ms: Option<u32>,
}

/// A game as its boards. It needs no seed, so it can come from another site.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PlayedGame {
    pub mode: Mode,
    /// How many moves came before the first of `moves`.
    pub skipped: u32,
    pub moves: Vec<PlayedMove>,
    pub last_board: Board,
    pub score: u64,
}

impl PlayedGame {
    /// Takes the last `most` moves of a game of `length` moves.
    pub fn last_moves(mut playback: Playback, length: u32, most: u32) -> PlayedGame {
        let skipped = length.saturating_sub(most);
        playback.seek(skipped);
        let mut moves = Vec::with_capacity((length - skipped) as usize);
        while let (score, Some(made)) = (playback.game().score(), playback.peek())
            && let Some(turn) = playback.advance()
        {
            moves.push(PlayedMove {
                board: turn.before,
                score,
                dir: turn.dir,
                after_ms: Some(made.after_ms),
            });
        }
        let game = playback.game();
        PlayedGame {
            mode: game.mode(),
            skipped,
            moves,
            last_board: *game.board(),
            score: game.score(),
        }
    }

    /// Returns the number, counted from 1, of the move at this index.
    pub fn number_of(&self, index: usize) -> u32 {
        self.skipped + index as u32 + 1
    }

    /// Returns the board after the move at this index and its new tile.
    pub fn board_after(&self, index: usize) -> &Board {
        let next = self.moves.get(index + 1);
        next.map_or(&self.last_board, |next| &next.board)
    }

    /// Returns the index of the first move that was made with the game's largest tile on the board.
    pub fn last_stretch(&self) -> usize {
        let largest = self.last_board.max_exponent();
        (self.moves).partition_point(|made| made.board.max_exponent() < largest)
    }

    pub fn is_lost(&self) -> bool {
        self.last_board.is_blocked(self.mode)
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ReviewedMove {
    pub played: GradedMove,
    /// The best move, which is the one played if none was better.
    pub best: Direction,
    /// How well the game stood before the move, from 0 to 1. Where the move has a chance, this is
    /// the chance after the best move.
    pub outlook: f32,
}

impl ReviewedMove {
    /// Returns the chances after the best move and after this one, if they are known.
    pub fn chances(&self) -> Option<[f32; 2]> {
        Some([self.outlook, self.played.chance?])
    }
}

/// What an unlucky new tile did.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Luck {
    /// It left no move.
    EndedGame,
    /// It left only moves that take the largest tile, of this exponent, out of its corner.
    ForcedFromCorner(u8),
    /// It took a corner beside the largest tile, of this exponent.
    TookCorner(u8),
    /// It came where it was in the way.
    InTheWay,
}

/// A move, or the tile after it, that cost much.
#[derive(Clone, Debug)]
pub(crate) struct Moment {
    /// The index of the move.
    pub index: usize,
    /// Whether this is where a lost game was lost.
    pub is_turning_point: bool,
    /// The chances of the next tile before and after, if they are known.
    pub chances: Option<[f32; 2]>,
    /// The tile that did the harm, if it was not the move.
    pub luck: Option<(Tile, Luck)>,
    /// The best move and the coach's next few, each with the board that it makes before its new tile.
    /// It is empty if the move that was played was a good one.
    pub line: Vec<(Direction, Board)>,
}

/// A way of playing that shows over a whole game. Shares of its moves are in percent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Habit {
    /// The largest tile was out of the corners for this share.
    OutOfCorner { percent: u8 },
    /// The largest tile left its corner with this move, and never came back.
    LostCorner { number: u32 },
    /// The home row had an empty cell for this share.
    OpenHomeRow { percent: u8 },
    /// The two largest tiles did not touch for this share.
    Apart { percent: u8 },
    /// These shares of the moves made in under `ms`, and of the others, were mistakes.
    Haste { ms: u32, quick: u8, slow: u8 },
    /// The game has no bad habit, and its largest tile was in a corner for this share.
    Tidy { percent: u8 },
}

impl Habit {
    /// Returns the name used in JSON.
    pub fn kind(self) -> &'static str {
        match self {
            Habit::OutOfCorner { .. } | Habit::LostCorner { .. } => "corner",
            Habit::OpenHomeRow { .. } => "home_row",
            Habit::Apart { .. } => "apart",
            Habit::Haste { .. } => "haste",
            Habit::Tidy { .. } => "tidy",
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Review {
    pub game: PlayedGame,
    /// The coach's view of each of the game's moves.
    pub moves: Vec<ReviewedMove>,
    /// The player's accuracy, from 0 for random keys to 100 for the coach's own moves.
    pub accuracy: f32,
    /// The skill that the chances are for.
    pub skill: Skill,
    /// At most three moments, in the order of play.
    pub moments: Vec<Moment>,
    /// At most two habits, the graver first.
    pub habits: Vec<Habit>,
}

impl Review {
    /// Returns the turning point. Only a lost game has one.
    pub fn turning_point(&self) -> Option<&Moment> {
        self.moments.iter().find(|moment| moment.is_turning_point)
    }

    /// Returns the tile that the player was to make next, at the move with this index.
    pub fn goal_at(&self, index: usize) -> u64 {
        2 * self.game.moves[index].board.max_tile()
    }

    /// Lists the indices of the mistakes and the blunders, costliest first. They go by points if all
    /// have those.
    pub fn mistakes(&self) -> Vec<usize> {
        let played = |index: &usize| self.moves[*index].played;
        let is_mistake = |index: &usize| played(index).grade >= Grade::Mistake;
        let mut mistakes: Vec<_> = (0..self.moves.len()).filter(is_mistake).collect();
        mistakes.sort_by(|a, b| played(b).share_lost.total_cmp(&played(a).share_lost));
        if mistakes.iter().all(|index| played(index).loss.is_some()) {
            mistakes.sort_by_key(|index| Reverse(played(index).loss));
        }
        mistakes
    }

    /// Counts the moves of a grade.
    pub fn count(&self, grade: Grade) -> usize {
        let moves = self.moves.iter();
        moves.filter(|made| made.played.grade == grade).count()
    }
}

/// The accuracy that is kept with a reviewed game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Accuracy {
    pub game: GameId,
    pub mode: Mode,
    /// Whether a bot played the game. A player's trend leaves those out.
    pub is_bots: bool,
    /// The accuracy, as a whole number from 0 to 100.
    pub percent: u32,
}
