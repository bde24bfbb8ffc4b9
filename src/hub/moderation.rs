//! What admins can do. Each action reaches every server at once, and is logged.

use super::transaction::Transaction;
use super::{Hub, PlayerSession, RequestError};
use crate::model::ban::{BanExpiry, BanTarget, Bans, parse_range};
use crate::model::credential::Credential;
use crate::model::event::{DisconnectReason, Event};
use crate::model::id::{GameId, PlayerId};
use crate::model::name::Name;
use crate::model::time::{Millis, Timestamp};
use crate::store::{RosterEntry, StoreError};

/// Guests deleted in one transaction, so that saves get their turns in between.
const PRUNED_AT_ONCE: usize = 200;

/// Proof that a visit came with an admin's key.
pub(crate) struct Admin<'a> {
    visit: &'a PlayerSession,
    hub: &'a Hub,
}

#[derive(serde::Serialize)]
pub(crate) struct Status {
    pub version: &'static str,
    pub server: i64,
    pub uptime_seconds: i64,
    pub servers: usize,
    pub connections: u32,
    pub playing: usize,
    pub players: usize,
    pub moves: u64,
    pub unsaved_moves: usize,
    pub save_lag_ms: Millis,
    pub save_failures: u64,
    pub overloaded: bool,
}

impl PlayerSession {
    pub fn as_admin(&self) -> Result<Admin<'_>, RequestError> {
        self.hub.check_admin(&self.credential).map(|()| Admin { visit: self, hub: &self.hub })
    }
}

impl Transaction<'_> {
    async fn publish_bans(&mut self) -> Result<(), StoreError> {
        let bans = self.sql.bans().await?;
        self.tell(Event::Bans(bans));
        Ok(())
    }

    /// Says whether there was such a ban.
    async fn lift(mut self, banned: BanTarget) -> Result<bool, StoreError> {
        let lifted = self.sql.unban(banned).await?;
        self.publish_bans().await?;
        if let BanTarget::Player(player) = banned {
            self.rerank(player).await?;
        }
        self.commit().await.map(|()| lifted)
    }
}

impl Hub {
    pub fn check_admin(&self, credential: &Credential) -> Result<(), RequestError> {
        if self.settings().admins.contains(credential) {
            return Ok(());
        }
        tracing::warn!(key = credential.label(), "refused an admin command");
        Err(RequestError::NotAdmin)
    }

    pub fn status(&self) -> Status {
        let (connections, now) = (self.door.lock().connections, self.now());
        let state = self.state.lock();
        Status {
            version: env!("CARGO_PKG_VERSION"),
            server: self.server.0,
            uptime_seconds: (now - self.started_at) / 1000,
            servers: 1 + state.peers.len(),
            connections,
            playing: state.playing_on_site(),
            players: state.profiles.len(),
            moves: self.metrics.moves.get(),
            unsaved_moves: state.unsaved_moves,
            save_lag_ms: if state.unsaved.is_empty() { 0 } else { now - state.saved_until },
            save_failures: self.metrics.save_failures.get(),
            overloaded: self.is_overloaded(),
        }
    }

    pub(super) async fn lift_ended_bans(&self) -> Result<(), StoreError> {
        let ended = || {
            let (state, now) = (self.state.lock(), self.now());
            state.bans.0.iter().find(|(_, term)| term.has_ended(now)).map(|(&banned, _)| banned)
        };
        while ended().is_some() {
            // Beginning catches up with other servers, which may have renewed the ban.
            let change = self.begin().await?;
            let Some(banned) = ended() else { break };
            change.lift(banned).await?;
            tracing::info!(target = self.describe(banned), "a ban has ended");
        }
        Ok(())
    }

    pub fn describe(&self, banned: BanTarget) -> String {
        match banned {
            BanTarget::Player(player) => match self.name_of(player) {
                name if parse_range(name.as_str()).is_some() => format!("@{name}"),
                name => name.to_string(),
            },
            BanTarget::Range(range) => range.to_string(),
        }
    }
}

