//! Who is reading, and what is hidden from them.

use std::net::IpAddr;

use super::error::RequestError;
use super::{Services, State};
use crate::model::id::PlayerId;
use crate::model::name::Name;
use crate::model::record::GameRecord;
use crate::model::time::Timestamp;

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

    /// Someone who has not logged in. A members' site shows them nothing.
    pub fn public(services: &'a Services) -> Result<Viewer<'a>, RequestError> {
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

    pub fn name_of(self, player: PlayerId) -> Name {
        self.services.state().players.name(player)
    }

    /// To all but admins, a banned player does not exist.
    pub fn check_player(self, player: PlayerId) -> Result<(), RequestError> {
        let state = self.services.state();
        if state.bans.on_player(player).is_some() || !state.players.is_known(player) {
            return Err(RequestError::UnknownPlayer);
        }
        Ok(())
    }

    /// Whether this viewer may see a game's board and moves. A banned player's games do not exist.
    pub fn check_game(self, record: &GameRecord) -> Result<(), RequestError> {
        let now = self.services.now();
        let state = self.services.state();
        if state.bans.on_player(record.player).is_some() {
            return Err(RequestError::UnknownGame);
        }
        self.check_daily(record, now)?;
        if record.is_over(now) {
            return Ok(());
        }
        self.check_privacy(&state, record.player)
    }

    /// Other players' dailies are hidden until the day ends.
    pub(super) fn check_daily(
        self,
        record: &GameRecord,
        now: Timestamp,
    ) -> Result<(), RequestError> {
        if record.kind.is_todays_daily(now) && self.player != Some(record.player) {
            return Err(RequestError::DailyHidden);
        }
        Ok(())
    }

    /// A private player's games in progress are hidden from everyone else.
    pub(super) fn check_privacy(self, state: &State, player: PlayerId) -> Result<(), RequestError> {
        if self.player != Some(player) && state.players.is_private(player) {
            return Err(RequestError::Private(state.players.name(player)));
        }
        Ok(())
    }
}
