//! What this server knows of the site's other servers, and what it has to send them.
//!
//! Each server sends all others its presence once a second. Every server ranks every player, so the
//! presence has the scores in play: those near the top each time, and the rest in turns. A game that
//! someone watches from another server is sent with each move, and is kept there as a copy.

use std::collections::hash_map::Entry;

use super::games::{GameSource, LoadedGame};
use super::{Core, State};
use crate::cluster::{BusMessage, Event, Presence};
use crate::model::id::{GameId, IdMap, IdSet, ServerId};
use crate::model::play::{GameRecord, StoredGame, Topic};
use crate::model::rankings::RankedScore;
use crate::model::site::{LEASE_LENGTH, ServerLease};
use crate::model::time::{Millis, SECOND, Timestamp};

/// A server that has said nothing on the bus for this long is not expected to reply.
const MAX_SILENCE: Millis = 3 * SECOND;
/// Every ranked game in play is named in its server's presence at least this often.
const SCORES_REPEAT_SECONDS: i64 = 30;
/// The scores in this many first places of each leaderboard are sent every second.
const PROMPT_PLACES: usize = 100;
/// A watched game is sent again every two seconds, so a copy that is silent this long is closed.
const MAX_COPY_AGE: Millis = 7 * SECOND;

struct Peer {
    host_key: String,
    players: usize,
    live_games: usize,
    heard_at: Timestamp,
    /// The server's games that stand on a leaderboard, and when it last named each.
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
pub(super) struct PresenceChange {
    pub has_new_count: bool,
    pub has_new_host_key: bool,
    pub has_new_ranked_game: bool,
}

/// The other servers. One counts as alive while it holds its lease, or is heard on the bus.
///
/// After an outage of the database all leases have expired, so the servers get the length of a
/// lease to renew them.
pub(super) struct Peers {
    peers: IdMap<ServerId, Peer>,
    /// The highest id that the database has listed, or this server's own. A later server is new,
    /// and so not dead.
    last_listed: ServerId,
    failed_at: Option<Timestamp>,
    cut_off_since: Option<Timestamp>,
    has_lost_peer: bool,
    own_host_key: String,
}

/// Which servers are alive.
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

    /// Whether another server started before this one.
    pub fn has_older_than(&self, server: ServerId) -> bool {
        self.peers.keys().any(|&other| other < server)
    }

    /// Lists the servers that can be expected to reply.
    pub fn heard(&self, now: Timestamp) -> Vec<ServerId> {
        let heard = self.peers.iter().filter(|(_, peer)| peer.is_heard(now));
        heard.map(|(&server, _)| server).collect()
    }

    /// Counts the servers that hold a lease, and are not heard on the bus.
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

    /// Whether this server has been cut off for long enough that the others take it for dead.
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
}

