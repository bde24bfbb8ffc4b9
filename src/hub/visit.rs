//! A session's stay: finding out who it is, and cleaning up after it.

use std::net::IpAddr;
use std::sync::Arc;

use super::door::Metered;
use super::state::{Online, Registration, SessionEntry, SessionId, State};
use super::{Hub, RequestError, Waker};
use crate::model::credential::{Credential, Login};
use crate::model::event::DisconnectReason;
use crate::model::id::PlayerId;
use crate::model::name::Name;
use crate::model::player::{PlayerSettings, Preferences, Profile};
use crate::store::{Sql, StoreError};

/// A session's hold on the hub. Everything that a player does goes through one.
pub(crate) struct PlayerSession {
    pub hub: Arc<Hub>,
    pub player: PlayerId,
    pub credential: Credential,
    pub waker: Arc<Waker>,
    pub(super) id: SessionId,
    pub(super) address: IpAddr,
}

/// A player who is not in memory yet.
struct Arrival {
    player: PlayerId,
    profile: Profile,
    settings: PlayerSettings,
    footing: Registration,
}

impl Hub {
    /// Finds the login's player, or makes one that stays in memory until it does something.
    pub async fn visit(
        self: &Arc<Hub>,
        login: &Login,
        address: IpAddr,
        waker: Arc<Waker>,
    ) -> Result<PlayerSession, RequestError> {
        let credential = login.credential();
        let mut arrival = None;
        loop {
            {
                let mut state = self.state.lock();
                let known = state.logins.get(&credential).copied();
                if let Some(player) = known.or_else(|| state.take_in(arrival.take()?, &credential)) {
                    let id = SessionId(state.next_ticket());
                    let (credential, since) = (credential.clone(), self.now());
                    let visiting = SessionEntry {
                        player,
                        credential,
                        address,
                        since,
                        waker: waker.clone(),
                        playing: false,
                    };
                    let refused = state.register(id, visiting);
                    drop(state);
                    let visit = PlayerSession {
                        hub: self.clone(),
                        player,
                        credential: login.credential(),
                        waker,
                        id,
                        address,
                    };
                    return refused.map_or(Ok(visit), |why| Err(why.into()));
                }
            }
            arrival = Some(self.identify(login, &credential).await?);
        }
    }

    async fn identify(&self, login: &Login, credential: &Credential) -> Result<Arrival, RequestError> {
        let mut sql = self.store.read().await?;
        if let Some((player, profile, settings)) = sql.player_with(credential).await? {
            return Ok(Arrival { player, profile, settings, footing: Registration::Enrolled });
        }
        let (Login::Key { suggested_name, .. } | Login::NewGuest { suggested_name, .. }) = login else {
            return Err(RequestError::UnknownPass);
        };
        Ok(Arrival {
            player: PlayerId(self.next_id()),
            profile: Profile {
                name: self.free_name(&mut sql, suggested_name.clone(), credential).await?,
                private: false,
            },
            settings: PlayerSettings::default(),
            footing: Registration::Visitor { credential: credential.clone(), admitted: false },
        })
    }

    /// The suggested name if it is free and allowed, and otherwise a made-up one.
    /// That follows from the credential, so that a visitor who is not stored keeps it from visit to visit.
    pub(super) async fn free_name(
        &self,
        sql: &mut Sql,
        suggested: Option<Name>,
        credential: &Credential,
    ) -> Result<Name, StoreError> {
        // Past this the blocked words are ignored, as they may rule out every made-up name.
        const FUSSY_ATTEMPTS: u32 = 32;
        let (mut name, mut attempt) =
            (suggested.unwrap_or_else(|| Name::generated(credential.hash_number(0), 0)), 0);
        loop {
            let skeleton = name.skeleton();
            let allowed = attempt > FUSSY_ATTEMPTS || !self.settings().blocks(&name);
            if allowed
                && self.state.lock().reserver_of(&skeleton).is_none()
                && sql.players_with_skeleton(&skeleton).await?.is_empty()
            {
                return Ok(name);
            }
            name = Name::generated(credential.hash_number(attempt + 1), attempt);
            attempt += 1;
        }
    }
}

