//! Players, their credentials, their link codes and their settings.

pub(super) mod names;

use std::collections::HashMap;

use super::value::{FromRow, Row, Value, rows_of, values};
use super::{Result, Sql};
use crate::model::accounts::{
    Credential, LinkedCredential, Name, NameLock, NameSkeleton, PlayerSettings, Preferences,
    Profile, SecretCode,
};
use crate::model::id::{GameId, IdMap, IdSet, PlayerId, RaceId};
use crate::model::listing::AbsentGuest;
use crate::model::play::{Epoch, NewPlayer, SettingsChange};
use crate::model::time::Timestamp;

const PLAYERS_AT_ONCE: usize = 65_536;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RegistrationOutcome {
    Done,
    NameTaken,
    /// Another server registered the same key first, as this player.
    CredentialTaken(PlayerId),
}

#[derive(Clone)]
pub(crate) struct StoredPlayer {
    pub id: PlayerId,
    pub profile: Profile,
    pub settings: PlayerSettings,
}

rows_of! {
    StoredPlayer { id, profile, settings }
    Profile { name, private }
    PlayerSettings { preferences, last_game }
    AbsentGuest { player, games }
    LinkedCredential { credential, added_at }
}

impl FromRow for Preferences {
    fn read(row: &mut Row) -> Result<Preferences> {
        Ok(Preferences::from_json(&row.get::<String>()?))
    }
}

impl Sql {
    /// Divides the players into ranges that are small enough to be read at once. Each range leaves out its
    /// first id, and includes its second.
    pub(super) async fn player_ranges(&mut self) -> Result<Vec<(PlayerId, PlayerId)>> {
        let text = "SELECT id FROM players WHERE id > ? ORDER BY id LIMIT 1 OFFSET ?";
        let (mut ranges, mut after) = (Vec::new(), PlayerId(i64::MIN));
        while let Some(last) = self.one(text, values![after, PLAYERS_AT_ONCE]).await? {
            ranges.push((std::mem::replace(&mut after, last), last));
        }
        ranges.push((after, PlayerId(i64::MAX)));
        Ok(ranges)
    }

    pub async fn profiles(&mut self) -> Result<IdMap<PlayerId, Profile>> {
        let ranges = self.player_ranges().await?;
        let mut profiles = IdMap::default();
        profiles.reserve((ranges.len() - 1) * PLAYERS_AT_ONCE);
        for (after, last) in ranges {
            let rows = "FROM players WHERE id > ? AND id <= ?";
            let reading = self.packed_rows(
                &["id", "name", "private"],
                rows,
                values![after, last],
                |row| {
                    profiles.insert(row.get()?, row.get()?);
                    Ok(())
                },
            );
            reading.await?;
        }
        Ok(profiles)
    }

    pub async fn profile(&mut self, player: PlayerId) -> Result<Option<Profile>> {
        let text = "SELECT name, private FROM players WHERE id = ?";
        self.one(text, values![player]).await
    }

    /// Finds the players who have these credentials.
    pub async fn players_with(
        &mut self,
        credentials: &[Credential],
    ) -> Result<HashMap<Credential, StoredPlayer>> {
        let text = "SELECT credential, id, name, private, preferences, last_game
                    FROM credentials JOIN players ON id = player WHERE credential = ANY(?)";
        let texts = credentials.iter().map(|it| it.0.to_string()).collect();
        Ok(self
            .all(text, vec![Value::Texts(texts)])
            .await?
            .into_iter()
            .collect())
    }

    /// Lists the players whose names look like this one. There is at most one for each of its two
    /// forms.
    pub async fn players_with_skeleton(
        &mut self,
        skeleton: &NameSkeleton,
    ) -> Result<Vec<PlayerId>> {
        let text = "SELECT id FROM players WHERE upper_form = ? OR lower_form = ?";
        self.all(text, values![&*skeleton.upper, &*skeleton.lower])
            .await
    }

    /// Stores new players in a few statements, however many they are, and returns an outcome for
    /// each, in order. It is safe to call this again if its answer was lost.
    pub async fn register_players(
        &mut self,
        players: &[NewPlayer],
        now: Timestamp,
    ) -> Result<Vec<RegistrationOutcome>> {
        let player_row = |NewPlayer { id, profile, .. }: &NewPlayer| {
            let NameSkeleton { upper, lower } = profile.name.skeleton();
            let name = profile.name.as_str();
            values![
                *id,
                name,
                upper,
                lower,
                false,
                profile.private,
                "{}",
                0i64,
                now
            ]
        };
        let text = "INSERT INTO players (id, name, upper_form, lower_form, name_locked, private,
                        preferences, last_game, seen_at) {rows} ON CONFLICT DO NOTHING";
        self.run_many(text, players.iter().map(player_row).collect())
            .await?;
        let key_row = |new: &NewPlayer| values![&new.credential, new.id, now];
        let text = "INSERT INTO credentials (credential, player, added_at)
                    SELECT * FROM ({rows}) AS v
                    WHERE EXISTS (SELECT 1 FROM players WHERE id = v.column2) ON CONFLICT DO NOTHING";
        let added = self.change_many(text, players.iter().map(key_row).collect());
        if added.await? == players.len() as u64 {
            return Ok(vec![RegistrationOutcome::Done; players.len()]);
        }

