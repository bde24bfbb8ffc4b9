//! A player's own say over their name, their privacy and their keys.

use super::door::Metered;
use super::state::Unsaved;
use super::transaction::Transaction;
use super::{Hub, PlayerSession, RequestError};
use crate::model::credential::{Credential, LinkCode};
use crate::model::event::{DisconnectReason, Event};
use crate::model::id::PlayerId;
use crate::model::name::Name;
use crate::model::time::{MINUTE, Millis, Timestamp};
use crate::store::Sql;

const CODE_LIFE: Millis = 10 * MINUTE;
const MAX_CREDENTIALS: usize = 32;

/// What came of using a link code. Each names the player who made the code.
pub(crate) enum Linking {
    Joined(Name),
    /// The joiner has this many games, and must agree to hand them over. The code is still good.
    NeedsConsent(Name, usize),
}

impl Transaction<'_> {
    async fn tell_profile(&mut self, player: PlayerId) -> Result<(), RequestError> {
        let profile = self.sql.profile(player).await?.ok_or(RequestError::UnknownPlayer)?;
        self.tell(Event::Profile(player, profile));
        Ok(())
    }
}

impl Hub {
    /// Makes sure that the player is in the database, then starts a transaction.
    pub(super) async fn begin_for(&self, player: PlayerId) -> Result<Transaction<'_>, RequestError> {
        self.state.lock().keep(player);
        self.save_matching(|row| *row == Unsaved::NewPlayer(player)).await?;
        Ok(self.begin().await?)
    }

    /// Refuses a name that someone else has, stored or visiting.
    async fn check_free(&self, sql: &mut Sql, player: PlayerId, name: &Name) -> Result<(), RequestError> {
        let skeleton = name.skeleton();
        let visitor = self.state.lock().reserver_of(&skeleton);
        let mut owners = sql.players_with_skeleton(&skeleton).await?.into_iter().chain(visitor);
        if owners.any(|owner| owner != player) { Err(RequestError::NameTaken) } else { Ok(()) }
    }

    pub(super) async fn rename(
        &self,
        mut change: Transaction<'_>,
        player: PlayerId,
        name: &Name,
        lock: bool,
    ) -> Result<(), RequestError> {
        self.check_free(&mut change.sql, player, name).await?;
        change.sql.rename(player, name, lock).await?;
        change.tell_profile(player).await?;
        change.commit().await?;
        Ok(())
    }
}

impl PlayerSession {
    pub(super) async fn begin_change(&self) -> Result<Transaction<'_>, RequestError> {
        self.admit()?;
        self.hub.spend_change(self.player)?;
        self.hub.begin_for(self.player).await
    }

    pub async fn rename(&self, text: &str) -> Result<Name, RequestError> {
        let name: Name = text.parse()?;
        if self.hub.settings().blocks(&name) {
            return Err(RequestError::NameBlocked);
        }
        // A visitor who is refused has changed nothing, and must not be enrolled.
        self.hub.check_free(&mut self.hub.store.read().await?, self.player, &name).await?;
        let mut change = self.begin_change().await?;
        if change.sql.is_name_locked(self.player).await? {
            return Err(RequestError::NameLocked);
        }
        self.hub.rename(change, self.player, &name, false).await?;
        tracing::info!(player = %self.player, name = name.as_str(), "renamed");
        Ok(name)
    }

    pub async fn set_private(&self, private: bool) -> Result<(), RequestError> {
        let mut change = self.begin_change().await?;
        change.sql.set_private(self.player, private).await?;
        change.tell_profile(self.player).await?;
        change.commit().await?;
        Ok(())
    }

    /// Oldest first, each with the time that it was added.
    pub async fn credentials(&self) -> Result<Vec<(Credential, Timestamp)>, RequestError> {
        let stored = self.hub.store.read().await?.credentials(self.player).await?;
        Ok(if stored.is_empty() { vec![(self.credential.clone(), self.hub.now())] } else { stored })
    }

    pub async fn make_link_code(&self) -> Result<LinkCode, RequestError> {
        let code = LinkCode::new(rand::random());
        let mut change = self.begin_change().await?;
        change.sql.put_link_code(self.player, &code, self.hub.now() + CODE_LIFE).await?;
        change.commit().await?;
        Ok(code)
    }

    /// Joins this visitor, with all that they have, to the player who made the code.
    pub async fn link(&self, code: &LinkCode, consent: bool) -> Result<Linking, RequestError> {
        let (hub, joiner) = (&self.hub, self.player);
        if !self.credential.is_key() && !self.is_kept() {
            return Err(RequestError::NeedsKey);
        }
        self.spend(Metered::Guess).map_err(|_| RequestError::TooManyGuesses)?;
        hub.save().await?;
        let mut change = hub.begin().await?;
        let host = change.sql.take_link_code(code, hub.now()).await?.ok_or(RequestError::UnknownCode)?;
        if host == joiner {
            return Err(RequestError::OwnCode);
        }
        if hub.state.lock().bans.on_player(host).is_some() {
            return Err(RequestError::UnknownCode);
        }
        if change.sql.is_name_locked(joiner).await? {
            return Err(RequestError::JoinerLocked);
        }
        let games = change.sql.count_games_of(joiner).await?;
        if games > 0 && !consent {
            return Ok(Linking::NeedsConsent(hub.name_of(host), games));
        }
        let brought = change.sql.credentials(joiner).await?.len();
        if change.sql.credentials(host).await?.len() + brought.max(1) > MAX_CREDENTIALS {
            return Err(RequestError::TooManyKeys(MAX_CREDENTIALS));
        }
        if brought == 0 {
            change.sql.add_credential(host, &self.credential, hub.now()).await?;
        }
        for repeat in change.sql.merge_players(joiner, host).await? {
            change.tell(Event::Superseded(repeat));
        }
        change.tell(Event::Gone(joiner, DisconnectReason::Linked));
        change.rerank(host).await?;
        change.commit().await?;
        tracing::info!(%joiner, %host, "linked");
        Ok(Linking::Joined(hub.name_of(host)))
    }

    /// `label` is as `keys` shows it, with or without its prefix.
    pub async fn unlink(&self, label: &str) -> Result<(), RequestError> {
        let named = |(credential, _): &(Credential, _)| {
            credential.label() == label
                || credential.label().split_once(':').is_some_and(|(_, rest)| rest == label)
        };
        let (credential, _) =
            self.credentials().await?.into_iter().find(named).ok_or(RequestError::UnknownKey)?;
        self.hub.spend_change(self.player)?;
        let mut change = self.hub.begin().await?;
        if change.sql.credentials(self.player).await?.len() < 2 {
            return Err(RequestError::LastCredential);
        }
        change.sql.delete_credential(self.player, &credential).await?;
        change.tell(Event::Unlinked(self.player, credential));
        change.commit().await?;
        Ok(())
    }

    pub async fn forget(&self) -> Result<(), RequestError> {
        self.hub.spend_change(self.player)?;
        let mut change = self.hub.begin().await?;
        change.sql.delete_player(self.player).await?;
        change.tell(Event::Gone(self.player, DisconnectReason::Forgotten));
        change.commit().await?;
        tracing::info!(player = %self.player, "forgotten");
        Ok(())
    }
}
