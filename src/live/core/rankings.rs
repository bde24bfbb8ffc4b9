//! Every current leaderboard. They are not stored: each start builds them from the games.

use std::cmp::Reverse;
use std::sync::Arc;

use super::topics::{Shown, SubscriptionId};
use super::{Core, State};
use crate::model::id::{GameId, IdMap, IdSet, PlayerId};
use crate::model::rankings::{
    LeaderboardEntry, LeaderboardId, LeaderboardPage, LeaderboardRow, RankedScore,
};
use crate::model::time::{Day, Timestamp};

/// The rankings of all time, of this week, and of today's and yesterday's daily.
///
/// A ranking holds only each player's best game. When that game goes, memory cannot know the next
/// best, so the player is marked as outdated until their scores have been read again.
#[derive(Default)]
pub(crate) struct Leaderboards {
    rankings: IdMap<LeaderboardId, Ranking>,
    outdated: IdSet<PlayerId>,
    /// Games that an admin has removed. A message that was already on its way may still name one.
    removed: IdSet<GameId>,
}

impl Leaderboards {
    pub fn of(scores: Vec<RankedScore>, today: Day) -> Leaderboards {
        let mut entries = IdMap::<LeaderboardId, Vec<LeaderboardEntry>>::default();
        for score in scores {
            for id in score
                .leaderboards()
                .into_iter()
                .filter(|id| id.period.is_kept(today))
            {
                entries.entry(id).or_default().push(score.entry);
            }
        }
        Leaderboards {
            rankings: entries
                .into_iter()
                .map(|(id, all)| (id, Ranking::of(all)))
                .collect(),
            ..Leaderboards::default()
        }
    }

    /// Whether a page would look the same if it were read again.
    pub(super) fn still_has(
        &self,
        page: &LeaderboardPage,
        is_live: impl Fn(&LeaderboardEntry) -> bool,
    ) -> bool {
        let Some(ranking) = self.get(page.id) else {
            return page.total == 0;
        };
        let looks_like = |row: &LeaderboardRow, now: &LeaderboardEntry| {
            (row.entry.game, row.entry.score, row.live) == (now.game, now.score, is_live(now))
        };
        let is_in_place = |row: &LeaderboardRow| {
            ranking
                .at(row.rank - 1)
                .is_some_and(|now| looks_like(row, now))
        };
        ranking.len() == page.total && page.rows.iter().chain(&page.own).all(is_in_place)
    }

    fn get(&self, id: LeaderboardId) -> Option<&Ranking> {
        self.rankings.get(&id)
    }

    /// Puts a score on each leaderboard where it is its player's best. Returns true if one has
    /// changed.
    pub fn offer(&mut self, score: RankedScore, today: Day) -> bool {
        if self.removed.contains(&score.entry.game) {
            return false;
        }
        let mut has_changed = false;
        for id in score.leaderboards() {
            if id.period.is_kept(today) {
                let ranking = self.rankings.entry(id).or_insert_with(Ranking::new);
                has_changed |= ranking.offer(score.entry);
            }
        }
        has_changed
    }

    /// Lists the entries of this score's game, at whatever move the leaderboards have it.
    pub fn entries_of(&self, score: &RankedScore) -> impl Iterator<Item = &LeaderboardEntry> {
        let LeaderboardEntry { player, game, .. } = score.entry;
        let rankings = score.leaderboards().into_iter().flat_map(|id| self.get(id));
        let entries = rankings.filter_map(move |ranking| ranking.entry_of(player));
        entries.filter(move |entry| entry.game == game)
    }

    /// Returns the games that are among the first `count` of any leaderboard.
    pub fn top_games(&self, count: usize) -> IdSet<GameId> {
        let rankings = self.rankings.values();
        let entries = rankings.flat_map(|ranking| ranking.best_first().take(count));
        entries.map(|entry| entry.game).collect()
    }

    pub fn mark_removed(&mut self, game: GameId) {
        self.removed.insert(game);
    }

    pub fn mark_restored(&mut self, game: GameId) {
        self.removed.remove(&game);
    }

    pub fn remove(&mut self, player: PlayerId) {
        for ranking in self.rankings.values_mut() {
            ranking.remove(player);
        }
    }

    pub fn shows(&self, player: PlayerId, game: GameId) -> bool {
        let mut entries = self
            .rankings
            .values()
            .filter_map(|ranking| ranking.entry_of(player));
        entries.any(|entry| entry.game == game)
    }

    /// Drops the leaderboards of past weeks and days.
    pub fn drop_past(&mut self, today: Day) {
        self.rankings.retain(|id, _| id.period.is_kept(today));
    }

