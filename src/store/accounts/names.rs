//! The names that players have had, and those that an admin has taken from them.
//!
//! A name that an admin has taken is stored only as a hash, since it outlives a player who asks to
//! be forgotten.

use crate::model::accounts::{FormerName, Name, NameLock, NameSkeleton};
use crate::model::id::PlayerId;
use crate::model::time::{DAY, Millis, Timestamp};
use crate::store::value::{Row, rows_of, values};
use crate::store::{Result, Sql};

/// This many former names are kept for each player.
const MAX_KEPT: usize = 20;
/// For this long after a rename, nobody else can take the old name, and links with it still work.
const HELD_FOR: Millis = 30 * DAY;
const LATEST_FIRST: &str = "ORDER BY ended_at DESC, name";

rows_of! { FormerName { name, until } }

impl Sql {
    /// Lists a player's former names, latest first. A name that they have taken again is left out.
    pub async fn former_names(&mut self, player: PlayerId) -> Result<Vec<FormerName>> {
        let text = format!(
            "SELECT name, ended_at FROM former_names
             WHERE player = ? AND name NOT IN (SELECT name FROM players WHERE id = ?) {LATEST_FIRST}"
        );
        self.all(&text, values![player, player]).await
    }

    /// Returns the player who last gave this name up.
    pub async fn former_owner_of(&mut self, name: &str) -> Result<Option<PlayerId>> {
        let text = format!(
            "SELECT player FROM former_names WHERE lower(name) = lower(?) {LATEST_FIRST} LIMIT 1"
        );
        self.one(&text, values![name]).await
    }

    /// Returns the player for whom a name that looks like this one is held.
    pub async fn holder_of(&mut self, name: &str, now: Timestamp) -> Result<Option<PlayerId>> {
        let NameSkeleton { upper, lower } = NameSkeleton::of(name);
        // A migration cannot work out a skeleton, so the names that it found are in small letters.
        let text = format!(
            "SELECT player FROM former_names
             WHERE (upper_form = ? OR lower_form IN (?, lower(?)))
                 AND lower_form <> '' AND ended_at > ? {LATEST_FIRST} LIMIT 1"
        );
        self.one(&text, values![upper, lower, name, now - HELD_FOR])
            .await
    }

    /// Returns the indices of those names that look like one that is in use, retired or held.
    pub async fn unavailable_names(
        &mut self,
        names: &[&Name],
        now: Timestamp,
    ) -> Result<Vec<usize>> {
        let text = "SELECT column1 FROM ({rows}) AS v
            WHERE EXISTS (SELECT 1 FROM players WHERE upper_form = column2 OR lower_form = column3)
            OR EXISTS (SELECT 1 FROM retired_names WHERE form_hash IN (column4, column5))
            OR EXISTS (SELECT 1 FROM former_names
                       WHERE (upper_form = column2 OR lower_form IN (column3, lower(column6)))
                       AND lower_form <> '' AND ended_at > column7)";
        let row = |(index, name): (usize, &&Name)| {
            let skeleton = name.skeleton();
            let [upper_hash, lower_hash] = skeleton.hashes();
            let NameSkeleton { upper, lower } = skeleton;
            values![
                index,
                upper,
                lower,
                upper_hash,
                lower_hash,
                name.as_str(),
                now - HELD_FOR
            ]
        };
        self.rows_for_many(text, names.iter().enumerate().map(row).collect(), Row::get)
            .await
    }

    pub async fn stop_holding_names(&mut self, player: PlayerId) -> Result<()> {
        let text = "UPDATE former_names SET upper_form = '', lower_form = '' WHERE player = ?";
        self.run(text, values![player]).await
    }

    /// Adds the present name of `from` to the former names of `to`, who may be the same player.
    pub async fn keep_name(&mut self, from: PlayerId, to: PlayerId, now: Timestamp) -> Result<()> {
        let text = "INSERT INTO former_names (player, name, ended_at, upper_form, lower_form)
                    SELECT ?, name, ?, upper_form, lower_form FROM players WHERE id = ?
                    ON CONFLICT (player, name) DO UPDATE SET ended_at = excluded.ended_at,
                        upper_form = excluded.upper_form, lower_form = excluded.lower_form";
        self.defer(text, values![to, now, from]).await?;
        let text = format!(
            "DELETE FROM former_names WHERE player = ? AND name NOT IN
                (SELECT name FROM former_names WHERE player = ? {LATEST_FIRST} LIMIT ?)"
        );
        self.defer(&text, values![to, to, MAX_KEPT]).await
    }

    pub async fn merge_names(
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

    pub async fn is_name_retired(&mut self, name: &Name) -> Result<bool> {
        let [upper, lower] = name.skeleton().hashes();
        let text = "SELECT player FROM retired_names WHERE form_hash IN (?, ?)";
        let owner: Option<PlayerId> = self.one(text, values![upper, lower]).await?;
        Ok(owner.is_some())
    }

    /// Records that an admin has taken a name from a player. `lock` is the lock that they had with
    /// it.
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

    /// Returns the lock that a player had when this name was taken from them, if it ever was.
    pub async fn lock_when_retired(
        &mut self,
        name: &Name,
        player: PlayerId,
    ) -> Result<Option<NameLock>> {
        let [upper, lower] = name.skeleton().hashes();
        let text = "SELECT was_locked FROM retired_names WHERE form_hash IN (?, ?) AND player = ?";
        self.one(text, values![upper, lower, player]).await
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
