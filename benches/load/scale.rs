//! How large and how long the parts are.
//!
//! `cargo bench` measures. `cargo test --bench load` runs every part once at a tiny size, which shows that it
//! still works, and its figures mean nothing.

use std::time::Duration;

const TRIAL_CROWD: usize = 8;

pub fn is_trial() -> bool {
    !std::env::args().any(|word| word == "--bench")
}

/// Returns how many clients or repeats to use.
pub fn crowd(count: usize) -> usize {
    if is_trial() {
        count.min(TRIAL_CROWD)
    } else {
        count
    }
}

/// Returns how many rows or moves to store.
pub fn rows(count: usize) -> usize {
    if is_trial() {
        count.div_ceil(500)
    } else {
        count
    }
}

/// Returns how long to go on, or to rest.
pub fn seconds(count: u64) -> Duration {
    Duration::from_secs(count) / if is_trial() { 20 } else { 1 }
}

/// CPU figures wander from run to run, so runs alternate and their medians are reported.
pub fn rounds() -> usize {
    let usual = if is_trial() { 1 } else { 5 };
    std::env::var("ROUNDS").map_or(usual, |rounds| rounds.parse().expect("ROUNDS is a number"))
}