    /// Takes the rankings of `fresh`. The players who were outdated stay so.
    pub fn replace(&mut self, fresh: Leaderboards) {
        self.rankings = fresh.rankings;
        self.removed.clear();
    }

    pub fn mark_outdated(&mut self, player: PlayerId) {
        self.outdated.insert(player);
    }
}

/// Small nodes keep the shifting on each insert within a few cache lines.
const NODE_SIZE: usize = 128;

/// The order of a ranking: the highest score first, and of equal scores the one that was reached
/// first.
type SortKey = (Reverse<u64>, Timestamp, PlayerId);

fn sort_key(entry: &LeaderboardEntry) -> SortKey {
    (Reverse(entry.score), entry.scored_at, entry.player)
}

/// One leaderboard. `order` holds the sort key of each of `entries`, and nothing else.
struct Ranking {
    order: indexset::BTreeSet<SortKey>,
    entries: IdMap<PlayerId, LeaderboardEntry>,
}

impl Ranking {
    fn new() -> Ranking {
        Ranking {
            order: indexset::BTreeSet::with_maximum_node_size(NODE_SIZE),
            entries: IdMap::default(),
        }
    }

    /// Ranks many entries. Offering them in order is much quicker than in any other.
    fn of(mut entries: Vec<LeaderboardEntry>) -> Ranking {
        entries.sort_unstable_by_key(sort_key);
        let mut ranking = Ranking::new();
        ranking.entries.reserve(entries.len());
        for entry in entries {
            ranking.offer(entry);
        }
        ranking
    }

