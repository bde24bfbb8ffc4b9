//! Which leaderboards there are, and what stands on them.

pub(crate) mod choice;
pub(crate) mod speed;
pub(crate) mod stats;
pub(crate) mod totals;

use serde::{Deserialize, Serialize};

use super::accounts::Name;
use super::id::{GameId, PlayerId};
use super::play::{GameKind, GameRecord, GameSlot, RankStatus};
use super::races::Rating;
use super::time::{Day, Timestamp};
use crate::game::Mode;

pub(crate) use self::choice::{DEFAULT_ROWS, MAX_ROWS, TableChoice, TableSubject, parse_tile};
pub(crate) use self::speed::{
    FIRST_OPENED_EXPONENT, FIRST_TIMED_EXPONENT, FastestTimes, GameTimer, Split, TileTime,
};
pub(crate) use self::stats::{ModeStats, PlayerStats, RaceRecord};
pub(crate) use self::totals::{PlayerTotals, ScoreCounts, SoloGame};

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
            GameKind::Race(..) => Category::Race,
        }
    }

    /// Returns the leaderboard of all time, or for the daily that of `day`.
    pub fn main(self, day: Day) -> LeaderboardId {
        self.over(Period::AllTime, day)
    }

    /// Returns the leaderboard of the week that holds `day`, or for the daily that of `day`.
    pub fn weekly(self, day: Day) -> LeaderboardId {
        self.over(Period::Week(day.monday()), day)
    }

    /// Returns the leaderboards that a game started on `day` belongs on.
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
    /// Whether memory keeps this period's leaderboards. Yesterday's daily is kept for those whose
    /// game ended at midnight.
    pub fn is_kept(self, today: Day) -> bool {
        match self {
            Period::AllTime => true,
            Period::Week(monday) => monday >= today.monday(),
            Period::Day(day) => day.0 >= today.0 - 1,
        }
    }
}

/// The id of one leaderboard.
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
        (ranked && record.kind.has_leaderboard()).then_some(RankedScore {
            slot: record.slot(),
            day: record.started_at.day(),
            entry,
        })
    }
}

/// An entry as it is shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct LeaderboardRow {
    /// The rank, from 1.
    pub rank: usize,
    pub name: Name,
    pub entry: LeaderboardEntry,
    /// Whether someone is playing that game now.
    pub live: bool,
}

/// Some rows of a leaderboard, for one viewer.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LeaderboardPage {
    pub id: LeaderboardId,
    /// How many players the leaderboard holds in all.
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

    /// Returns the viewer's placing, if they are ranked.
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TableId {
    Scores(LeaderboardId),
    Fastest {
        mode: Mode,
        exponent: u8,
    },
    /// The ratings that are not provisional.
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
    /// The rank, from 1.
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
    /// How many players the table holds in all.
    pub total: usize,
    pub rows: Vec<RankedPlayer>,
    /// The viewer's row, whether or not it is among `rows`.
    pub own: Option<RankedPlayer>,
    /// The spread of the scores, which only a past daily has.
    pub spread: Option<ScoreSpread>,
}

impl RankedPlayer {
    /// Returns the player's game, or `None` on a table of ratings.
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

const BARS: usize = 20;

/// How a player stands with today's daily.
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
    pub fn of(counts: &ScoreCounts) -> ScoreSpread {
        let mut spread = ScoreSpread {
            counts: [0; BARS],
            highest: counts.iter().next().map_or(0, |(score, _)| score),
        };
        for (score, count) in counts.iter() {
            spread.counts[spread.index_of(score)] += count as u64;
        }
        spread
    }

    /// Returns the index of the range that holds a score.
    pub fn index_of(&self, score: u64) -> usize {
        let index = score.saturating_mul(BARS as u64) / self.highest.max(1);
        index.min(BARS as u64 - 1) as usize
    }
}
