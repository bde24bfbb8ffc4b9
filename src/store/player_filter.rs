//! What the tables that are ranked in SQL have in common.

use super::value::Value;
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

/// The top of a table, and where one player stands on it.
pub(crate) struct StoredRanking<T> {
    pub total: usize,
    pub top: Vec<T>,
    /// With its rank, from 1.
    pub own: Option<(usize, T)>,
}