    /// Keeps the entry if it beats its player's best, or is a later position of that same game.
    /// Returns true if the order or a score has changed.
    fn offer(&mut self, entry: LeaderboardEntry) -> bool {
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

    fn remove(&mut self, player: PlayerId) {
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

    /// Counts the players who have a better game than this.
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

/// Which rows of a leaderboard to read.
#[derive(Clone, Copy)]
pub(crate) enum Rows {
    /// `count` rows, starting at the index `first`.
    Range { first: usize, count: usize },
    /// The top, and then the viewer with the player just ahead of them. With one line for the gap
    /// between the two parts, they take at most `lines` lines.
    TopAndOwn { lines: usize },
}

impl Rows {
    /// This reads only the viewer's own row and the number of players.
    pub const NONE: Rows = Rows::top(0);

    pub const fn top(count: usize) -> Rows {
        Rows::Range { first: 0, count }
    }

    fn indices(self, own_index: Option<usize>) -> impl Iterator<Item = usize> {
        let [top, own] = match (self, own_index) {
            (Rows::Range { first, count }, _) => [first..first.saturating_add(count), 0..0],
            (Rows::TopAndOwn { lines }, Some(own)) if own >= lines.max(1) => {
                [0..lines.saturating_sub(3), own - 1..own + 1]
            }
            (Rows::TopAndOwn { lines }, _) => [0..lines, 0..0],
        };
        top.chain(own)
    }
}

impl Core {
    pub fn page(
        &self,
        viewer: Option<PlayerId>,
        id: LeaderboardId,
        rows: Rows,
        now: Timestamp,
    ) -> LeaderboardPage {
        self.lock().page(viewer, id, rows, now)
    }

    /// Reads a page for a screen, whose subscription to the scores then wakes it if that page changes.
    pub fn show_page(
        &self,
        subscription: SubscriptionId,
        viewer: PlayerId,
        id: LeaderboardId,
        rows: Rows,
        now: Timestamp,
    ) -> Arc<LeaderboardPage> {
        let mut state = self.lock();
        let page = Arc::new(state.page(Some(viewer), id, rows, now));
        state
            .topics
            .mark_read(subscription, Shown::Page(page.clone()), now);
        page
    }

    pub fn entry_of(&self, id: LeaderboardId, player: PlayerId) -> Option<LeaderboardEntry> {
        self.lock().leaderboards.get(id)?.entry_of(player).copied()
    }

    /// Whether a game on a leaderboard is being played now, here or on another server.
    pub fn is_live(&self, game: GameId, now: Timestamp) -> bool {
        let state = self.lock();
        state.games.is_live(game, &state.peers, now)
    }

    /// Whether a game is its player's entry on some leaderboard.
    pub fn is_ranked(&self, player: PlayerId, game: GameId) -> bool {
        self.lock().leaderboards.shows(player, game)
    }

    /// Returns the games that are among the first `count` of any leaderboard.
    pub fn top_games(&self, count: usize) -> IdSet<GameId> {
        self.lock().leaderboards.top_games(count)
    }

    /// Lists the players whose entries are wrong until their stored scores are given to
    /// [`Core::correct_entries`].
    pub fn outdated_players(&self) -> Vec<PlayerId> {
        self.lock().leaderboards.outdated.iter().copied().collect()
    }

    pub fn correct_entries(&self, player: PlayerId, stored: Vec<RankedScore>, now: Timestamp) {
        let mut state = self.lock();
        state.rerank(player, stored, now);
        state.leaderboards.outdated.remove(&player);
    }
}

impl State {
    fn page(
        &self,
        viewer: Option<PlayerId>,
        id: LeaderboardId,
        rows: Rows,
        now: Timestamp,
    ) -> LeaderboardPage {
        let Some(ranking) = self.leaderboards.get(id) else {
            return LeaderboardPage::empty(id);
        };
        let row = |index: usize, entry: &LeaderboardEntry| LeaderboardRow {
            rank: index + 1,
            name: self.directory.name_even_if_banned(entry.player),
            entry: *entry,
            live: self.games.is_live(entry.game, &self.peers, now),
        };
        let own = viewer.and_then(|player| ranking.entry_of(player));
        let own = own.map(|entry| row(ranking.index_of(entry), entry));
        let indices = rows.indices(own.as_ref().map(|own| own.rank - 1));
        let mut rows = Vec::with_capacity(indices.size_hint().0.min(ranking.len()));
        rows.extend(indices.map_while(|index| Some(row(index, ranking.at(index)?))));
        LeaderboardPage {
            id,
            total: ranking.len(),
            rows,
            own,
        }
    }

    /// Puts a score on its leaderboards, unless its player is banned or unknown.
    pub(super) fn rank(&mut self, score: RankedScore, now: Timestamp) {
        // A ban removes its player's entries. So a player who has one is visible, and a move need
        // not take the directory's lock.
        let player = score.entry.player;
        let main = self.leaderboards.get(score.leaderboards()[0]);
        let is_visible = main.is_some_and(|ranking| ranking.entry_of(player).is_some())
            || self.directory.visible(player).is_some();
        if is_visible && self.leaderboards.offer(score, now.day()) {
            self.scores_changed();
        }
    }

    pub(super) fn rank_game(&mut self, game: GameId, now: Timestamp) {
        let Some(game) = self.games.ours(game) else {
            return;
        };
        if let Some(score) = RankedScore::of(game.record()) {
            self.rank(score, now);
        }
    }

    /// Replaces a player's entries with their best stored games, and with this server's games in
    /// memory.
    pub(super) fn rerank(&mut self, player: PlayerId, stored: Vec<RankedScore>, now: Timestamp) {
        self.leaderboards.remove(player);
        for score in stored {
            self.rank(score, now);
        }
        for game in self.games.ids_of(player) {
            self.rank_game(game, now);
        }
        self.scores_changed();
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::game::Mode;
    use crate::model::id::GameId;
    use crate::model::play::GameSlot;
    use crate::model::rankings::Category;

    const ADA: PlayerId = PlayerId(1);
    const MONDAY: Day = Day(20_822);
    const CLASSIC: Category = Category::Solo(Mode::Classic);

    fn score(game: i64, score: u64, day: Day) -> RankedScore {
        let entry = LeaderboardEntry {
            player: ADA,
            game: GameId(game),
            score,
            scored_at: day.start(),
            moves: 1,
            max_exponent: 1,
        };
        RankedScore {
            slot: GameSlot::solo(Mode::Classic),
            day,
            entry,
        }
    }

    #[test]
    fn a_week_has_only_its_own_games_and_goes_when_it_ends() {
        let mut leaderboards = Leaderboards::default();
        leaderboards.offer(score(1, 900, Day(MONDAY.0 - 1)), MONDAY);
        leaderboards.offer(score(2, 500, MONDAY), MONDAY);
        let best = |leaderboards: &Leaderboards, id| Some(leaderboards.get(id)?.at(0)?.score);
        assert_eq!(best(&leaderboards, CLASSIC.main(MONDAY)), Some(900));
        assert_eq!(best(&leaderboards, CLASSIC.weekly(MONDAY)), Some(500));

        leaderboards.drop_past(Day(MONDAY.0 + 7));
        assert!(leaderboards.shows(ADA, GameId(1)));
        assert!(!leaderboards.shows(ADA, GameId(2)));
        leaderboards.remove(ADA);
        assert_eq!(best(&leaderboards, CLASSIC.main(MONDAY)), None);
    }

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
