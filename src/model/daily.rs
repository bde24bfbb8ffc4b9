//! How a player stands with the daily.

use super::leaderboard::Placing;

const BARS: usize = 20;

/// Today's attempt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DailyState {
    Unplayed,
    Started { score: u64 },
    Played { score: u64, placing: Placing },
}

/// How many of a day's scores lie in each of some equal ranges, from 0 to the highest.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ScoreSpread {
    pub counts: [u64; BARS],
    pub highest: u64,
}

impl ScoreSpread {
    pub fn of(scores: impl Iterator<Item = u64> + Clone) -> ScoreSpread {
        let mut spread = ScoreSpread {
            counts: [0; BARS],
            highest: scores.clone().max().unwrap_or(0),
        };
        for score in scores {
            spread.counts[spread.index_of(score)] += 1;
        }
        spread
    }

    /// The range that holds a score.
    pub fn index_of(&self, score: u64) -> usize {
        let index = score.saturating_mul(BARS as u64) / self.highest.max(1);
        index.min(BARS as u64 - 1) as usize
    }
}
