//! Players, their credentials and their link codes.

use super::value::{Row, Value, values};
use super::{Result, Sql};
use crate::model::credential::{Credential, LinkCode, LinkedCredential};
use crate::model::id::{GameId, PlayerId};
use crate::model::listing::AbsentGuest;
use crate::model::name::{Name, NameSkeleton};
use crate::model::player::{NameLock, PlayerSettings, Profile};
use crate::model::time::Timestamp;

/// A player who is so far only in memory.
#[derive(Clone)]
pub(crate) struct NewPlayer {
    pub id: PlayerId,
    pub profile: Profile,
    pub credential: Credential,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum RegistrationOutcome {
    Done,
    NameTaken,
    /// Another server registered the same key first, as this player.
    CredentialTaken(PlayerId),
}

fn read_profile(row: &mut Row) -> Result<(PlayerId, Profile)> {
    Ok((
        row.get()?,
        Profile {
            name: Name::stored(&row.get::<String>()?),
            private: row.get()?,
        },
    ))
}

impl Sql {
    pub async fn profiles(&mut self) -> Result<Vec<(PlayerId, Profile)>> {
        self.rows(
            "SELECT id, name, private FROM players",
            values![],
            read_profile,
        )
        .await
    }

    pub async fn profile(&mut self, player: PlayerId) -> Result<Option<Profile>> {
        let text = "SELECT id, name, private FROM players WHERE id = ?";
        Ok(self
            .rows(text, values![player], read_profile)
            .await?
            .pop()
            .map(|(_, profile)| profile))
    }

    pub async fn player_with(
        &mut self,
        credential: &Credential,
    ) -> Result<Option<(PlayerId, Profile, PlayerSettings)>> {
        let text = "SELECT id, name, private, preferences, last_game
                    FROM credentials JOIN players ON id = player WHERE credential = ?";
        let found = self.rows(text, values![&*credential.0], |row| {
            let (id, profile) = read_profile(row)?;
            let preferences = serde_json::from_str(&row.get::<String>()?).unwrap_or_default();
            Ok((
                id,
                profile,
                PlayerSettings {
                    preferences,
                    last_game: row.nonzero(GameId)?,
                },
            ))
        });
        Ok(found.await?.pop())
    }

    /// The players whose names look like this: at most one for each form.
    pub async fn players_with_skeleton(
        &mut self,
        skeleton: &NameSkeleton,
    ) -> Result<Vec<PlayerId>> {
        let text = "SELECT id FROM players WHERE upper_form = ? OR lower_form = ?";
        self.column(text, values![&*skeleton.upper, &*skeleton.lower])
            .await
    }

    /// Stores a new player. Trying again after an answer was lost is harmless.
    pub async fn register_player(
        &mut self,
        new_player: &NewPlayer,
        now: Timestamp,
    ) -> Result<RegistrationOutcome> {
        let NewPlayer {
            id,
            profile,
            credential,
        } = new_player;
        let text = "SELECT player FROM credentials WHERE credential = ?";
        match self.value(text, values![&*credential.0]).await? {
            Some(owner) if owner == *id => return Ok(RegistrationOutcome::Done),
            Some(owner) => return Ok(RegistrationOutcome::CredentialTaken(owner)),
            None => {}
        }
        let NameSkeleton { upper, lower } = profile.name.skeleton();
        let text = "INSERT INTO players VALUES (?, ?, ?, ?, 0, ?, '{}', 0, ?)
                    ON CONFLICT DO NOTHING RETURNING id";
        let row = values![
            *id,
            profile.name.as_str(),
            upper,
            lower,
            profile.private,
            now
        ];
        if self.value::<PlayerId>(text, row).await?.is_none() {
            return Ok(RegistrationOutcome::NameTaken);
        }
        self.add_credential(*id, credential, now).await?;
        Ok(RegistrationOutcome::Done)
    }

    pub async fn save_settings(
        &mut self,
        players: &[(PlayerId, PlayerSettings)],
        now: Timestamp,
    ) -> Result<()> {
        let row = |(id, settings): &(PlayerId, PlayerSettings)| -> Vec<Value> {
            let preferences = serde_json::to_string(&settings.preferences).unwrap_or_default();
            values![
                *id,
                preferences,
                settings.last_game.map_or(0, |game| game.0),
                now
            ]
        };
        let text =
            "UPDATE players SET preferences = v.column2, last_game = v.column3, seen_at = v.column4
                    FROM (VALUES {rows}) AS v WHERE id = v.column1";
        self.run_many(text, players.iter().map(row).collect())
            .await
            .map(drop)
    }

    pub async fn name_lock(&mut self, player: PlayerId) -> Result<NameLock> {
        let locked = self
            .value(
                "SELECT name_locked FROM players WHERE id = ?",
                values![player],
            )
            .await?;
        Ok(if locked == Some(true) {
            NameLock::Locked
        } else {
            NameLock::Unlocked
        })
    }

