//! The names that players have had.

use super::value::values;
use super::{Result, Sql};
use crate::model::id::PlayerId;
use crate::model::name::NameSkeleton;
use crate::model::player::FormerName;
use crate::model::time::{DAY, Millis, Timestamp};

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
    pub(super) async fn keep_name(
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

    pub(super) async fn merge_names(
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
