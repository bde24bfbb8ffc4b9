//! Working with the other servers of a site, over the bus.

pub(super) mod answers;
pub(super) mod copies;
pub(super) mod presence;
pub(super) mod relay;

use super::{Services, State};
use crate::cluster::{PeerReply, PeerRequest};
use crate::model::id::ServerId;

/// Asks every server that can be expected to reply.
pub(super) async fn ask_all(services: &Services, request: PeerRequest) -> Vec<PeerReply> {
    let servers = services.state().peers.heard(services.now());
    services.cluster.ask(servers, request).await
}

/// Drops what memory has of a server that is gone.
pub(super) fn remove(state: &mut State, server: ServerId) {
    tracing::info!(server = server.0, "another server has left the site");
    state.remote_followers.replace(server, &[]);
    copies::close_all(state, |source| source.open_on == Some(server));
    state.topics.mark_lists_changed();
}
