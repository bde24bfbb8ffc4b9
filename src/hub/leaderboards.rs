//! Reading the leaderboards.

use super::PlayerSession;
use super::state::State;
use crate::model::ranking::{LeaderboardEntry, LeaderboardId, LeaderboardPage, LeaderboardRow};
use crate::model::time::Timestamp;

impl State {
    fn row(&self, index: usize, entry: &LeaderboardEntry, now: Timestamp) -> LeaderboardRow {
        let live =
            self.games.get(&entry.game).is_some_and(|live| live.is_held() && !live.record.is_over(now));
        LeaderboardRow { rank: index + 1, name: self.name(entry.player), entry: *entry, live }
    }
}

impl PlayerSession {
    /// The rows at the indices that `choose` picks, given the index of the visitor's own.
    fn excerpt<I: Iterator<Item = usize>>(
        &self,
        leaderboard: LeaderboardId,
        choose: impl FnOnce(Option<usize>) -> I,
    ) -> LeaderboardPage {
        let (state, now) = (self.hub.state.lock(), self.hub.now());
        let Some(ranking) = state.rankings.get(leaderboard) else {
            return LeaderboardPage { leaderboard, total: 0, rows: Vec::new(), own: None };
        };
        let own = ranking.entry(self.player).map(|entry| state.row(ranking.ahead_of(entry), entry, now));
        let indices = choose(own.as_ref().map(|own| own.rank - 1));
        let rows = indices.map_while(|index| Some(state.row(index, ranking.at(index)?, now))).collect();
        LeaderboardPage { leaderboard, total: ranking.len(), rows, own }
    }

    pub fn page(&self, leaderboard: LeaderboardId, first: usize, count: usize) -> LeaderboardPage {
        self.excerpt(leaderboard, |_| first..first.saturating_add(count))
    }

    /// For beside the board: the top, and then the visitor with the player whom they are chasing.
    /// With the gap between the two, that takes at most `lines` lines.
    pub fn panel(&self, leaderboard: LeaderboardId, lines: usize) -> LeaderboardPage {
        self.excerpt(leaderboard, |own| match own {
            Some(own) if own >= lines.max(1) => (0..lines.saturating_sub(3)).chain(own - 1..own + 1),
            _ => (0..lines).chain(0..0),
        })
    }
}
