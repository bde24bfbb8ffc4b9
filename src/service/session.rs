//! A logged-in session.

use std::net::IpAddr;
use std::sync::Arc;

use super::Services;
use super::error::RequestError;
use super::viewer::Viewer;
use crate::live::list_readers::ListAge;
use crate::live::sessions::SessionInfo;
use crate::live::waker::Waker;
use crate::model::credential::Credential;
use crate::model::disconnect::DisconnectReason;
use crate::model::id::{PlayerId, SessionId};

/// Says who a use case acts for. Dropping it logs the session out, however it ended.
pub(crate) struct PlayerSession {
    services: Arc<Services>,
    id: SessionId,
    info: Arc<SessionInfo>,
    list_age: Arc<ListAge>,
}

impl PlayerSession {
    /// `id` is what `Sessions::add` returned for `info`.
    pub(super) fn new(
        services: Arc<Services>,
        id: SessionId,
        info: Arc<SessionInfo>,
    ) -> PlayerSession {
        let list_age = Arc::new(ListAge::new(info.waker.clone()));
        PlayerSession {
            services,
            id,
            info,
            list_age,
        }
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

    pub(super) fn list_age(&self) -> &Arc<ListAge> {
        &self.list_age
    }
}

impl Drop for PlayerSession {
    fn drop(&mut self) {
        self.services.list_readers.lock().remove(self.id);
        let mut state = self.services.state();
        let was_playing = state.sessions.remove(self.id);
        if was_playing {
            state.topics.mark_lists_changed();
        }
        state.evict_player_if_idle(self.player());
    }
}
