//! The names that players have had, and those that an admin has taken from them.

use crate::model::accounts::name::{Name, NameSkeleton};
use crate::model::accounts::{FormerName, NameLock};
use crate::model::id::PlayerId;
use crate::model::time::{DAY, Millis, Timestamp};
use crate::store::value::values;
use crate::store::{Result, Sql};

/// Of each player's, this many latest are kept.
const MAX_KEPT: usize = 20;
/// For this long nobody else can take a name, and links that have it lead to its last owner.
const HELD_FOR: Millis = 30 * DAY;
const LATEST_FIRST: &str = "ORDER BY ended_at DESC, name";

impl Sql {
    /// Latest first. A name that the player has taken again is left out.
    pub async fn former_names(&mut self, player: PlayerId) -> Result<Vec<FormerName>> {
        let text = format!(
            "SELECT name, ended_at FROM former_names
             WHERE player = ? AND name NOT IN (SELECT name FROM players WHERE id = ?) {LATEST_FIRST}"
        );
        self.rows(&text, values![player, player], |row| {
            Ok(FormerName {
                name: row.get()?,
                until: row.get()?,
            })
        })
        .await
    }

    /// Whoever gave this name up last.
    pub async fn former_owner_of(&mut self, name: &str) -> Result<Option<PlayerId>> {
        let text = format!(
            "SELECT player FROM former_names WHERE lower(name) = lower(?) {LATEST_FIRST} LIMIT 1"
        );
        self.value(&text, values![name]).await
    }

    /// The player for whom a name that looks like this one is held.
    pub async fn holder_of(&mut self, name: &str, now: Timestamp) -> Result<Option<PlayerId>> {
        let NameSkeleton { upper, lower } = NameSkeleton::of(name);
        // A migration cannot work out a skeleton, so the names that it found are in small letters.
        let text = format!(
            "SELECT player FROM former_names
             WHERE (upper_form = ? OR lower_form IN (?, lower(?)))
                 AND lower_form <> '' AND ended_at > ? {LATEST_FIRST} LIMIT 1"
        );
        self.value(&text, values![upper, lower, name, now - HELD_FOR])
            .await
    }

    pub async fn stop_holding_names(&mut self, player: PlayerId) -> Result<()> {
        let text = "UPDATE former_names SET upper_form = '', lower_form = '' WHERE player = ?";
        self.run(text, values![player]).await
    }

    /// Adds the present name of `from` to the former names of `to`, who may be the same player.
    pub(in crate::store) async fn keep_name(
        &mut self,
        from: PlayerId,
        to: PlayerId,
        now: Timestamp,
    ) -> Result<()> {
        let text = "INSERT INTO former_names (player, name, ended_at, upper_form, lower_form)
                    SELECT ?, name, ?, upper_form, lower_form FROM players WHERE id = ?
                    ON CONFLICT (player, name) DO UPDATE SET ended_at = excluded.ended_at,
                        upper_form = excluded.upper_form, lower_form = excluded.lower_form";
        self.run(text, values![to, now, from]).await?;
        let text = format!(
            "DELETE FROM former_names WHERE player = ? AND name NOT IN
                (SELECT name FROM former_names WHERE player = ? {LATEST_FIRST} LIMIT ?)"
        );
        self.run(&text, values![to, to, MAX_KEPT]).await
    }

    pub(in crate::store) async fn merge_names(
        &mut self,
        joiner: PlayerId,
        host: PlayerId,
        now: Timestamp,
    ) -> Result<()> {
        let text = "INSERT INTO former_names (player, name, ended_at, upper_form, lower_form)
                    SELECT ?, name, ended_at, upper_form, lower_form FROM former_names
                    WHERE player = ? ON CONFLICT DO NOTHING";
        self.run(text, values![host, joiner]).await?;
        self.keep_name(joiner, host, now).await
    }
}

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
