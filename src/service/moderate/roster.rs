//! Who is playing now.

use super::Admin;
use crate::cluster::PeerRequest;
use crate::model::id::SessionId;
use crate::model::presence::RosterEntry;
use crate::service::{Services, State, peers};

/// On all servers, longest first.
pub(crate) async fn everyone(admin: &Admin) -> Vec<RosterEntry> {
    let services = admin.services();
    let mut everyone = playing_here(services).await;
    for reply in peers::ask_all(services, PeerRequest::Roster).await {
        everyone.extend(reply.roster);
    }
    let sorting = move || {
        everyone.sort_by_key(|entry| entry.since);
        everyone
    };
    services.background.run(sorting).await
}

pub(in crate::service) async fn playing_here(services: &Services) -> Vec<RosterEntry> {
    let playing = services.state().sessions.playing_ids();
    let entry = |state: &State, &id: &SessionId| {
        let session = state.sessions.get(id)?;
        Some(RosterEntry {
            player: session.player,
            name: state.players.name(session.player),
            address: session.address,
            since: session.since,
            server: services.cluster.server(),
        })
    };
    services.read_each(&playing, entry).await
}
