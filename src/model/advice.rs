//! What the coach has to say.

use crate::game::{Direction, Game};

/// A move, and how the position stands after it: 0 is lost, and 100 is as good as its tiles allow.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct RatedMove {
    pub dir: Direction,
    pub value: f32,
}

/// The legal moves of a position, best first.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Advice {
    pub moves: Vec<RatedMove>,
}

impl Advice {
    pub fn best(&self) -> Option<RatedMove> {
        self.moves.first().copied()
    }
}

/// A move that the coach would not have made.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Mistake {
    /// The game just before the move.
    pub position: Game,
    pub played: RatedMove,
    pub better: RatedMove,
}

impl Mistake {
    pub fn cost(&self) -> f32 {
        self.better.value - self.played.value
    }
}

/// The coach's notes on a game.
#[derive(Clone, Debug, Default)]
pub(crate) struct Review {
    /// How many moves came before the first one reviewed.
    pub skipped: u32,
    /// How the position stood after each move reviewed.
    pub values: Vec<u8>,
    /// How many of those moves were the coach's own choice.
    pub agreed: u32,
    /// The costliest moves, worst first.
    pub mistakes: Vec<Mistake>,
}

impl Review {
    /// The share of the reviewed moves that were the coach's own choice.
    pub fn percent_agreed(&self) -> u32 {
        100 * self.agreed / (self.values.len() as u32).max(1)
    }
}
