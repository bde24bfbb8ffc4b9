//! Evaluation by n-tuple networks, which `examples/train` has trained.
//!
//! There are two kinds. The `engine` finds the strongest move, and recovers from nearly any board.
//! So its values say little about a person's game, and `chances` says how that stands.

mod chances;
mod engine;
mod network;
mod packed;
mod person;
mod shape;
mod survival;
#[cfg(test)]
mod tests;

pub use self::chances::{Goals, logistic};
pub use self::engine::{CalibrationRow, calibration_index};
pub use self::network::Network;
pub use self::packed::{PackedBoard, PackedRules};
pub use self::person::Person;
pub use self::shape::{Selection, Shape};
pub use self::survival::{DISCOUNT, Survival};

pub(super) use self::chances::Chances;
pub(super) use self::engine::Engine;
