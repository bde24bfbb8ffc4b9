//! Reading the leaderboards.

use super::Visit;
use super::state::State;
use crate::model::ranking::{Entry, Excerpt, Ladder, Row};
use crate::model::time::Timestamp;

impl State {
    fn row(&self, index: usize, entry: &Entry, now: Timestamp) -> Row {
        let live = self.games.get(&entry.game).is_some_and(|live| live.is_held() && !live.run.is_over(now));
        Row { rank: index + 1, name: self.name(entry.player), entry: *entry, live }
    }
}

impl Visit {
    /// The rows at the indices that `choose` picks, given the index of the visitor's own.
    fn excerpt<I: Iterator<Item = usize>>(
        &self,
        ladder: Ladder,
        choose: impl FnOnce(Option<usize>) -> I,
    ) -> Excerpt {
        let (state, now) = (self.hub.state.lock(), self.hub.now());
        let Some(ranking) = state.rankings.get(ladder) else {
            return Excerpt { ladder, total: 0, rows: Vec::new(), own: None };
        };
        let own = ranking.entry(self.player).map(|entry| state.row(ranking.ahead_of(entry), entry, now));
        let indices = choose(own.as_ref().map(|own| own.rank - 1));
        let rows = indices.map_while(|index| Some(state.row(index, ranking.at(index)?, now))).collect();
        Excerpt { ladder, total: ranking.len(), rows, own }
    }

    pub fn page(&self, ladder: Ladder, first: usize, count: usize) -> Excerpt {
        self.excerpt(ladder, |_| first..first.saturating_add(count))
    }

    /// For beside the board: the top, and then the visitor with the player whom they are chasing.
    /// With the gap between the two, that takes at most `lines` lines.
    pub fn panel(&self, ladder: Ladder, lines: usize) -> Excerpt {
        self.excerpt(ladder, |own| match own {
            Some(own) if own >= lines.max(1) => (0..lines.saturating_sub(3)).chain(own - 1..own + 1),
            _ => (0..lines).chain(0..0),
        })
    }
}
