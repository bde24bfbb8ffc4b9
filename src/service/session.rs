//! Who a use case acts for: a logged-in session, or a viewer who only reads.

use std::net::IpAddr;
use std::sync::Arc;

use super::error::RequestError;
use super::{Result, Services};
use crate::live::waker::Waker;
use crate::live::{Hidden, SessionInfo};
use crate::model::accounts::{Credential, DisconnectReason, Name};
use crate::model::id::{GameId, PlayerId, SessionId};
use crate::model::play::GameRecord;

/// A logged-in session, which says who a use case acts for. Dropping it logs the session out,
/// however it ended.
pub(crate) struct PlayerSession {
    services: Arc<Services>,
    id: SessionId,
    info: Arc<SessionInfo>,
}

impl PlayerSession {
    /// Wraps a session that the core has logged in.
    pub(super) fn new(
        services: Arc<Services>,
        id: SessionId,
        info: Arc<SessionInfo>,
    ) -> PlayerSession {
        PlayerSession { services, id, info }
    }

    pub fn services(&self) -> &Arc<Services> {
        &self.services
    }

    pub fn player(&self) -> PlayerId {
        self.info.player
    }

    pub fn credential(&self) -> &Credential {
        &self.info.credential
    }

    pub fn is_admin(&self) -> bool {
        let settings = self.services.settings();
        settings.is_admin(self.credential(), self.address())
    }

    pub fn waker(&self) -> &Arc<Waker> {
        &self.info.waker
    }

    /// Returns the player as a viewer, for the use cases that only read.
    pub fn viewer(&self) -> Viewer<'_> {
        Viewer::new(&self.services, Some(self.player())).at(self.address())
    }

    /// Returns the error for work that finds its player deleted.
    pub(super) fn why_gone(&self) -> RequestError {
        let reason = self.waker().disconnect_reason();
        reason.unwrap_or(DisconnectReason::Forgotten).into()
    }

    pub(super) fn id(&self) -> SessionId {
        self.id
    }

    pub fn address(&self) -> IpAddr {
        self.info.address
    }
}

impl Drop for PlayerSession {
    fn drop(&mut self) {
        self.services.core.log_out(self.id, self.player());
    }
}

/// Whoever a use case reads for. They need not be a player.
#[derive(Clone, Copy)]
pub(crate) struct Viewer<'a> {
    services: &'a Services,
    player: Option<PlayerId>,
    /// What the viewer loads counts against this address's share.
    address: Option<IpAddr>,
}

impl<'a> Viewer<'a> {
    pub fn new(services: &'a Services, player: Option<PlayerId>) -> Viewer<'a> {
        Viewer {
            services,
            player,
            address: None,
        }
    }

    pub fn at(self, address: IpAddr) -> Viewer<'a> {
        Viewer {
            address: Some(address),
            ..self
        }
    }

    pub(super) fn address(self) -> Option<IpAddr> {
        self.address
    }

    /// Returns a viewer who has not logged in. It fails on a members' site, which shows them
    /// nothing.
    pub fn public(services: &'a Services) -> Result<Viewer<'a>> {
        if services.settings().is_members_only() {
            return Err(RequestError::MembersOnly);
        }
        Ok(Viewer::new(services, None))
    }

    pub fn services(self) -> &'a Services {
        self.services
    }

    pub fn player(self) -> Option<PlayerId> {
        self.player
    }

    /// Returns the name of a player who is already on show, or `?` if they have just been erased.
    pub fn name_of(self, player: PlayerId) -> Name {
        self.services.directory.name_even_if_banned(player)
    }

    /// Refuses a banned player as an unknown one.
    pub fn check_player(self, player: PlayerId) -> Result<()> {
        self.services
            .directory
            .visible(player)
            .map(drop)
            .ok_or(RequestError::UnknownPlayer)
    }

    /// Lists those of these games whose boards this viewer may not see.
    pub fn hidden_among(self, records: &[GameRecord]) -> Vec<GameId> {
        let hidden = records
            .iter()
            .filter(|record| self.check_game(record).is_err());
        hidden.map(|record| record.id).collect()
    }

    /// Checks that this viewer may see a game's board and moves. A banned player's games count as
    /// unknown.
    pub fn check_game(self, record: &GameRecord) -> Result<()> {
        match self
            .services
            .directory
            .check_game(self.player, record, self.services.now())
        {
            Err(Hidden::Player) => Err(RequestError::UnknownGame),
            checked => Ok(checked?),
        }
    }
}