impl State {
    /// `None` if another visitor took the name in the meantime.
    fn take_in(&mut self, arrival: Arrival, credential: &Credential) -> Option<PlayerId> {
        let Arrival { player, profile, settings, footing } = arrival;
        if footing != Registration::Enrolled && self.reserver_of(&profile.name.skeleton()).is_some() {
            return None;
        }
        let online = self.online.entry(player).or_insert_with(|| Online {
            footing,
            settings,
            changes: 0,
            visits: Vec::new(),
            credentials: Vec::new(),
            seating: Arc::default(),
        });
        online.credentials.push(credential.clone());
        self.logins.insert(credential.clone(), player);
        if !self.profiles.contains_key(&player) {
            self.set_profile(player, profile);
        }
        Some(player)
    }

    /// Records a visit, and says why it must end at once, if it must.
    fn register(&mut self, id: SessionId, visiting: SessionEntry) -> Option<DisconnectReason> {
        let refused = self.ban_on(&visiting).or(self.closing.then_some(DisconnectReason::Shutdown));
        if let Some(online) = self.online.get_mut(&visiting.player) {
            online.visits.push(id);
        }
        self.visits.insert(id, visiting);
        refused
    }

    pub(super) fn ban_on(&self, visiting: &SessionEntry) -> Option<DisconnectReason> {
        self.bans
            .on_player(visiting.player)
            .or_else(|| self.bans.on_address(visiting.address))
            .map(DisconnectReason::Banned)
    }

    /// Here and on the other servers.
    pub(super) fn playing_on_site(&self) -> usize {
        self.playing + self.peers.values().map(|peer| peer.presence.players).sum::<usize>()
    }
}

impl PlayerSession {
    /// Counts a new player against their address. Call it before anything that may be saved.
    pub fn admit(&self) -> Result<(), RequestError> {
        let mut state = self.hub.state.lock();
        if let Some(Online { footing: Registration::Visitor { admitted: admitted @ false, .. }, .. }) =
            state.online.get_mut(&self.player)
        {
            self.spend(Metered::NewPlayer).map_err(|_| RequestError::TooManyNewPlayers)?;
            *admitted = true;
        }
        Ok(())
    }

    /// Joins those who are playing: counted, listed, and kept up to date.
    pub fn appear(&self) -> Result<(), RequestError> {
        self.admit()?;
        let mut state = self.hub.state.lock();
        if let Some(visiting @ SessionEntry { playing: false, .. }) = state.visits.get_mut(&self.id) {
            visiting.playing = true;
            state.playing += 1;
            state.roster_changed = true;
            state.version += 1;
            state.change_habits(self.player, |_| {});
        }
        Ok(())
    }

    pub fn profile(&self) -> Profile {
        let profile = self.hub.state.lock().profiles.get(&self.player).cloned();
        profile.unwrap_or_else(|| Profile { name: Name::stored("?"), private: false })
    }

    /// Whether the player has done anything that is kept.
    pub fn is_kept(&self) -> bool {
        let state = self.hub.state.lock();
        state
            .online
            .get(&self.player)
            .is_some_and(|online| !matches!(online.footing, Registration::Visitor { .. }))
    }

    pub(super) fn settings(&self) -> PlayerSettings {
        self.hub.state.lock().online.get(&self.player).map(|online| online.settings).unwrap_or_default()
    }

    pub fn preferences(&self) -> Preferences {
        self.settings().preferences
    }

    pub fn prefer(&self, change: impl FnOnce(&mut Preferences)) {
        let mut state = self.hub.state.lock();
        state.keep(self.player);
        state.change_habits(self.player, |settings| change(&mut settings.preferences));
        state.version += 1;
    }
}

impl Drop for PlayerSession {
    fn drop(&mut self) {
        let mut state = self.hub.state.lock();
        if state.visits.remove(&self.id).is_some_and(|visiting| visiting.playing) {
            state.playing -= 1;
            state.roster_changed = true;
            state.version += 1;
        }
        if let Some(online) = state.online.get_mut(&self.player) {
            online.visits.retain(|&visit| visit != self.id);
        }
        state.evict_player_if_idle(self.player);
    }
}
