//! Names that are in use on this server, and that the database does not know yet.

use std::collections::HashMap;

use crate::model::id::PlayerId;
use crate::model::name::{Name, NameSkeleton};

/// Both forms of each name's skeleton, with the player who has it.
#[derive(Default)]
pub(super) struct ReservedNames(HashMap<String, PlayerId>);

impl ReservedNames {
    pub fn owner(&self, skeleton: &NameSkeleton) -> Option<PlayerId> {
        let owner = self
            .0
            .get(&skeleton.upper)
            .or_else(|| self.0.get(&skeleton.lower));
        owner.copied()
    }

    pub fn reserve(&mut self, name: &Name, player: PlayerId) {
        let NameSkeleton { upper, lower } = name.skeleton();
        self.0.insert(upper, player);
        self.0.insert(lower, player);
    }

    /// Leaves the name alone if another player has reserved it.
    pub fn release(&mut self, name: &Name, player: PlayerId) {
        let NameSkeleton { upper, lower } = name.skeleton();
        for form in [upper, lower] {
            if self.0.get(&form) == Some(&player) {
                self.0.remove(&form);
            }
        }
    }
}
