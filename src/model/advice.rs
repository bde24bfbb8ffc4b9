//! What the coach has to say.

use serde::Serialize;

use crate::game::Direction;

/// How much a move gives up, against what is at stake. They are in order, from nothing.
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
    /// 0 is lost, and 90 is as well as the coach usually stands with such tiles. It is below 100.
    pub value: f32,
    /// The points still to come with the coach's play, this move's included, if they are known.
    pub expected: Option<u32>,
    /// How many fewer those are than after the best move.
    pub loss: Option<u32>,
    /// The share of what is at stake that it gives up, from 0 to 1.
    pub share_lost: f32,
    pub grade: Grade,
    /// Only a move that is worse than good has one, and only if one is certain.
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

    /// `None` if that move is not legal.
    pub fn on(&self, dir: Direction) -> Option<&GradedMove> {
        self.moves.iter().find(|graded| graded.dir == dir)
    }
}
