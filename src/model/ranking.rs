//! Leaderboards: each player's best game, in order, with ranks in O(log n).

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::id::{GameId, IdMap, PlayerId};
use super::name::Name;
use super::record::{GameKind, GameRecord, GameSlot, RankStatus};
use super::time::{Day, Timestamp};
use crate::game::Mode;

/// Small nodes keep the shifting on each insert within a few cache lines.
const NODE_SIZE: usize = 128;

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

    pub fn name(self) -> &'static str {
        match self {
            Category::Solo(mode) | Category::Bots(mode) => mode.name(),
            Category::Daily => "daily",
            Category::Race => "race",
        }
    }

    /// The leaderboard that holds games started on `day`. The daily has one a day, and no other.
    pub fn leaderboard(self, weekly: bool, day: Day) -> LeaderboardId {
        let period = match self {
            Category::Daily => Period::Day(day),
            _ if weekly => Period::Week(day.monday()),
            _ => Period::AllTime,
        };
        LeaderboardId { category: self, period }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Period {
    AllTime,
    Week(Day),
    Day(Day),
}

impl Period {
    pub fn name(self) -> &'static str {
        match self {
            Period::AllTime => "all time",
            Period::Week(_) => "this week",
            Period::Day(_) => "today",
        }
    }

    /// Yesterday's daily is kept, for those whose game midnight has just ended.
    fn is_kept(self, today: Day) -> bool {
        match self {
            Period::AllTime => true,
            Period::Week(monday) => monday >= today.monday(),
            Period::Day(day) => day.0 >= today.0 - 1,
        }
    }
}

/// Which leaderboard.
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

/// Best first; of equal scores, whoever got there first.
type SortKey = (Reverse<u64>, Timestamp, PlayerId);

impl LeaderboardEntry {
    fn sort_key(&self) -> SortKey {
        (Reverse(self.score), self.scored_at, self.player)
    }
}

/// An entry, with what decides the leaderboards that it belongs on.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct RankedScore {
    pub slot: GameSlot,
    pub day: Day,
    pub entry: LeaderboardEntry,
}

impl RankedScore {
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
        ranked.then_some(RankedScore { slot: record.slot(), day: record.started_at.day(), entry })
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
    pub leaderboard: LeaderboardId,
    /// How many players it holds in all.
    pub total: usize,
    pub rows: Vec<LeaderboardRow>,
    pub own: Option<LeaderboardRow>,
}

pub(crate) struct Ranking {
    order: indexset::BTreeSet<SortKey>,
    entries: IdMap<PlayerId, LeaderboardEntry>,
}

impl Ranking {
    fn new() -> Ranking {
        Ranking { order: indexset::BTreeSet::with_maximum_node_size(NODE_SIZE), entries: IdMap::default() }
    }

    /// Keeps the entry if it is its player's best, or news of their best. Says whether it did.
    fn offer(&mut self, entry: LeaderboardEntry) -> bool {
        let Some(best) = self.entries.get_mut(&entry.player) else {
            self.entries.insert(entry.player, entry);
            return self.order.insert(entry.sort_key());
        };
        let kept =
            entry.sort_key() < best.sort_key() || (entry.game == best.game && entry.moves > best.moves);
        if kept {
            if entry.sort_key() != best.sort_key() {
                self.order.remove(&best.sort_key());
                self.order.insert(entry.sort_key());
            }
            *best = entry;
        }
        kept
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn entry(&self, player: PlayerId) -> Option<&LeaderboardEntry> {
        self.entries.get(&player)
    }

    /// How many players have a better game than this.
    pub fn ahead_of(&self, entry: &LeaderboardEntry) -> usize {
        self.order.rank(&entry.sort_key())
    }

    pub fn at(&self, index: usize) -> Option<&LeaderboardEntry> {
        if index >= self.len() {
            return None;
        }
        self.entries.get(&self.order.get_index(index)?.2)
    }
}

/// Every current leaderboard.
#[derive(Default)]
pub(crate) struct Rankings(IdMap<LeaderboardId, Ranking>);

impl Rankings {
    pub fn get(&self, leaderboard: LeaderboardId) -> Option<&Ranking> {
        self.0.get(&leaderboard)
    }

    /// Puts a score wherever it belongs, and says whether any leaderboard changed.
    pub fn offer(&mut self, score: RankedScore, today: Day) -> bool {
        let mut changed = false;
        for weekly in [false, true] {
            let leaderboard = Category::of(score.slot).leaderboard(weekly, score.day);
            if leaderboard.period.is_kept(today) {
                changed |= self.0.entry(leaderboard).or_insert_with(Ranking::new).offer(score.entry);
            }
        }
        changed
    }

    pub fn remove(&mut self, player: PlayerId) {
        for ranking in self.0.values_mut() {
            if let Some(entry) = ranking.entries.remove(&player) {
                ranking.order.remove(&entry.sort_key());
            }
        }
    }

    pub fn shows(&self, player: PlayerId, game: GameId) -> bool {
        self.0.values().any(|ranking| ranking.entry(player).is_some_and(|entry| entry.game == game))
    }

    pub fn drop_past(&mut self, today: Day) {
        self.0.retain(|leaderboard, _| leaderboard.period.is_kept(today));
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn a_ranking_is_each_players_best_sorted_by_score_then_time() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let (mut ranking, mut all) = (Ranking::new(), Vec::new());
        for time in 0..5000 {
            let entry = LeaderboardEntry {
                player: PlayerId(random.random_range(0..700)),
                game: GameId(time),
                score: random.random_range(0..50),
                scored_at: Timestamp(time),
                moves: 1,
                max_exponent: 1,
            };
            ranking.offer(entry);
            all.push(entry);
        }
        // The sort is stable, and `all` is in order of time.
        all.sort_by_key(|entry| Reverse(entry.score));
        let mut seen = std::collections::HashSet::new();
        all.retain(|entry| seen.insert(entry.player));
        for (index, entry) in all.iter().enumerate() {
            assert_eq!((ranking.at(index), ranking.ahead_of(entry)), (Some(entry), index));
        }
        assert_eq!(ranking.at(all.len()), None);
    }
}
