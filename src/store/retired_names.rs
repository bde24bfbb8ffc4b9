//! The names that an admin has taken from players.
//!
//! Only their hashes are stored, since they outlive a player who asks to be forgotten.

use super::value::values;
use super::{Result, Sql};
use crate::model::id::PlayerId;
use crate::model::name::Name;
use crate::model::player::NameLock;

impl Sql {
    pub async fn is_name_retired(&mut self, name: &Name) -> Result<bool> {
        let [upper, lower] = name.skeleton().hashes();
        let text = "SELECT player FROM retired_names WHERE form_hash IN (?, ?)";
        let owner: Option<PlayerId> = self.value(text, values![upper, lower]).await?;
        Ok(owner.is_some())
    }

    /// `lock` is the one that the player had with this name.
    pub async fn retire_name(
        &mut self,
        name: &Name,
        player: PlayerId,
        lock: NameLock,
    ) -> Result<()> {
        let text = "INSERT INTO retired_names (form_hash, player, was_locked) VALUES (?, ?, ?)
                    ON CONFLICT DO NOTHING";
        for hash in name.skeleton().hashes() {
            self.run(text, values![hash, player, lock]).await?;
        }
        Ok(())
    }

    /// `None` unless this name has been taken from this player.
    pub async fn lock_when_retired(
        &mut self,
        name: &Name,
        player: PlayerId,
    ) -> Result<Option<NameLock>> {
        let [upper, lower] = name.skeleton().hashes();
        let text = "SELECT was_locked FROM retired_names WHERE form_hash IN (?, ?) AND player = ?";
        self.value(text, values![upper, lower, player]).await
    }

    pub async fn free_name(&mut self, name: &Name) -> Result<()> {
        let [upper, lower] = name.skeleton().hashes();
        let text = "DELETE FROM retired_names WHERE form_hash IN (?, ?)";
        self.run(text, values![upper, lower]).await
    }

    pub async fn free_names_of(&mut self, player: PlayerId) -> Result<()> {
        let text = "DELETE FROM retired_names WHERE player = ?";
        self.run(text, values![player]).await
    }
}
