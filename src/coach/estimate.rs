//! What a search makes of one move.

use crate::game::Direction;

/// A legal move, and how the game stands after it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    /// The move.
    pub dir: Direction,
    /// The search's own figure, before any calibration.
    pub searched: f32,
    /// 0 is lost, and 1 is as well as the coach usually stands with such tiles.
    pub strength: f32,
    /// The points still to come with the coach's play, this move's included, if they are known.
    pub expected: Option<f32>,
}
