//! A logged-in session.

use std::net::IpAddr;
use std::sync::Arc;

use super::Services;
use super::error::RequestError;
use super::viewer::Viewer;
use crate::live::SessionInfo;
use crate::live::waker::Waker;
use crate::model::credential::Credential;
use crate::model::disconnect::DisconnectReason;
use crate::model::id::{PlayerId, SessionId};

/// Says who a use case acts for. Dropping it logs the session out, however it ended.
pub(crate) struct PlayerSession {
    services: Arc<Services>,
    id: SessionId,
    info: Arc<SessionInfo>,
}

impl PlayerSession {
    /// `id` is what `Sessions::add` returned for `info`.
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

    pub fn waker(&self) -> &Arc<Waker> {
        &self.info.waker
    }

    /// For the use cases that only read.
    pub fn viewer(&self) -> Viewer<'_> {
        Viewer::new(&self.services, Some(self.player())).at(self.address())
    }

    /// The error for work that finds its player deleted.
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