        let ids: Vec<_> = players.iter().map(|new| new.id).collect();
        let stored = self.credentials_of(&ids).await?;
        let stored: IdSet<_> = stored.into_iter().map(|(player, _)| player).collect();
        let mut outcomes = Vec::new();
        for new in players {
            outcomes.push(if stored.contains(&new.id) {
                RegistrationOutcome::Done
            } else if let Some(owner) = self.owner_of(&new.credential).await? {
                self.delete_player(new.id).await?;
                RegistrationOutcome::CredentialTaken(owner)
            } else {
                RegistrationOutcome::NameTaken
            });
        }
        Ok(outcomes)
    }

    pub async fn owner_of(&mut self, credential: &Credential) -> Result<Option<PlayerId>> {
        let text = "SELECT player FROM credentials WHERE credential = ?";
        self.one(text, values![credential]).await
    }

    /// Lists every credential of these players.
    pub async fn credentials_of(
        &mut self,
        players: &[PlayerId],
    ) -> Result<Vec<(PlayerId, Credential)>> {
        let text = "SELECT player, credential FROM credentials WHERE player = ANY(?)";
        self.all(text, values![players]).await
    }

    pub async fn name_lock(&mut self, player: PlayerId) -> Result<NameLock> {
        let text = "SELECT name_locked FROM players WHERE id = ?";
        let lock = self.one(text, values![player]).await?;
        Ok(lock.unwrap_or(NameLock::Unlocked))
    }

    /// Returns the player's new profile, if they exist.
    pub async fn rename(
        &mut self,
        player: PlayerId,
        name: &Name,
        lock: NameLock,
        now: Timestamp,
    ) -> Result<Option<Profile>> {
        self.keep_name(player, player, now).await?;
        let NameSkeleton { upper, lower } = name.skeleton();
        let text = "UPDATE players SET name = ?, upper_form = ?, lower_form = ?, name_locked = ?
                    WHERE id = ? RETURNING name, private";
        self.one(text, values![name.as_str(), upper, lower, lock, player])
            .await
    }

    /// Returns when the player last came to play, changed a setting or scored.
    pub async fn last_seen(&mut self, player: PlayerId) -> Result<Option<Timestamp>> {
        let text = "SELECT seen_at FROM players WHERE id = ?
                    UNION ALL SELECT scored_at FROM current_games WHERE player = ? AND score > 0
                    ORDER BY 1 DESC LIMIT 1";
        self.one(text, values![player, player]).await
    }

    /// Returns the player's new profile, if they exist.
    pub async fn set_private(
        &mut self,
        player: PlayerId,
        private: bool,
    ) -> Result<Option<Profile>> {
        let text = "UPDATE players SET private = ? WHERE id = ? RETURNING name, private";
        self.one(text, values![private, player]).await
    }

    /// Deletes a player, every row that refers to them, and any race that has no other entrant.
    pub async fn delete_player(&mut self, player: PlayerId) -> Result<()> {
        let text = "SELECT race FROM entrants WHERE player = ?";
        let entered: Vec<RaceId> = self.all(text, values![player]).await?;
        // The lock keeps another server from writing a race with this player still in it.
        let text = format!(
            "SELECT id FROM races WHERE id = ANY(?) AND settled = 0 ORDER BY id {}",
            self.for_update()
        );
        self.run(&text, values![&*entered]).await?;
        self.run("DELETE FROM players WHERE id = ?", values![player])
            .await?;
        let text = "DELETE FROM races WHERE id = ANY(?)
                    AND NOT EXISTS (SELECT 1 FROM entrants WHERE race = races.id)";
        self.run(text, values![&*entered]).await?;
        let text = "DELETE FROM erased_scores WHERE kind = 'race' AND event = ANY(?)
                    AND NOT EXISTS (SELECT 1 FROM races WHERE races.id = erased_scores.event)";
        self.run(text, values![&*entered]).await
    }

    /// Lists the players with no key who are not members, have no game open, and have neither been
    /// seen nor scored since `before`.
    pub async fn guests_unseen_since(&mut self, before: Timestamp) -> Result<Vec<AbsentGuest>> {
        let text = "SELECT id, (SELECT COUNT(*) FROM games WHERE player = players.id) FROM players
                    WHERE seen_at < ? AND NOT EXISTS
                        (SELECT 1 FROM credentials
                         WHERE player = players.id AND credential LIKE 'SHA256:%')
                    AND NOT EXISTS
                        (SELECT 1 FROM credentials JOIN members USING (credential)
                         WHERE player = players.id AND revoked = 0)
                    AND NOT EXISTS
                        (SELECT 1 FROM current_games
                         WHERE player = players.id AND (scored_at >= ? OR server <> 0))
                    ORDER BY seen_at";
        self.all(text, values![before, before]).await
    }

    /// Lists a player's credentials, oldest first.
    pub async fn credentials(&mut self, player: PlayerId) -> Result<Vec<LinkedCredential>> {
        let text = "SELECT credential, added_at FROM credentials
                    WHERE player = ? ORDER BY added_at, credential";
        self.all(text, values![player]).await
    }

    /// Gives a credential to a player. Returns false if it belongs to a player already.
    pub async fn add_credential(
        &mut self,
        player: PlayerId,
        credential: &Credential,
        now: Timestamp,
    ) -> Result<bool> {
        let text = "INSERT INTO credentials (credential, player, added_at) VALUES (?, ?, ?)
                    ON CONFLICT DO NOTHING";
        let added = self.change(text, values![credential, player, now]);
        Ok(added.await? > 0)
    }

    pub async fn delete_credential(
        &mut self,
        player: PlayerId,
        credential: &Credential,
    ) -> Result<()> {
        self.run(
            "DELETE FROM credentials WHERE player = ? AND credential = ?",
            values![player, credential],
        )
        .await
    }

    /// Stores a link code in place of any earlier one, since a player has one code at a time.
    pub async fn put_link_code(
        &mut self,
        player: PlayerId,
        code: &SecretCode,
        expires_at: Timestamp,
    ) -> Result<()> {
        let text = "INSERT INTO link_codes (player, code_hash, expires_at) VALUES (?, ?, ?)
                    ON CONFLICT (player)
                    DO UPDATE SET code_hash = excluded.code_hash, expires_at = excluded.expires_at";
        self.run(text, values![player, code.hash(), expires_at])
            .await
    }

    pub async fn maker_of_link_code(
        &mut self,
        code: &SecretCode,
        now: Timestamp,
    ) -> Result<Option<PlayerId>> {
        let text = "SELECT player FROM link_codes WHERE code_hash = ? AND expires_at > ?";
        self.one(text, values![code.hash(), now]).await
    }

    /// Deletes a link code, and returns the player who made it.
    pub async fn take_link_code(
        &mut self,
        code: &SecretCode,
        now: Timestamp,
    ) -> Result<Option<PlayerId>> {
        let text = "DELETE FROM link_codes WHERE code_hash = ? AND expires_at > ? RETURNING player";
        self.one(text, values![code.hash(), now]).await
    }

    /// Moves all that `joiner` has to `host`, and deletes the joiner. Returns the games that turned
    /// out to be second attempts at a daily or a race.
    pub async fn merge_players(
        &mut self,
        joiner: PlayerId,
        host: PlayerId,
        now: Timestamp,
    ) -> Result<Vec<GameId>> {
        let text = "SELECT id FROM current_games WHERE player IN (?, ?) AND server <> 0";
        let open: Vec<GameId> = self.all(text, values![joiner, host]).await?;
        self.close_games(&open).await?;
        self.end_games_of(joiner).await?;
        let repeats = "UPDATE games SET standing = 2, ended = 1, epoch = epoch + ?
                       WHERE player IN (?, ?) AND event <> 0 AND standing <> 2 AND EXISTS (
                           SELECT 1 FROM games AS other
                           WHERE other.kind = games.kind AND other.event = games.event
                           AND other.player IN (?, ?)
                           AND other.event <> 0 AND other.standing <> 2
                           AND (other.moves = 0, other.started_at, other.id)
                             < (games.moves = 0, games.started_at, games.id))
                       RETURNING id";
        let repeats: Vec<GameId> = self
            .all(repeats, values![Epoch::STEP, joiner, host, joiner, host])
            .await?;
        for player in [joiner, host] {
            for (race, game) in self.removed_runs_of(player).await? {
                if repeats.contains(&game) {
                    self.make_removal_final(race, game).await?;
                }
            }
        }
        let shared_races = "DELETE FROM entrants WHERE player = ?
                            AND race IN (SELECT race FROM entrants WHERE player = ?)";
        self.run(shared_races, values![joiner, host]).await?;
        self.merge_ratings(joiner, host).await?;
        self.merge_results(joiner, host).await?;
        self.merge_times(joiner, host).await?;
        self.merge_follows_and_blocks(joiner, host).await?;
        self.merge_news(joiner, host).await?;
        self.merge_puzzles(joiner, host).await?;
        self.merge_names(joiner, host, now).await?;
        for table in [
            "games",
            "accuracies",
            "entrants",
            "credentials",
            "admin_log",
        ] {
            self.run(
                &format!("UPDATE {table} SET player = ? WHERE player = ?"),
                values![host, joiner],
            )
            .await?;
        }
        self.delete_player(joiner).await?;
        Ok(repeats)
    }

    pub async fn settings_of(
        &mut self,
        players: &[PlayerId],
    ) -> Result<Vec<(PlayerId, PlayerSettings)>> {
        let text = "SELECT id, preferences, last_game FROM players WHERE id = ANY(?)";
        self.all(text, values![players]).await
    }

    /// Writes the settings that have changed, and when and where each player was seen. Returns each
    /// player, with their new settings if any changed. A player whose row another server has locked
    /// is skipped.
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
            Ok((row.get()?, row.get::<String>()?, row.get()?))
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
            rows.push(values![player, json, last_game]);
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
