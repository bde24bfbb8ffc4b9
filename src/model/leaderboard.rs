//! Which leaderboards there are, and what stands on them.

use serde::{Deserialize, Serialize};

use super::id::{GameId, PlayerId};
use super::name::Name;
use super::record::{GameKind, GameRecord, GameSlot, RankStatus};
use super::time::{Day, Timestamp};
use crate::game::Mode;

/// What a leaderboard ranks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Category {
    Solo(Mode),
    Bots(Mode),
    Daily,
    Race,
}

impl Category {
    pub fn of(slot: GameSlot) -> Category {
        match slot.kind {
            GameKind::Solo => Category::Solo(slot.mode),
            GameKind::Bot => Category::Bots(slot.mode),
            GameKind::Daily(_) => Category::Daily,
            GameKind::Race(_) => Category::Race,
        }
    }

    /// The leaderboard of all time. The daily has none, and gives that of `day`.
    pub fn main(self, day: Day) -> LeaderboardId {
        self.over(Period::AllTime, day)
    }

    /// The leaderboard of the week that holds `day`. The daily has none, and gives that of `day`.
    pub fn weekly(self, day: Day) -> LeaderboardId {
        self.over(Period::Week(day.monday()), day)
    }

    /// The leaderboards that a game started on `day` belongs on.
    pub fn leaderboards(self, day: Day) -> [LeaderboardId; 2] {
        [self.main(day), self.weekly(day)]
    }

    fn over(self, period: Period, day: Day) -> LeaderboardId {
        let period = if self == Category::Daily {
            Period::Day(day)
        } else {
            period
        };
        LeaderboardId {
            category: self,
            period,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Period {
    AllTime,
    Week(Day),
    Day(Day),
}

impl Period {
    /// Yesterday's daily is kept, for those whose game midnight has just ended.
    pub fn is_kept(self, today: Day) -> bool {
        match self {
            Period::AllTime => true,
            Period::Week(monday) => monday >= today.monday(),
            Period::Day(day) => day.0 >= today.0 - 1,
        }
    }
}

/// Names one leaderboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct LeaderboardId {
    pub category: Category,
    pub period: Period,
}

/// A game's line on a leaderboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct LeaderboardEntry {
    pub player: PlayerId,
    pub game: GameId,
    pub score: u64,
    pub scored_at: Timestamp,
    pub moves: u32,
    pub max_exponent: u8,
}

/// An entry, with what decides the leaderboards that it belongs on.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct RankedScore {
    pub slot: GameSlot,
    pub day: Day,
    #[serde(flatten)]
    pub entry: LeaderboardEntry,
}

impl RankedScore {
    pub fn leaderboards(&self) -> [LeaderboardId; 2] {
        Category::of(self.slot).leaderboards(self.day)
    }

    pub fn of(record: &GameRecord) -> Option<RankedScore> {
        let entry = LeaderboardEntry {
            player: record.player,
            game: record.id,
            score: record.game.score(),
            scored_at: record.scored_at,
            moves: record.game.moves(),
            max_exponent: record.game.board().max_exponent(),
        };
        let ranked = record.rank_status == RankStatus::Ranked && entry.moves > 0;
        ranked.then_some(RankedScore {
            slot: record.slot(),
            day: record.started_at.day(),
            entry,
        })
    }
}

/// An entry as it is shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct LeaderboardRow {
    /// From 1.
    pub rank: usize,
    pub name: Name,
    pub entry: LeaderboardEntry,
    /// Whether someone is playing that game now.
    pub live: bool,
}

/// Some rows of a leaderboard, for one viewer.
#[derive(Clone, Debug)]
pub(crate) struct LeaderboardPage {
    pub id: LeaderboardId,
    /// How many players it holds in all.
    pub total: usize,
    pub rows: Vec<LeaderboardRow>,
    /// The viewer's row, whether or not it is among `rows`.
    pub own: Option<LeaderboardRow>,
}

impl LeaderboardPage {
    pub fn empty(id: LeaderboardId) -> LeaderboardPage {
        LeaderboardPage {
            id,
            total: 0,
            rows: Vec::new(),
            own: None,
        }
    }

    /// The viewer's, if they are ranked.
    pub fn placing(&self) -> Option<Placing> {
        Some(Placing {
            rank: self.own.as_ref()?.rank,
            total: self.total,
        })
    }
}

/// A player's rank, from 1, and how many are ranked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Placing {
    pub rank: usize,
    pub total: usize,
}
