//! What is remembered for each player.

use super::value::{Row, values};
use super::{Result, Sql};
use crate::model::id::{GameId, IdMap, PlayerId};
use crate::model::player::PlayerSettings;
use crate::model::preferences::Preferences;
use crate::model::saving::SettingsChange;
use crate::model::time::Timestamp;

/// Reads the columns `preferences, last_game`.
pub(super) fn read_settings(row: &mut Row) -> Result<PlayerSettings> {
    Ok(PlayerSettings {
        preferences: Preferences::from_json(&row.get::<String>()?),
        last_game: row.nonzero(GameId)?,
    })
}

impl Sql {
    pub async fn settings_of(
        &mut self,
        players: &[PlayerId],
    ) -> Result<Vec<(PlayerId, PlayerSettings)>> {
        let text = "SELECT id, preferences, last_game FROM players WHERE id = ANY(?)";
        self.rows(text, values![players], |row| {
            Ok((row.get()?, read_settings(row)?))
        })
        .await
    }

    /// Writes only what has changed, and when and where the players were seen. Gives each
    /// player, with their settings as they now are if any changed. A player whose row another
    /// server is writing is left out, and not waited for.
    pub async fn save_settings(
        &mut self,
        changes: &[SettingsChange],
        now: Timestamp,
    ) -> Result<Vec<(PlayerId, Option<PlayerSettings>)>> {
        if changes.is_empty() {
            return Ok(Vec::new());
        }
        let by_player: IdMap<_, _> = changes.iter().map(|one| (one.player, one)).collect();
        let players: Vec<_> = by_player.keys().copied().collect();
        let text = format!(
            "UPDATE players SET seen_at = ?
             WHERE id IN (SELECT id FROM players WHERE id = ANY(?) {})
             RETURNING id, preferences, last_game",
            self.for_update_unless_locked()
        );
        let stored = self.rows(&text, values![now, &*players], |row| {
            Ok((row.get()?, row.get::<String>()?, row.nonzero(GameId)?))
        });
        let mut rows = Vec::new();
        let mut saved = Vec::new();
        for (player, json, mut last_game) in stored.await? {
            let change = by_player.get(&player).filter(|one| one.before != one.after);
            let Some(SettingsChange { before, after, .. }) = change else {
                saved.push((player, None));
                continue;
            };
            let json = after.preferences.write_changes(before.preferences, &json);
            if after.last_game != before.last_game {
                last_game = after.last_game;
            }
            let settings = PlayerSettings {
                preferences: Preferences::from_json(&json),
                last_game,
            };
            saved.push((player, Some(settings)));
            rows.push(values![player, json, last_game.map_or(0, |game| game.0)]);
        }
        let text = "UPDATE players SET preferences = v.column2, last_game = v.column3
                    FROM ({rows}) AS v WHERE id = v.column1";
        self.run_many(text, rows).await?;
        let with_address =
            |&(player, _): &(PlayerId, _)| Some((player, by_player.get(&player)?.address?));
        let addresses: Vec<_> = saved.iter().filter_map(with_address).collect();
        self.put_addresses(&addresses, now).await?;
        Ok(saved)
    }
}
