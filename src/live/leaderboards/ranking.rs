//! One leaderboard: each player's best game, in order, with ranks in O(log n).

use std::cmp::Reverse;

use crate::model::id::{IdMap, PlayerId};
use crate::model::leaderboard::LeaderboardEntry;
use crate::model::time::Timestamp;

/// Small nodes keep the shifting on each insert within a few cache lines.
const NODE_SIZE: usize = 128;

/// The highest score is first. Of equal scores, the one that was reached first is.
type SortKey = (Reverse<u64>, Timestamp, PlayerId);

fn sort_key(entry: &LeaderboardEntry) -> SortKey {
    (Reverse(entry.score), entry.scored_at, entry.player)
}

/// `order` holds the sort key of each of `entries`, and nothing else.
pub(crate) struct Ranking {
    order: indexset::BTreeSet<SortKey>,
    entries: IdMap<PlayerId, LeaderboardEntry>,
}

impl Ranking {
    pub(super) fn new() -> Ranking {
        Ranking {
            order: indexset::BTreeSet::with_maximum_node_size(NODE_SIZE),
            entries: IdMap::default(),
        }
    }

    /// Keeps the entry if it beats its player's best, or is a later position of that same game.
    /// Says whether the order or a score has changed.
    pub(super) fn offer(&mut self, entry: LeaderboardEntry) -> bool {
        let key = sort_key(&entry);
        let Some(best) = self.entries.get_mut(&entry.player) else {
            self.entries.insert(entry.player, entry);
            self.order.insert(key);
            return true;
        };
        let best_key = sort_key(best);
        let is_later_position = entry.game == best.game && entry.moves > best.moves;
        if key >= best_key && !is_later_position {
            return false;
        }
        *best = entry;
        if key != best_key {
            self.order.remove(&best_key);
            self.order.insert(key);
        }
        key != best_key
    }

    pub(super) fn remove(&mut self, player: PlayerId) {
        if let Some(entry) = self.entries.remove(&player) {
            self.order.remove(&sort_key(&entry));
        }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn entry_of(&self, player: PlayerId) -> Option<&LeaderboardEntry> {
        self.entries.get(&player)
    }

    /// How many players have a better game than this.
    pub fn index_of(&self, entry: &LeaderboardEntry) -> usize {
        self.order.rank(&sort_key(entry))
    }

    pub fn best_first(&self) -> impl Iterator<Item = &LeaderboardEntry> {
        let players = self.order.iter().map(|(_, _, player)| player);
        players.filter_map(|player| self.entries.get(player))
    }

    pub fn at(&self, index: usize) -> Option<&LeaderboardEntry> {
        if index >= self.len() {
            return None;
        }
        let (_, _, player) = self.order.get_index(index)?;
        self.entries.get(player)
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::model::id::GameId;

    #[test]
    fn a_ranking_is_each_players_best_sorted_by_score_then_time() {
        let mut random = rand_chacha::ChaCha8Rng::seed_from_u64(1);
        let mut ranking = Ranking::new();
        let mut all = Vec::new();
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
            assert_eq!(ranking.at(index), Some(entry));
            assert_eq!(ranking.index_of(entry), index);
        }
        assert_eq!(ranking.at(all.len()), None);
    }
}
