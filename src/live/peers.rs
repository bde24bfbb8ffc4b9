//! The other servers of the site that are alive. On one server it stays empty.

use crate::model::id::{GameId, IdMap, ServerId};
use crate::model::leaderboard::RankedScore;
use crate::model::presence::{LEASE_LENGTH, Presence, ServerLease};
use crate::model::time::{Millis, SECOND, Timestamp};

/// A server that has said nothing on the bus for this long is not expected to reply.
const MAX_SILENCE: Millis = 3 * SECOND;
/// Every ranked game in play is named in its server's presence at least this often.
pub(crate) const SCORES_REPEAT_SECONDS: i64 = 30;

struct Peer {
    host_key: String,
    players: usize,
    live_games: usize,
    heard_at: Timestamp,
    /// Its games that stand on a leaderboard, and when it last named each.
    ranked_games: IdMap<GameId, Timestamp>,
}

impl Peer {
    fn new(now: Timestamp) -> Peer {
        Peer {
            host_key: String::new(),
            players: 0,
            live_games: 0,
            heard_at: now,
            ranked_games: IdMap::default(),
        }
    }

    fn is_heard(&self, now: Timestamp) -> bool {
        now - self.heard_at <= MAX_SILENCE
    }
}

/// What a presence has changed.
pub(crate) struct PresenceChange {
    pub has_new_count: bool,
    pub has_new_host_key: bool,
    pub has_new_ranked_game: bool,
}

/// A server is here while it holds its lease, or is heard on the bus.
///
/// After an outage of the database all leases have expired, so the servers get the length of a
/// lease to renew them.
pub(crate) struct Peers {
    peers: IdMap<ServerId, Peer>,
    /// The highest id that the database has listed, or this server's own. A later server is new,
    /// and so not dead.
    last_listed: ServerId,
    failed_at: Option<Timestamp>,
    cut_off_since: Option<Timestamp>,
    has_lost_peer: bool,
    own_host_key: String,
}

/// Who is there.
impl Peers {
    pub fn new(here: ServerId) -> Peers {
        Peers {
            peers: IdMap::default(),
            last_listed: here,
            failed_at: None,
            cut_off_since: None,
            has_lost_peer: false,
            own_host_key: String::new(),
        }
    }

    pub fn count(&self) -> usize {
        self.peers.len()
    }

    pub fn is_alive(&self, server: ServerId) -> bool {
        self.peers.contains_key(&server) || server > self.last_listed
    }

    /// Whether one of them started before this server.
    pub fn has_older_than(&self, server: ServerId) -> bool {
        self.peers.keys().any(|&other| other < server)
    }

    /// Those that can be expected to reply.
    pub fn heard(&self, now: Timestamp) -> Vec<ServerId> {
        let heard = self.peers.iter().filter(|(_, peer)| peer.is_heard(now));
        heard.map(|(&server, _)| server).collect()
    }

    /// Those that hold a lease, and are not heard on the bus.
    pub fn unheard_count(&self, now: Timestamp) -> usize {
        self.count() - self.heard(now).len()
    }

    pub fn mark_heard(&mut self, server: ServerId, now: Timestamp) {
        let peer = self.peers.entry(server).or_insert_with(|| Peer::new(now));
        peer.heard_at = now;
    }

    /// Whether the last attempt to read the others' events failed.
    pub fn is_cut_off(&self) -> bool {
        self.cut_off_since.is_some()
    }

    /// Whether that has lasted long enough for the others to take this server for dead.
    pub fn has_lost_lease(&self, now: Timestamp) -> bool {
        self.cut_off_since
            .is_some_and(|since| now - since >= LEASE_LENGTH)
    }

    pub fn mark_sync_failed(&mut self, now: Timestamp) {
        self.cut_off_since.get_or_insert(now);
        self.failed_at = Some(now);
    }

    /// Whether an expired lease now means that its server is dead.
    pub fn trusts_leases(&self, now: Timestamp) -> bool {
        self.failed_at.is_none_or(|at| now - at > LEASE_LENGTH)
    }

