//! Every current leaderboard. They are not stored: each start builds them from the games.

mod ranking;

pub(crate) use ranking::Ranking;

use crate::model::id::{GameId, IdMap, IdSet, PlayerId};
use crate::model::leaderboard::{LeaderboardEntry, LeaderboardId, RankedScore};
use crate::model::time::Day;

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
    pub fn get(&self, id: LeaderboardId) -> Option<&Ranking> {
        self.rankings.get(&id)
    }

    /// Puts a score on each leaderboard where it is its player's best. Says whether one changed.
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

    /// The entries of this score's game, at whatever position the leaderboards have it.
    pub fn entries_of(&self, score: &RankedScore) -> impl Iterator<Item = &LeaderboardEntry> {
        let LeaderboardEntry { player, game, .. } = score.entry;
        let rankings = score.leaderboards().into_iter().flat_map(|id| self.get(id));
        let entries = rankings.filter_map(move |ranking| ranking.entry_of(player));
        entries.filter(move |entry| entry.game == game)
    }

    /// The games that are among the first `count` of any leaderboard.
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

    /// Takes the rankings of `fresh`. Those who were outdated still are.
    pub fn replace(&mut self, fresh: Leaderboards) {
        self.rankings = fresh.rankings;
        self.removed.clear();
    }

    pub fn mark_outdated(&mut self, player: PlayerId) {
        self.outdated.insert(player);
    }

    pub fn mark_current(&mut self, player: PlayerId) {
        self.outdated.remove(&player);
    }

    pub fn outdated(&self) -> Vec<PlayerId> {
        self.outdated.iter().copied().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Mode;
    use crate::model::leaderboard::Category;
    use crate::model::record::GameSlot;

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
}
