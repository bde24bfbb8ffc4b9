//! Who is playing now.

use std::sync::Arc;

use super::Admin;
use crate::cluster::PeerRequest;
use crate::live::SessionInfo;
use crate::model::presence::RosterEntry;
use crate::service::{Services, map_in_slices, peers};

pub(crate) struct Roster {
    /// Longest first.
    pub playing: Vec<RosterEntry>,
    /// False if a server has not replied.
    pub is_whole: bool,
}

/// On all servers.
pub(crate) async fn everyone(admin: &Admin) -> Roster {
    let services = admin.services();
    let mut playing = playing_here(services).await;
    let replies = peers::ask_all(services, PeerRequest::Roster).await;
    let is_whole = replies.len() >= services.health().other_servers;
    playing.extend(replies.into_iter().flat_map(|reply| reply.roster));
    let sorting = move || {
        playing.sort_by_key(|entry| entry.since);
        Roster { playing, is_whole }
    };
    services.background.run(sorting).await
}

pub(in crate::service) async fn playing_here(services: &Services) -> Vec<RosterEntry> {
    let entry = |session: Arc<SessionInfo>| {
        Some(RosterEntry {
            player: session.player,
            name: services.directory.name_even_if_banned(session.player),
            address: session.address,
            since: session.since,
            server: services.cluster.server(),
        })
    };
    map_in_slices(services.core.sessions_playing(), entry).await
}
