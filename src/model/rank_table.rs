//! Any table of players, whatever it ranks them by, as it stood when it was read.

use super::daily::ScoreSpread;
use super::id::PlayerId;
use super::leaderboard::{LeaderboardEntry, LeaderboardId, LeaderboardRow};
use super::name::Name;
use super::rating::Rating;
use crate::game::Mode;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TableId {
    Scores(LeaderboardId),
    Fastest {
        mode: Mode,
        exponent: u8,
    },
    /// Those that are not provisional.
    Ratings,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Among {
    Everyone,
    /// The viewer, and those whom they follow. Ranks count only these.
    Friends,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TableQuery {
    pub id: TableId,
    pub among: Among,
    /// How many of the best are left out.
    pub skip: usize,
    pub limit: usize,
}

/// What has put a player on a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Achievement {
    Game {
        entry: LeaderboardEntry,
        /// Whether someone is playing that game now.
        live: bool,
        /// On a table of the fastest, the time to its tile.
        ms: Option<u64>,
    },
    Rating(Rating),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RankedPlayer {
    /// From 1.
    pub rank: usize,
    pub player: PlayerId,
    pub name: Name,
    pub achievement: Achievement,
}

impl From<LeaderboardRow> for RankedPlayer {
    fn from(row: LeaderboardRow) -> RankedPlayer {
        RankedPlayer {
            rank: row.rank,
            player: row.entry.player,
            name: row.name,
            achievement: Achievement::Game {
                entry: row.entry,
                live: row.live,
                ms: None,
            },
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct RankTable {
    pub id: TableId,
    /// How many players it holds in all.
    pub total: usize,
    pub rows: Vec<RankedPlayer>,
    /// The viewer's row, whether or not it is among `rows`.
    pub own: Option<RankedPlayer>,
    /// For a past daily.
    pub spread: Option<ScoreSpread>,
}

impl RankedPlayer {
    /// Returns `None` on a table of ratings.
    pub fn entry(&self) -> Option<LeaderboardEntry> {
        match self.achievement {
            Achievement::Game { entry, .. } => Some(entry),
            Achievement::Rating(_) => None,
        }
    }

    pub fn rating(&self) -> Option<Rating> {
        match self.achievement {
            Achievement::Game { .. } => None,
            Achievement::Rating(rating) => Some(rating),
        }
    }

    pub fn is_live(&self) -> bool {
        matches!(self.achievement, Achievement::Game { live: true, .. })
    }
}