    /// Takes the leases as the database has them. Removes and returns the servers that are gone.
    pub fn mark_synced(
        &mut self,
        leases: &[(ServerId, ServerLease)],
        now: Timestamp,
    ) -> Vec<ServerId> {
        self.cut_off_since = None;
        for &(server, lease) in leases {
            self.last_listed = self.last_listed.max(server);
            if lease == ServerLease::Held {
                self.peers.entry(server).or_insert_with(|| Peer::new(now));
            }
        }
        let leases: IdMap<_, _> = leases.iter().copied().collect();
        let trusts_leases = self.trusts_leases(now);
        let is_gone = |server: &ServerId, peer: &mut Peer| match leases.get(server) {
            Some(ServerLease::Held) => false,
            Some(ServerLease::GivenUp) => true,
            // A failover can take a server's row with it.
            Some(ServerLease::Expired) | None => trusts_leases && !peer.is_heard(now),
        };
        let gone = self.peers.extract_if(is_gone);
        let gone: Vec<_> = gone.map(|(server, _)| server).collect();
        self.has_lost_peer |= !gone.is_empty();
        gone
    }

    /// Whether a server has gone since the last call.
    pub fn take_loss(&mut self) -> bool {
        std::mem::take(&mut self.has_lost_peer)
    }
}

/// What they have said.
impl Peers {
    /// The fingerprint that the others should have too.
    pub fn own_host_key(&self) -> &str {
        &self.own_host_key
    }

    pub fn set_own_host_key(&mut self, fingerprint: String) {
        self.own_host_key = fingerprint;
    }

    pub fn playing_count(&self) -> usize {
        self.peers.values().map(|peer| peer.players).sum()
    }

    pub fn live_game_count(&self) -> usize {
        self.peers.values().map(|peer| peer.live_games).sum()
    }

    /// Whether a game on a leaderboard is being played on another server.
    pub fn is_playing(&self, game: GameId) -> bool {
        let mut peers = self.peers.values();
        peers.any(|peer| peer.ranked_games.contains_key(&game))
    }

    pub fn mark_game_closed(&mut self, game: GameId) {
        for peer in self.peers.values_mut() {
            peer.ranked_games.remove(&game);
        }
    }

    pub fn set_presence(
        &mut self,
        server: ServerId,
        presence: &Presence,
        now: Timestamp,
    ) -> PresenceChange {
        let peer = self.peers.entry(server).or_insert_with(|| Peer::new(now));
        let is_new = |score: &RankedScore| !peer.ranked_games.contains_key(&score.entry.game);
        let change = PresenceChange {
            has_new_ranked_game: presence.scores.iter().any(is_new),
            has_new_count: peer.players != presence.players,
            has_new_host_key: peer.host_key != presence.host_key,
        };
        peer.host_key.clone_from(&presence.host_key);
        peer.players = presence.players;
        peer.live_games = presence.live_games;
        let named = presence.scores.iter().map(|score| (score.entry.game, now));
        peer.ranked_games.extend(named);
        let max_age = SCORES_REPEAT_SECONDS * SECOND + MAX_SILENCE;
        peer.ranked_games.retain(|_, &mut at| now - at <= max_age);
        change
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HERE: ServerId = ServerId(1);
    const OTHER: ServerId = ServerId(2);
    const EXPIRED: &[(ServerId, ServerLease)] = &[(OTHER, ServerLease::Expired)];

    #[test]
    fn after_an_outage_a_server_has_time_to_renew_its_lease() {
        let mut peers = Peers::new(HERE);
        peers.mark_synced(&[(OTHER, ServerLease::Held)], Timestamp(0));
        let outage = Timestamp(10 * LEASE_LENGTH);
        peers.mark_sync_failed(outage);
        assert!(peers.is_cut_off());
        assert_eq!(peers.mark_synced(EXPIRED, outage + LEASE_LENGTH), []);
        let later = outage + LEASE_LENGTH + 1;
        assert_eq!(peers.mark_synced(EXPIRED, later), [OTHER]);
        assert!(!peers.is_cut_off() && !peers.is_alive(OTHER));
        assert!(peers.is_alive(ServerId(3)));
    }

    #[test]
    fn a_server_without_a_row_is_dead_if_it_is_older_or_falls_silent() {
        let mut peers = Peers::new(ServerId(5));
        assert!(!peers.is_alive(OTHER));
        peers.mark_heard(OTHER, Timestamp(0));
        assert_eq!(peers.mark_synced(&[], Timestamp(MAX_SILENCE)), []);
        assert_eq!(peers.mark_synced(&[], Timestamp(MAX_SILENCE + 1)), [OTHER]);
    }

    #[test]
    fn a_server_that_is_heard_stays_until_it_gives_up_its_lease() {
        let mut peers = Peers::new(HERE);
        peers.mark_heard(OTHER, Timestamp(0));
        assert_eq!(peers.mark_synced(EXPIRED, Timestamp(MAX_SILENCE)), []);
        let given_up = [(OTHER, ServerLease::GivenUp)];
        assert_eq!(peers.mark_synced(&given_up, Timestamp(0)), [OTHER]);
    }
}
