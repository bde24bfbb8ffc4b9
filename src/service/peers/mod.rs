//! Working with the other servers of a site, over the bus.

pub(super) mod answers;
pub(super) mod copies;

use super::Services;
use crate::cluster::{PeerReply, PeerRequest};

/// Asks every server that can be expected to reply.
pub(super) async fn ask_all(services: &Services, request: PeerRequest) -> Vec<PeerReply> {
    let servers = services.core.heard_servers(services.now());
    services.cluster.ask(servers, request).await
}
