//! Counting people who may each be present several times.

use super::id::{IdMap, PlayerId};

/// How many times each player is present. It holds no zeros.
#[derive(Clone, Default)]
pub(crate) struct HeadCount(IdMap<PlayerId, u32>);

impl HeadCount {
    pub fn add(&mut self, player: PlayerId) {
        *self.0.entry(player).or_default() += 1;
    }

    pub fn remove(&mut self, player: PlayerId) {
        if let Some(times @ 2..) = self.0.remove(&player) {
            self.0.insert(player, times - 1);
        }
    }

    pub fn contains(&self, player: PlayerId) -> bool {
        self.0.contains_key(&player)
    }

    pub fn people(&self) -> usize {
        self.0.len()
    }
}
