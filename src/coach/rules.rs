//! What the search needs to know of a game.

use crate::game::Direction;

/// A game as the search sees it. An afterstate is the position after a move and before its new tile.
pub(super) trait Rules {
    type Position: Copy;

    /// The afterstate of a move, and the points that it scores. `None` if it is not legal.
    fn shift(&self, position: Self::Position, dir: Direction) -> Option<(Self::Position, f32)>;
    /// Visits each position that a new tile can make of an afterstate, with its probability.
    fn each_tile(&self, after: Self::Position, each: impl FnMut(Self::Position, f32));
    /// What a line of play is worth that scores these points and stops at this afterstate.
    fn evaluate(&self, after: Self::Position, points: f32) -> f32;
    /// What one is worth that scores these points and then has no legal move.
    fn lost(&self, points: f32) -> f32;
    /// Equal for afterstates that have the same future.
    fn key(&self, after: Self::Position) -> u64;
}
