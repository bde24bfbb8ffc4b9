//! Leaderboards: each player's best game, in order, with ranks in O(log n).

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::id::{GameId, IdMap, PlayerId};
use super::name::Name;
use super::run::{Kind, Run, Slot, Standing};
use super::time::{Day, Timestamp};
use crate::game::Mode;

/// Small nodes keep the shifting on each insert within a few cache lines.
const NODE_SIZE: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Contest {
    Solo(Mode),
    Bots(Mode),
    Daily,
    Race,
}

impl Contest {
    pub fn of(slot: Slot) -> Contest {
        match slot.kind {
            Kind::Solo => Contest::Solo(slot.mode),
            Kind::Bot => Contest::Bots(slot.mode),
            Kind::Daily(_) => Contest::Daily,
            Kind::Race(_) => Contest::Race,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Contest::Solo(mode) | Contest::Bots(mode) => mode.name(),
            Contest::Daily => "daily",
            Contest::Race => "race",
        }
    }

    /// The leaderboard that holds games started on `day`. The daily has one a day, and no other.
    pub fn ladder(self, weekly: bool, day: Day) -> Ladder {
        let period = match self {
            Contest::Daily => Period::Day(day),
            _ if weekly => Period::Week(day.monday()),
            _ => Period::AllTime,
        };
        Ladder { contest: self, period }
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
pub(crate) struct Ladder {
    pub contest: Contest,
    pub period: Period,
}

/// A game's line on a leaderboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub player: PlayerId,
    pub game: GameId,
    pub score: u64,
    pub scored_at: Timestamp,
    pub moves: u32,
    pub max_exponent: u8,
}

/// Best first; of equal scores, whoever got there first.
type Place = (Reverse<u64>, Timestamp, PlayerId);

impl Entry {
    fn place(&self) -> Place {
        (Reverse(self.score), self.scored_at, self.player)
    }
}

/// An entry, with what decides the leaderboards that it belongs on.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Score {
    pub slot: Slot,
    pub day: Day,
    pub entry: Entry,
}

impl Score {
    pub fn of(run: &Run) -> Option<Score> {
        let entry = Entry {
            player: run.player,
            game: run.id,
            score: run.game.score(),
            scored_at: run.scored_at,
            moves: run.game.moves(),
            max_exponent: run.game.board().max_exponent(),
        };
        let ranked = run.standing == Standing::Ranked && entry.moves > 0;
        ranked.then_some(Score { slot: run.slot(), day: run.started_at.day(), entry })
    }
}

/// An entry as it is shown.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Row {
    /// From 1.
    pub rank: usize,
    pub name: Name,
    pub entry: Entry,
    /// Whether someone is playing that game now.
    pub live: bool,
}

/// Some rows of a leaderboard, for one viewer.
#[derive(Clone, Debug)]
pub(crate) struct Excerpt {
    pub ladder: Ladder,
    /// How many players it holds in all.
    pub total: usize,
    pub rows: Vec<Row>,
    pub own: Option<Row>,
}

pub(crate) struct Ranking {
    order: indexset::BTreeSet<Place>,
    entries: IdMap<PlayerId, Entry>,
}

impl Ranking {
    fn new() -> Ranking {
        Ranking { order: indexset::BTreeSet::with_maximum_node_size(NODE_SIZE), entries: IdMap::default() }
    }

    /// Keeps the entry if it is its player's best, or news of their best. Says whether it did.
    fn offer(&mut self, entry: Entry) -> bool {
        let Some(best) = self.entries.get_mut(&entry.player) else {
            self.entries.insert(entry.player, entry);
            return self.order.insert(entry.place());
        };
        let kept = entry.place() < best.place() || (entry.game == best.game && entry.moves > best.moves);
        if kept {
            if entry.place() != best.place() {
                self.order.remove(&best.place());
                self.order.insert(entry.place());
            }
            *best = entry;
        }
        kept
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn entry(&self, player: PlayerId) -> Option<&Entry> {
        self.entries.get(&player)
    }

    /// How many players have a better game than this.
    pub fn ahead_of(&self, entry: &Entry) -> usize {
        self.order.rank(&entry.place())
    }

    pub fn at(&self, index: usize) -> Option<&Entry> {
        if index >= self.len() {
            return None;
        }
        self.entries.get(&self.order.get_index(index)?.2)
    }
}

/// Every current leaderboard.
#[derive(Default)]
pub(crate) struct Rankings(IdMap<Ladder, Ranking>);

impl Rankings {
    pub fn get(&self, ladder: Ladder) -> Option<&Ranking> {
        self.0.get(&ladder)
    }

    /// Puts a score wherever it belongs, and says whether any leaderboard changed.
    pub fn offer(&mut self, score: Score, today: Day) -> bool {
        let mut changed = false;
        for weekly in [false, true] {
            let ladder = Contest::of(score.slot).ladder(weekly, score.day);
            if ladder.period.is_kept(today) {
                changed |= self.0.entry(ladder).or_insert_with(Ranking::new).offer(score.entry);
            }
        }
        changed
    }

    pub fn remove(&mut self, player: PlayerId) {
        for ranking in self.0.values_mut() {
            if let Some(entry) = ranking.entries.remove(&player) {
                ranking.order.remove(&entry.place());
            }
        }
    }

    pub fn shows(&self, player: PlayerId, game: GameId) -> bool {
        self.0.values().any(|ranking| ranking.entry(player).is_some_and(|entry| entry.game == game))
    }

    pub fn drop_past(&mut self, today: Day) {
        self.0.retain(|ladder, _| ladder.period.is_kept(today));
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
            let entry = Entry {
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
