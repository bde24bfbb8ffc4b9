//! How far the database is behind memory.

use crate::model::id::{IdSet, PlayerId};
use crate::model::time::{Millis, Timestamp};

/// What was unsaved when a save began.
pub(crate) struct SaveStart {
    moves: usize,
    at: Timestamp,
}

/// Everything that happened before `saved_until` is in the database. A move counts as unsaved
/// until a save that began after it has succeeded.
pub(crate) struct SaveStatus {
    unsaved_moves: usize,
    saved_until: Timestamp,
    failing: bool,
    /// The players whose changes should not wait for the next regular save.
    urgent: IdSet<PlayerId>,
}

impl SaveStatus {
    pub fn new(now: Timestamp) -> SaveStatus {
        SaveStatus {
            unsaved_moves: 0,
            saved_until: now,
            failing: false,
            urgent: IdSet::default(),
        }
    }

    pub fn count_moves(&mut self, moves: usize) {
        self.unsaved_moves += moves;
    }

    pub fn unsaved_moves(&self) -> usize {
        self.unsaved_moves
    }

    pub fn begin_save(&mut self, now: Timestamp) -> SaveStart {
        self.urgent.clear();
        SaveStart {
            moves: self.unsaved_moves,
            at: now,
        }
    }

    pub fn finish_save(&mut self, start: SaveStart) {
        self.unsaved_moves = self.unsaved_moves.saturating_sub(start.moves);
        self.saved_until = start.at;
    }

    pub fn lag(&self, now: Timestamp) -> Millis {
        now - self.saved_until
    }

    pub fn mark_urgent(&mut self, player: PlayerId) {
        self.urgent.insert(player);
    }

    pub fn take_urgent(&mut self) -> Vec<PlayerId> {
        self.urgent.drain().collect()
    }

    pub fn set_failing(&mut self, failing: bool) {
        self.failing = failing;
    }

    /// Whether the last regular save failed.
    pub fn is_failing(&self) -> bool {
        self.failing
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_made_during_a_save_stay_unsaved() {
        let mut status = SaveStatus::new(Timestamp(0));
        status.count_moves(5);
        let start = status.begin_save(Timestamp(1000));
        status.count_moves(2);
        status.finish_save(start);
        assert_eq!(status.unsaved_moves(), 2);
        assert_eq!(status.lag(Timestamp(1300)), 300);
    }
}