/// What the other servers have said.
impl Peers {
    pub fn playing_count(&self) -> usize {
        self.peers.values().map(|peer| peer.players).sum()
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

/// The subscribers on other servers. `totals` is the sum of `by_server`, so that a move looks up
/// one entry for any number of servers. Neither holds a zero.
#[derive(Default)]
pub(super) struct RemoteSubscribers {
    by_server: IdMap<ServerId, IdMap<Topic, usize>>,
    totals: IdMap<Topic, usize>,
    to_send: IdSet<(Topic, GameId)>,
}

impl RemoteSubscribers {
    /// Counts the people who subscribe to a topic on other servers.
    pub fn count(&self, topic: Topic) -> usize {
        self.totals.get(&topic).copied().unwrap_or(0)
    }

    pub fn topics(&self) -> Vec<Topic> {
        self.totals.keys().copied().collect()
    }

    /// Records a server's first subscriber to a topic.
    pub fn add(&mut self, server: ServerId, topic: Topic) {
        let topics = self.by_server.entry(server).or_default();
        if let Entry::Vacant(count) = topics.entry(topic) {
            count.insert(1);
            *self.totals.entry(topic).or_default() += 1;
        }
    }

    /// Replaces all of a server's subscriptions, and returns the topics whose counts have changed.
    pub fn replace(&mut self, server: ServerId, subscriptions: &[(Topic, usize)]) -> Vec<Topic> {
        let wanted = subscriptions.iter().filter(|(_, people)| *people > 0);
        let new: IdMap<_, _> = wanted.copied().collect();
        let mut old = self.by_server.remove(&server).unwrap_or_default();
        let mut changed = Vec::new();
        for (&topic, &people) in &new {
            let before = old.remove(&topic).unwrap_or(0);
            if before != people {
                self.change_total(topic, before, people);
                changed.push(topic);
            }
        }
        for (topic, before) in old {
            self.change_total(topic, before, 0);
            changed.push(topic);
        }
        if !new.is_empty() {
            self.by_server.insert(server, new);
        }
        changed
    }

    fn change_total(&mut self, topic: Topic, before: usize, after: usize) {
        match self
            .count(topic)
            .saturating_sub(before)
            .saturating_add(after)
        {
            0 => self.totals.remove(&topic),
            total => self.totals.insert(topic, total),
        };
    }

    pub fn mark_to_send(&mut self, topic: Topic, game: GameId) {
        self.to_send.insert((topic, game));
    }

    pub fn has_any_to_send(&self) -> bool {
        !self.to_send.is_empty()
    }
}

/// Which servers there are.
impl Core {
    /// Whether another server was there lately, whatever its lease says now.
    pub fn is_alive(&self, server: ServerId) -> bool {
        self.lock().peers.is_alive(server)
    }

    /// Lists the servers that can be expected to reply.
    pub fn heard_servers(&self, now: Timestamp) -> Vec<ServerId> {
        self.lock().peers.heard(now)
    }

    /// Takes the other servers' leases as the database has them, and forgets the servers that are gone.
    pub fn mark_synced(&self, leases: &[(ServerId, ServerLease)], now: Timestamp) {
        let mut state = self.lock();
        for server in state.peers.mark_synced(leases, now) {
            tracing::info!(server = server.0, "another server has left the site");
            state.remote_subscribers.replace(server, &[]);
            state.close_copies(|source| source.open_on == Some(server));
            state.topics.mark_changed(Topic::Header);
        }
    }

    pub fn mark_sync_failed(&self, now: Timestamp) {
        self.lock().peers.mark_sync_failed(now);
    }

    /// Returns whether a server has gone since the last call, or `None` while an expired lease is no
    /// proof of that.
    pub fn take_loss_of_server(&self, now: Timestamp) -> Option<bool> {
        let peers = &mut self.lock().peers;
        peers
            .trusts_leases(now)
            .then(|| std::mem::take(&mut peers.has_lost_peer))
    }

    /// Sets the fingerprint that the other servers' host keys should have too.
    pub fn set_host_key(&self, fingerprint: String) {
        self.lock().peers.own_host_key = fingerprint;
    }

    /// Counts the games that anyone could watch on the other servers.
    pub fn live_games_elsewhere(&self) -> usize {
        self.lock()
            .peers
            .peers
            .values()
            .map(|peer| peer.live_games)
            .sum()
    }
}

/// What is sent to the other servers.
impl Core {
    /// Lists the games whose scores belong in this second's presence. `round` counts the seconds.
    pub fn games_for_presence(&self, round: i64) -> Vec<GameId> {
        let state = self.lock();
        // A server that is cut off may not know that a game has been removed or taken.
        if state.peers.count() == 0 || state.peers.is_cut_off() {
            return Vec::new();
        }
        let (mut games, all) = (
            state.leaderboards.top_games(PROMPT_PLACES),
            state.games.ids(),
        );
        drop(state);
        games.extend(
            all.into_iter()
                .filter(|game| (game.0 - round) % SCORES_REPEAT_SECONDS == 0),
        );
        games.into_iter().collect()
    }

    /// Returns a game's score, if it is being played here and stands on a leaderboard.
    pub fn score_in_play(&self, id: GameId, now: Timestamp) -> Option<RankedScore> {
        let state = self.lock();
        let game = state.games.ours(id)?;
        let score = RankedScore::of(game.record())?;
        let is_shown = state.leaderboards.entries_of(&score).next().is_some();
        (is_shown && game.is_being_played(now)).then_some(score)
    }

    pub fn presence(&self, scores: Vec<RankedScore>, live_games: usize) -> Presence {
        let state = self.lock();
        Presence {
            host_key: state.peers.own_host_key.clone(),
            players: state.sessions.people_playing(),
            live_games,
            subscriptions: state.topics.watched(),
            scores,
        }
    }

    /// Takes the games that wait to be sent, as they stand now. It locks once for each.
    pub fn take_games_to_send(&self) -> IdMap<Topic, Vec<BusMessage>> {
        let waiting = std::mem::take(&mut self.lock().remote_subscribers.to_send);
        let mut by_topic = IdMap::<Topic, Vec<BusMessage>>::default();
        for (topic, id) in waiting {
            let message = match self
                .lock()
                .games
                .get(id)
                .filter(|game| game.source().is_none())
            {
                Some(game) => BusMessage::Game {
                    record: game.record().clone(),
                    is_open: game.is_open(),
                },
                None => BusMessage::GameGone { game: id },
            };
            by_topic.entry(topic).or_default().push(message);
        }
        by_topic
    }

    /// Has every watched game sent again, to make up for lost messages. It locks once for each topic.
    pub fn send_all_again(&self) {
        let topics = self.lock().remote_subscribers.topics();
        for topic in topics {
            self.lock().send_topic(topic);
        }
    }
}

/// What is heard from the other servers.
impl Core {
    /// Takes in a message that needs no reply. It locks once for each score of a presence.
    pub fn hear(&self, sender: ServerId, message: BusMessage, now: Timestamp) {
        let mut state = self.lock();
        match message {
            BusMessage::Presence(presence) => {
                state.note_presence(sender, &presence, now);
                drop(state);
                for score in presence.scores {
                    self.lock().rank(score, now);
                }
            }
            BusMessage::Subscribe { topic } => {
                state.remote_subscribers.add(sender, topic);
                state.remote_subscribers_changed(topic);
            }
            BusMessage::Game { record, is_open } => {
                state.put_copy(record, is_open.then_some(sender), now)
            }
            BusMessage::GameGone { game } => {
                let change = state
                    .games
                    .close_copy(game, |source| source.open_on == Some(sender));
                state.games_opened_or_closed(change);
            }
            BusMessage::Announced(announcement) => state.apply(Event::Announced(announcement), now),
            BusMessage::Pinned(line) => state.apply(Event::Pinned(line), now),
            BusMessage::Unknown
            | BusMessage::EventsWritten
            | BusMessage::Request { .. }
            | BusMessage::Reply { .. } => {}
        }
    }

    pub fn mark_heard(&self, sender: ServerId, now: Timestamp) {
        self.lock().peers.mark_heard(sender, now);
    }

    /// Notes that the other servers' list of live games has been fetched again.
    pub fn mark_live_games_fetched(&self) {
        self.lock().scores_changed();
    }

    /// Lists the games and races that someone here is watching.
    pub fn watched_topics(&self) -> Vec<(Topic, usize)> {
        self.lock().topics.watched()
    }

    /// Takes in another server's game as it was last saved, for someone here who watches it.
    pub fn copy_stored_game(&self, StoredGame { record, holder }: StoredGame, now: Timestamp) {
        let mut state = self.lock();
        let open_on = holder.filter(|&server| server != state.here && state.peers.is_alive(server));
        state.put_copy(record, open_on, now);
    }

    pub fn close_silent_copies(&self, now: Timestamp) {
        self.lock()
            .close_copies(|source| now - source.heard_at > MAX_COPY_AGE);
    }
}

impl State {
    /// Has a game sent to the servers that subscribe to a topic, unless it is only a copy.
    pub(super) fn send_game(&mut self, topic: Topic, id: GameId) {
        if self.games.get(id).and_then(LoadedGame::source).is_none() {
            self.remote_subscribers.mark_to_send(topic, id);
        }
    }

    fn send_topic(&mut self, topic: Topic) {
        for game in self.games.ids_in(topic) {
            self.send_game(topic, game);
        }
    }

    fn note_presence(&mut self, sender: ServerId, presence: &Presence, now: Timestamp) {
        let change = self.peers.set_presence(sender, presence, now);
        if change.has_new_count {
            self.topics.mark_changed(Topic::Header);
        }
        if change.has_new_ranked_game {
            self.scores_changed();
        }
        if change.has_new_host_key && presence.host_key != self.peers.own_host_key {
            tracing::warn!(
                server = sender.0,
                ours = self.peers.own_host_key,
                theirs = presence.host_key,
                "another server has a different host key; give them all the same file"
            );
        }
        for topic in self
            .remote_subscribers
            .replace(sender, &presence.subscriptions)
        {
            self.remote_subscribers_changed(topic);
        }
    }

    /// Sends a topic's games to its new subscribers, and has the screens here count the watchers
    /// again.
    fn remote_subscribers_changed(&mut self, topic: Topic) {
        if self.remote_subscribers.count(topic) > 0 {
            self.send_topic(topic);
        }
        if let Topic::Games(target) = topic {
            self.profile_changed(target.player);
        }
    }

    fn put_copy(&mut self, record: GameRecord, open_on: Option<ServerId>, heard_at: Timestamp) {
        let id = record.id;
        if let Some(change) = self.games.copy(record, GameSource { open_on, heard_at }) {
            self.game_changed(change);
        }
        self.evict_game_if_idle(id);
    }

    fn close_copies(&mut self, is_gone: impl Fn(GameSource) -> bool) {
        for (topic, _) in self.topics.watched() {
            for game in self.games.ids_in(topic) {
                let change = self.games.close_copy(game, &is_gone);
                self.games_opened_or_closed(change);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::id::RaceId;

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

    const FIRST: Topic = Topic::Race(RaceId(1));
    const SECOND: Topic = Topic::Race(RaceId(2));

    #[test]
    fn counts_add_up_over_servers_and_go_with_them() {
        let mut subscribers = RemoteSubscribers::default();
        subscribers.add(ServerId(2), FIRST);
        assert_eq!(subscribers.replace(ServerId(3), &[(FIRST, 2)]), [FIRST]);
        assert_eq!(subscribers.count(FIRST), 3);
        let both = [(FIRST, 1), (SECOND, 5)];
        assert_eq!(subscribers.replace(ServerId(2), &both), [SECOND]);
        subscribers.replace(ServerId(2), &[]);
        assert_eq!(subscribers.topics(), [FIRST]);
        assert_eq!(subscribers.count(FIRST), 2);
    }
}
