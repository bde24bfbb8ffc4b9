//! The other servers of the site that are alive. On one server it stays empty.

use crate::model::id::{IdMap, ServerId};
use crate::model::player::WatchTarget;
use crate::model::presence::{MAX_SILENCE, Presence};
use crate::model::time::Timestamp;

struct Peer {
    presence: Presence,
    heard_at: Timestamp,
}

/// A server is here from when it is first heard until it has been silent for [`MAX_SILENCE`].
/// Time during which this server could not listen does not count as silence.
#[derive(Default)]
pub(crate) struct Peers {
    peers: IdMap<ServerId, Peer>,
    cut_off: bool,
    own_host_key: String,
}

impl Peers {
    pub fn count(&self) -> usize {
        self.peers.len()
    }

    /// The fingerprint that the others should have too.
    pub fn own_host_key(&self) -> &str {
        &self.own_host_key
    }

    pub fn set_own_host_key(&mut self, fingerprint: String) {
        self.own_host_key = fingerprint;
    }

    pub fn is_alive(&self, server: ServerId) -> bool {
        self.peers.contains_key(&server)
    }

    pub fn playing_count(&self) -> usize {
        self.peers.values().map(|peer| peer.presence.players).sum()
    }

    pub fn watcher_count(&self, target: WatchTarget) -> usize {
        let counts = self.peers.values().flat_map(|peer| &peer.presence.watchers);
        counts
            .filter(|(watched, _)| *watched == target)
            .map(|(_, count)| count)
            .sum()
    }

    pub fn mark_heard(&mut self, server: ServerId, now: Timestamp) {
        let new = || Peer {
            presence: Presence::default(),
            heard_at: now,
        };
        self.peers.entry(server).or_insert_with(new).heard_at = now;
    }

    /// Returns the server's earlier presence, if this one differs from it.
    pub fn set_presence(&mut self, server: ServerId, presence: Presence) -> Option<Presence> {
        let peer = self
            .peers
            .get_mut(&server)
            .filter(|peer| peer.presence != presence)?;
        Some(std::mem::replace(&mut peer.presence, presence))
    }

    /// Whether the last attempt to hear from the others failed.
    pub fn is_cut_off(&self) -> bool {
        self.cut_off
    }

    pub fn mark_sync_failed(&mut self, now: Timestamp) {
        self.cut_off = true;
        for peer in self.peers.values_mut() {
            peer.heard_at = now;
        }
    }

    /// Notes that all there was to hear has been heard. Removes and returns the silent servers.
    pub fn mark_synced(&mut self, now: Timestamp) -> Vec<ServerId> {
        self.cut_off = false;
        let silent = self
            .peers
            .extract_if(|_, peer| now - peer.heard_at > MAX_SILENCE);
        silent.map(|(server, _)| server).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::id::PlayerId;

    const OTHER: ServerId = ServerId(2);

    #[test]
    fn silence_counts_only_while_this_server_can_listen() {
        let mut peers = Peers::default();
        peers.mark_heard(OTHER, Timestamp(0));
        let outage = Timestamp(10 * MAX_SILENCE);
        peers.mark_sync_failed(outage);
        assert!(peers.is_cut_off());
        assert_eq!(peers.mark_synced(outage + MAX_SILENCE), []);
        assert_eq!(peers.mark_synced(outage + MAX_SILENCE + 1), [OTHER]);
        assert!(!peers.is_cut_off() && !peers.is_alive(OTHER));
    }

    #[test]
    fn counts_add_up_over_servers() {
        let mut peers = Peers::default();
        let target = WatchTarget {
            player: PlayerId(1),
            bot: false,
        };
        let presence = Presence {
            host_key: "key".into(),
            players: 3,
            watchers: vec![(target, 2)],
        };
        for server in [OTHER, ServerId(3)] {
            peers.mark_heard(server, Timestamp(0));
            assert!(peers.set_presence(server, presence.clone()).is_some());
        }
        assert!(peers.set_presence(OTHER, presence).is_none());
        assert_eq!(peers.playing_count(), 6);
        assert_eq!(peers.watcher_count(target), 4);
        assert_eq!(
            peers.watcher_count(WatchTarget {
                bot: true,
                ..target
            }),
            0
        );
    }
}
