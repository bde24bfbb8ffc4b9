//! Memory as the cluster sees it: a copy of the site that events keep up to date.

mod events;
mod reload;

use futures_util::future::BoxFuture;

use super::{Services, State};
use crate::cluster::{Event, Origin, Replica};
use crate::model::id::{ServerId, SessionId};
use crate::model::presence::{Presence, RosterEntry};
use crate::store::{Revision, StoreError};

impl Replica for Services {
    fn apply(&self, origin: Origin, events: Vec<Event>) {
        events::apply_all(self, origin, events);
    }

    fn reload(&self) -> BoxFuture<'_, Result<Revision, StoreError>> {
        Box::pin(reload::reload(self))
    }

    fn presence(&self) -> Presence {
        let state = self.state();
        Presence {
            host_key: state.peers.own_host_key().to_owned(),
            players: state.sessions.people_playing(),
            watchers: state.topics.watcher_counts(),
        }
    }

    fn roster_changed(&self) -> bool {
        self.state().sessions.roster_changed()
    }

    fn take_roster(&self) -> Option<Vec<RosterEntry>> {
        let mut state = self.state();
        if !state.sessions.roster_changed() {
            return None;
        }
        state.sessions.mark_roster_sent();
        let playing = state.sessions.playing_ids().into_iter();
        let entry = |id| roster_entry(&state, id, self.cluster.server());
        Some(playing.filter_map(entry).collect())
    }

    fn is_alive(&self, server: ServerId) -> bool {
        self.state().peers.is_alive(server)
    }

    fn mark_synced(&self) {
        let mut state = self.state();
        let dead = state.peers.mark_synced(self.now());
        if !dead.is_empty() {
            state.topics.mark_lists_changed();
            events::close_copies(&mut state, |server| dead.contains(&server));
        }
    }

    fn mark_sync_failed(&self) {
        let mut state = self.state();
        state.peers.mark_sync_failed(self.now());
        state.sessions.mark_roster_lost();
    }
}

/// `None` if the session has ended.
pub(super) fn roster_entry(state: &State, id: SessionId, server: ServerId) -> Option<RosterEntry> {
    let session = state.sessions.get(id)?;
    Some(RosterEntry {
        player: session.player,
        name: state.players.name(session.player),
        address: session.address,
        since: session.since,
        server,
    })
}
