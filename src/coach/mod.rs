//! Expectimax search, for hints and reviews, and the house bots.
//!
//! The search is handed a board and a mode, never a seed. Its budget is counted
//! in positions, so the same question always gets the same answer.

mod evaluator;
pub(crate) mod house;
mod packed;
pub(crate) mod review;
mod rules;
mod search;
#[cfg(test)]
mod tests;

pub use evaluator::Weights;
pub use search::{Budget, Coach};