    pub async fn rename(&mut self, player: PlayerId, name: &Name, lock: NameLock) -> Result<()> {
        let NameSkeleton { upper, lower } = name.skeleton();
        let text = "UPDATE players SET name = ?, upper_form = ?, lower_form = ?, name_locked = ?
                    WHERE id = ?";
        self.run(
            text,
            values![
                name.as_str(),
                upper,
                lower,
                lock == NameLock::Locked,
                player
            ],
        )
        .await
    }

    pub async fn set_private(&mut self, player: PlayerId, private: bool) -> Result<()> {
        self.run(
            "UPDATE players SET private = ? WHERE id = ?",
            values![private, player],
        )
        .await
    }

    /// Their credentials, games and places in races go with them.
    pub async fn delete_player(&mut self, player: PlayerId) -> Result<()> {
        self.run("DELETE FROM players WHERE id = ?", values![player])
            .await
    }

    /// Players with no key who have neither been seen nor scored since `before`.
    pub async fn guests_unseen_since(&mut self, before: Timestamp) -> Result<Vec<AbsentGuest>> {
        let text = "SELECT id, (SELECT COUNT(*) FROM games WHERE player = players.id) FROM players
                    WHERE seen_at < ? AND NOT EXISTS
                        (SELECT 1 FROM credentials
                         WHERE player = players.id AND credential LIKE 'SHA256:%')
                    AND NOT EXISTS
                        (SELECT 1 FROM games WHERE player = players.id AND scored_at >= ?)
                    ORDER BY seen_at";
        self.rows(text, values![before, before], |row| {
            Ok(AbsentGuest {
                player: row.get()?,
                games: row.get()?,
            })
        })
        .await
    }

    /// Oldest first.
    pub async fn credentials(&mut self, player: PlayerId) -> Result<Vec<LinkedCredential>> {
        let text = "SELECT credential, added_at FROM credentials
                    WHERE player = ? ORDER BY added_at, credential";
        self.rows(text, values![player], |row| {
            let credential = Credential(row.get::<String>()?.into());
            Ok(LinkedCredential {
                credential,
                added_at: row.get()?,
            })
        })
        .await
    }

    pub async fn add_credential(
        &mut self,
        player: PlayerId,
        credential: &Credential,
        now: Timestamp,
    ) -> Result<()> {
        self.run(
            "INSERT INTO credentials VALUES (?, ?, ?)",
            values![&*credential.0, player, now],
        )
        .await
    }

    pub async fn delete_credential(
        &mut self,
        player: PlayerId,
        credential: &Credential,
    ) -> Result<()> {
        self.run(
            "DELETE FROM credentials WHERE player = ? AND credential = ?",
            values![player, &*credential.0],
        )
        .await
    }

    /// A player has one code at a time.
    pub async fn put_link_code(
        &mut self,
        player: PlayerId,
        code: &LinkCode,
        expires_at: Timestamp,
    ) -> Result<()> {
        let text = "INSERT INTO link_codes VALUES (?, ?, ?) ON CONFLICT (player)
                    DO UPDATE SET code_hash = excluded.code_hash, expires_at = excluded.expires_at";
        self.run(text, values![player, code.hash(), expires_at])
            .await
    }

    pub async fn maker_of_link_code(
        &mut self,
        code: &LinkCode,
        now: Timestamp,
    ) -> Result<Option<PlayerId>> {
        let text = "SELECT player FROM link_codes WHERE code_hash = ? AND expires_at > ?";
        self.value(text, values![code.hash(), now]).await
    }

    /// Uses a code up, and gives the player who made it.
    pub async fn take_link_code(
        &mut self,
        code: &LinkCode,
        now: Timestamp,
    ) -> Result<Option<PlayerId>> {
        let text = "DELETE FROM link_codes WHERE code_hash = ? AND expires_at > ? RETURNING player";
        self.value(text, values![code.hash(), now]).await
    }

    /// Moves all that `joiner` has to `host`, and deletes the joiner.
    /// Gives the games that turned out to be second attempts.
    pub async fn merge_players(&mut self, joiner: PlayerId, host: PlayerId) -> Result<Vec<GameId>> {
        self.end_games_of(joiner).await?;
        let repeats = "UPDATE games SET standing = 2, ended = 1, epoch = epoch + 1
                       WHERE player IN (?, ?) AND event <> 0 AND standing <> 2 AND EXISTS (
                           SELECT 1 FROM games AS other
                           WHERE other.kind = games.kind AND other.event = games.event
                           AND other.player IN (?, ?)
                           AND other.event <> 0 AND other.standing <> 2
                           AND (other.moves = 0, other.started_at, other.id)
                             < (games.moves = 0, games.started_at, games.id))
                       RETURNING id";
        let repeats = self
            .column(repeats, values![joiner, host, joiner, host])
            .await?;
        let shared_races = "DELETE FROM entrants WHERE player = ?
                            AND race IN (SELECT race FROM entrants WHERE player = ?)";
        self.run(shared_races, values![joiner, host]).await?;
        for table in ["games", "entrants", "credentials"] {
            self.run(
                &format!("UPDATE {table} SET player = ? WHERE player = ?"),
                values![host, joiner],
            )
            .await?;
        }
        self.delete_player(joiner).await?;
        Ok(repeats)
    }
}