impl Admin<'_> {
    fn log(&self, action: &str, target: &str) {
        tracing::info!(admin = self.visit.credential.label(), action, target, "admin action");
    }

    /// Everyone who is playing, on all servers, longest first.
    pub async fn who(&self) -> Result<Vec<RosterEntry>, RequestError> {
        let shared = self.hub.store.is_shared();
        let mut visitors = if shared { self.hub.store.read().await?.rosters().await? } else { Vec::new() };
        let state = self.hub.state.lock();
        visitors.retain(|visitor| state.peers.contains_key(&visitor.server));
        visitors.extend(state.roster());
        visitors.sort_by_key(|visitor| visitor.since);
        Ok(visitors)
    }

    pub async fn kick(&self, name: &str) -> Result<Name, RequestError> {
        // A visitor who has not moved is known only to their own server, and to its roster.
        let (player, name) = match self.who().await?.into_iter().find(|visitor| visitor.name.as_str() == name)
        {
            Some(visitor) => (visitor.player, visitor.name),
            None => self.hub.player_named(name).await.map(|player| (player, self.hub.name_of(player)))?,
        };
        self.hub.broadcast(Event::Kicked(player)).await?;
        self.log("kick", name.as_str());
        Ok(name)
    }

    /// Text that reads as an address is one. `@` before it makes it a name.
    async fn target(&self, text: &str) -> Result<BanTarget, RequestError> {
        if let Some(range) = parse_range(text) {
            return Ok(BanTarget::Range(range));
        }
        let name = text.strip_prefix('@').filter(|name| parse_range(name).is_some()).unwrap_or(text);
        match self.hub.player_named(name).await {
            Err(RequestError::UnknownPlayer) => Err(RequestError::UnknownTarget),
            player => player.map(BanTarget::Player),
        }
    }

    pub async fn ban(&self, target: &str, span: Option<Millis>) -> Result<(String, BanExpiry), RequestError> {
        let (banned, term) = (self.target(target).await?, BanExpiry(span.map(|span| self.hub.now() + span)));
        let mut change = match banned {
            BanTarget::Player(player) if player != self.visit.player => self.hub.begin_for(player).await?,
            BanTarget::Range(range) if !range.contains(&self.visit.address) => self.hub.begin().await?,
            _ => return Err(RequestError::OwnBan),
        };
        change.sql.ban(banned, term).await?;
        change.publish_bans().await?;
        change.commit().await?;
        self.log("ban", &format!("{} {term}", self.hub.describe(banned)));
        Ok((self.hub.describe(banned), term))
    }

    pub async fn unban(&self, target: &str) -> Result<String, RequestError> {
        let banned = self.target(target).await?;
        if !self.hub.begin().await?.lift(banned).await? {
            return Err(RequestError::UnknownBan);
        }
        self.log("unban", &self.hub.describe(banned));
        Ok(self.hub.describe(banned))
    }

    pub fn bans(&self) -> Bans {
        self.hub.state.lock().bans.clone()
    }

    /// Unless `lock` is false, the player cannot change the name again.
    pub async fn rename(&self, old: &str, new: &str, lock: bool) -> Result<Name, RequestError> {
        let (player, name) = (self.hub.player_named(old).await?, new.parse()?);
        let old = self.hub.name_of(player);
        self.hub.rename(self.hub.begin_for(player).await?, player, &name, lock).await?;
        self.log("rename", &format!("{old} to {name}"));
        Ok(name)
    }

    pub async fn remove(&self, game: GameId) -> Result<Name, RequestError> {
        self.hub.save().await?;
        let mut change = self.hub.begin().await?;
        let player = change.sql.remove_game(game).await?.ok_or(RequestError::UnknownGame)?;
        change.tell(Event::Removed(game));
        change.rerank(player).await?;
        change.commit().await?;
        self.log("remove", &game.to_string());
        Ok(self.hub.name_of(player))
    }

    /// Guests who have not been seen since `before`, with the number of their games.
    pub async fn guests_unseen_since(&self, before: Timestamp) -> Result<Vec<(PlayerId, u64)>, RequestError> {
        let mut guests = self.hub.store.read().await?.guests_unseen_since(before).await?;
        let state = self.hub.state.lock();
        // Deleting a banned guest would lift the ban's hold on their name.
        guests.retain(|&(guest, _)| {
            !state.online.contains_key(&guest)
                && state.games_of(guest).next().is_none()
                && state.bans.on_player(guest).is_none()
        });
        Ok(guests)
    }

    pub async fn prune(&self, guests: &[(PlayerId, u64)]) -> Result<(), RequestError> {
        for guests in guests.chunks(PRUNED_AT_ONCE) {
            let mut change = self.hub.begin().await?;
            for &(guest, _) in guests {
                change.sql.delete_player(guest).await?;
                change.tell(Event::Gone(guest, DisconnectReason::Forgotten));
            }
            change.commit().await?;
        }
        self.log("prune", &format!("{} guests", guests.len()));
        Ok(())
    }

    pub async fn announce(&self, text: String) -> Result<(), RequestError> {
        self.hub.broadcast(Event::Announcement(text.clone())).await?;
        self.log("announce", &text);
        Ok(())
    }
}
