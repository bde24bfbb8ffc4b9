//! What the tables that are ranked in SQL have in common.

use super::value::Value;
use super::{Result, Sql};
use crate::model::id::PlayerId;

/// Who a table holds.
pub(crate) enum PlayerFilter {
    Only(Vec<PlayerId>),
    AllBut(Vec<PlayerId>),
}

impl PlayerFilter {
    /// A condition on the column `player`. Its parameter is [`PlayerFilter::value`].
    pub(super) fn condition(&self) -> &'static str {
        match self {
            PlayerFilter::Only(_) => "player = ANY(?)",
            PlayerFilter::AllBut(_) => "NOT (player = ANY(?))",
        }
    }

    pub(super) fn value(&self) -> Value {
        let (PlayerFilter::Only(players) | PlayerFilter::AllBut(players)) = self;
        players.as_slice().into()
    }
}

impl Sql {
    /// Counts the rows of `table` that the filter lets through. It is `FROM … WHERE …`.
    pub(super) async fn count_among(
        &mut self,
        filter: &PlayerFilter,
        table: &str,
        values: Vec<Value>,
    ) -> Result<usize> {
        let all = format!("SELECT COUNT(*) {table}");
        let listed = format!("{all} AND player = ANY(?)");
        let with_players = [values.clone(), vec![filter.value()]].concat();
        // Looking a few players up is much quicker than testing every row against them.
        let listed = self.value(&listed, with_players).await?.unwrap_or(0);
        match filter {
            PlayerFilter::Only(_) => Ok(listed),
            PlayerFilter::AllBut(_) => {
                let all: Option<usize> = self.value(&all, values).await?;
                Ok(all.unwrap_or(0).saturating_sub(listed))
            }
        }
    }
}

/// The top of a table, and where one player stands on it.
pub(crate) struct StoredRanking<T> {
    pub total: usize,
    /// How many places come before `top`.
    pub skipped: usize,
    pub top: Vec<T>,
    /// With its rank, from 1.
    pub own: Option<(usize, T)>,
}
