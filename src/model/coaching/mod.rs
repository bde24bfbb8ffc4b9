//! What the coach produces: advice on a position, reviews, puzzles, and signs that a game was scripted.

mod puzzles;
mod review;
pub(crate) mod verse;

use serde::Serialize;

use crate::game::Direction;

pub(crate) use self::puzzles::{OwnMove, Puzzle, PuzzlePosition, PuzzleProgress};
pub(crate) use self::review::{
    Accuracy, Habit, Luck, MAX_REVIEWED_MOVES, Moment, PlayedGame, PlayedMove, Review, ReviewedMove,
};

/// How strong a player is, from 0 for random keys up to [`Skill::HIGHEST`]. Each whole number stands
/// for one of the simulated people whose chances the coach has learned.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) struct Skill(pub f32);

impl Skill {
    /// The skill of a player who often makes 1024 in classic, and sometimes 2048.
    pub const USUAL: Skill = Skill(3.0);
    pub const HIGHEST: Skill = Skill(6.0);
}

/// How much a move gives up. The grades go from best to worst.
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
    /// The largest tile could have gone to a corner.
    MissesCorner { tile: u8 },
    /// The better move merges two such tiles, and this one cannot, even on the next move.
    MissesMerge { tile: u8 },
    /// The better move lines up two such tiles for the next, and this one does not.
    MissesLineUp { tile: u8 },
    /// A large tile does not touch the next larger one.
    Separates { tile: u8, larger: u8 },
    /// The home row of the largest tile has an empty cell.
    OpensHomeRow { tile: u8 },
    /// A small tile lies between two large ones.
    Wedges { tile: u8, between: [u8; 2] },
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
    /// The player's chance of making the next tile after this move, if that is known.
    pub chance: Option<f32>,
    /// What the move gives up, from 0 to 1: the fall in that chance, or the share of the coach's own
    /// prospects if that is more.
    pub share_lost: f32,
    pub grade: Grade,
    /// What is wrong with the move, if the rules can show that.
    pub reason: Option<Reason>,
}

/// The legal moves of a position, best first.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Advice {
    /// The next tile to make, which is twice the largest.
    pub goal: u64,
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
