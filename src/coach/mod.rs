//! The coach: hints, reviews, puzzles, the house bots, and finding scripted play.
//!
//! `engine` runs an expectimax `search` over a `learned` network, or over a `formula` where there
//! is none. `grading` turns its estimates into grades, and `reasons` says why a move is bad.
//!
//! The search is handed a board and a mode, never a seed. Its budget is counted in positions, so
//! the same question always gets the same answer.

mod engine;
mod estimate;
mod formula;
mod grading;
pub(crate) mod house;
pub(crate) mod learned;
pub(crate) mod puzzles;
mod reasons;
pub(crate) mod review;
mod risk;
mod rules;
mod search;
pub(crate) mod suspicion;
#[cfg(test)]
mod tests;

pub use engine::Coach;
pub use estimate::Estimate;
pub use search::Budget;
