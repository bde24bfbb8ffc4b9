//! Expectimax search, for hints and reviews, and the house bot.
//!
//! The search is handed a board and a mode, never a seed. Its budget is counted
//! in positions, so the same question always gets the same answer.

pub(crate) mod house;
mod judge;
mod packed;
pub(crate) mod review;
mod search;
#[cfg(test)]
mod tests;

pub use judge::Weights;
pub use search::{Budget, Coach};
