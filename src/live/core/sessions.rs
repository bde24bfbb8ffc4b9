//! The sessions that are logged in on this server, and what each shows around its screen.

use std::collections::BTreeSet;
use std::net::IpAddr;
use std::ops::Bound::{Excluded, Unbounded};
use std::sync::Arc;

use ipnet::IpNet;

use super::players::Arrival;
use super::topics::{Shown, SubscriptionId};
use super::{Core, State};
use crate::live::waker::Waker;
use crate::model::accounts::{Credential, DisconnectReason, Preferences, Profile};
use crate::model::id::{IdMap, IdSet, PlayerId, SessionId};
use crate::model::limits::HeadCount;
use crate::model::play::Topic;
use crate::model::races::OpenEvent;
use crate::model::site::{Announcement, PinnedLine, SiteText};
use crate::model::time::Timestamp;
use crate::text::Language;

/// What does not change during a session.
pub(crate) struct SessionInfo {
    pub player: PlayerId,
    pub credential: Credential,
    pub address: IpAddr,
    pub since: Timestamp,
    pub waker: Arc<Waker>,
}

/// Every session, and those among them that are playing rather than running a command that prints.
///
/// - The other collections name only sessions that are in `sessions`.
/// - `people_playing` has the player of each session in `playing`.
/// - Nothing here wakes a session. Wake-ups are queued, for the caller to deliver after unlocking.
#[derive(Default)]
pub(super) struct Sessions {
    sessions: IdMap<SessionId, Arc<SessionInfo>>,
    by_player: BTreeSet<(PlayerId, SessionId)>,
    by_address: BTreeSet<(IpAddr, SessionId)>,
    playing: IdSet<SessionId>,
    people_playing: HeadCount,
    with_lost_moves: IdSet<SessionId>,
    last_id: u64,
    /// Where in `by_player` the last sample ended.
    sampled_up_to: Option<(PlayerId, SessionId)>,
    closed: bool,
    to_wake: Vec<Arc<Waker>>,
}

impl Sessions {
    pub fn add(&mut self, info: Arc<SessionInfo>) -> SessionId {
        self.last_id += 1;
        let id = SessionId(self.last_id);
        self.by_player.insert((info.player, id));
        self.by_address.insert((info.address, id));
        self.sessions.insert(id, info);
        id
    }

    /// Removes a session, and returns true if it was playing.
    pub fn remove(&mut self, id: SessionId) -> bool {
        let was_playing = self.stop_playing(id);
        if let Some(info) = self.sessions.remove(&id) {
            self.by_player.remove(&(info.player, id));
            self.by_address.remove(&(info.address, id));
            self.with_lost_moves.remove(&id);
        }
        was_playing
    }

    pub fn start_playing(&mut self, id: SessionId) {
        if let Some(info) = self.sessions.get(&id)
            && self.playing.insert(id)
        {
            self.people_playing.add(info.player);
        }
    }

    /// Takes a session out of those playing, and returns true if it was among them.
    pub fn stop_playing(&mut self, id: SessionId) -> bool {
        let was_playing = self.playing.remove(&id);
        if was_playing && let Some(info) = self.sessions.get(&id) {
            self.people_playing.remove(info.player);
        }
        was_playing
    }

    pub fn is_playing(&self, id: SessionId) -> bool {
        self.playing.contains(&id)
    }

    /// Counts the people who are playing. Each counts once, however many screens and bots they
    /// have.
    pub fn people_playing(&self) -> usize {
        self.people_playing.people()
    }

    /// Counts the screens and bots.
    pub fn playing_count(&self) -> usize {
        self.playing.len()
    }

    pub fn ids(&self) -> Vec<SessionId> {
        self.sessions.keys().copied().collect()
    }

    pub fn ids_of(&self, player: PlayerId) -> Vec<SessionId> {
        let range = (player, SessionId(0))..=(player, SessionId(u64::MAX));
        self.by_player.range(range).map(|&(_, id)| id).collect()
    }

    pub fn ids_from(&self, range: IpNet) -> Vec<SessionId> {
        let bounds = (range.network(), SessionId(0))..=(range.broadcast(), SessionId(u64::MAX));
        self.by_address.range(bounds).map(|&(_, id)| id).collect()
    }

    pub fn get(&self, id: SessionId) -> Option<&SessionInfo> {
        self.sessions.get(&id).map(Arc::as_ref)
    }

    /// Notes that some of a player's moves will never be saved, for their sessions to tell them.
    pub fn mark_moves_lost(&mut self, player: PlayerId) {
        let ids = self.ids_of(player);
        self.with_lost_moves.extend(ids);
    }

    pub fn has_lost_moves(&self, id: SessionId) -> bool {
        self.with_lost_moves.contains(&id)
    }

    pub fn wake(&mut self, id: SessionId) {
        if let Some(info) = self.sessions.get(&id) {
            self.to_wake.push(info.waker.clone());
        }
    }

    /// Queues a wake-up for a subscriber, which need not be a session.
    pub fn wake_later(&mut self, waker: Arc<Waker>) {
        self.to_wake.push(waker);
    }

    /// Tells a player's sessions that there is news which should not wait for the next visit.
    pub fn mark_news(&mut self, player: PlayerId) {
        for id in self.ids_of(player) {
            if let Some(info) = self.get(id) {
                info.waker.mark_news();
            }
            self.wake(id);
        }
    }

    pub fn wake_player(&mut self, player: PlayerId) {
        for id in self.ids_of(player) {
            self.wake(id);
        }
    }

    /// Wakes up to `count` sessions. Each call goes on from the last, so that all get their turn.
    pub fn wake_sample(&mut self, count: usize) {
        let after = self.sampled_up_to.map_or(Unbounded, Excluded);
        let in_turn = self
            .by_player
            .range((after, Unbounded))
            .chain(&self.by_player);
        let sample: Vec<_> = in_turn
            .take(count.min(self.by_player.len()))
            .copied()
            .collect();
        self.sampled_up_to = sample.last().copied();
        for (_, id) in sample {
            self.wake(id);
        }
    }

    /// Tells a session to end. It stays listed until it has ended.
    pub fn disconnect(&mut self, id: SessionId, reason: DisconnectReason) {
        if let Some(info) = self.sessions.get(&id) {
            info.waker.set_disconnect_reason(reason);
        }
        self.wake(id);
    }

    pub fn disconnect_player(&mut self, player: PlayerId, reason: &DisconnectReason) {
        for id in self.ids_of(player) {
            self.disconnect(id, reason.clone());
        }
    }

    /// Tells every session that the server is shutting down.
    pub fn close(&mut self) {
        self.closed = true;
        for id in self.ids() {
            self.disconnect(id, DisconnectReason::Shutdown);
        }
    }

    pub fn is_closed(&self) -> bool {
        self.closed
    }

    pub fn take_wake_ups(&mut self) -> Vec<Arc<Waker>> {
        std::mem::take(&mut self.to_wake)
    }
}

/// A client that is logging in.
pub(crate) struct NewSession<'a> {
    pub credential: Credential,
    pub address: IpAddr,
    pub waker: &'a Arc<Waker>,
}

/// What a screen's header and theme come from.
pub(crate) struct Overview {
    pub profile: Profile,
    /// The player's preferences, with the operator's default for animation if they have chosen
    /// none.
    pub preferences: Preferences,
    pub site_language: Language,
    /// The number of people who are playing on the whole site.
    pub playing: usize,
    pub site: SiteText,
    pub announcement: Option<Announcement>,
    pub pinned: Option<PinnedLine>,
    pub open_event: Option<Arc<OpenEvent>>,
    /// Whether this server is about to stop.
    pub is_draining: bool,
}

/// The caller must read the player from the database, and log in again with an [`Arrival`].
pub(crate) struct LookUpFirst {
    /// The count that the `Arrival` must carry. It shows whether a key was unlinked during the read.
    pub keys_taken_away: u64,
}

impl Core {
    /// Starts a session for a player who is online, or who can come online as `arrival`.
    pub fn log_in(
        &self,
        new: NewSession,
        arrival: Option<Arrival>,
        now: Timestamp,
    ) -> Result<(SessionId, Arc<SessionInfo>), LookUpFirst> {
        let NewSession {
            credential,
            address,
            waker,
        } = new;
        let mut state = self.lock();
        let online = state.players.online_with(&credential);
        let player = online.or_else(|| state.arrive(arrival?, &credential));
        let player = player.ok_or(LookUpFirst {
            keys_taken_away: state.players.keys_taken_away(),
        })?;
        state.players.set_address(player, address);
        // Each session starts by looking for news.
        waker.mark_news();
        let info = Arc::new(SessionInfo {
            player,
            credential,
            address,
            since: now,
            waker: waker.clone(),
        });
        Ok((state.sessions.add(info.clone()), info))
    }

    pub fn log_out(&self, id: SessionId, player: PlayerId) {
        let mut state = self.lock();
        if state.sessions.remove(id) {
            state.topics.mark_changed(Topic::Header);
        }
        state.evict_player_if_idle(player);
    }

    /// Counts a session among those playing, which lets it open games.
    pub fn start_playing(&self, id: SessionId, player: PlayerId) {
        let mut state = self.lock();
        state.sessions.start_playing(id);
        state.players.mark_seen(player);
        state.topics.mark_changed(Topic::Header);
    }

    pub fn stop_playing(&self, id: SessionId) {
        let mut state = self.lock();
        if state.sessions.stop_playing(id) {
            state.topics.mark_changed(Topic::Header);
        }
    }

    /// Whether the player has a session on this server.
    pub fn is_connected(&self, player: PlayerId) -> bool {
        !self.lock().sessions.ids_of(player).is_empty()
    }

    /// Lists the screens and bots on this server.
    pub fn sessions_playing(&self) -> Vec<Arc<SessionInfo>> {
        let Sessions {
            sessions, playing, ..
        } = &self.lock().sessions;
        playing
            .iter()
            .filter_map(|id| sessions.get(id))
            .cloned()
            .collect()
    }

    /// Reads what the header shows. It also stops wake-ups for the scores, until the screen reads a
    /// list. So a screen that shows a list must read it again in each refresh.
    pub fn overview(
        &self,
        player: PlayerId,
        header: SubscriptionId,
        scores: SubscriptionId,
        now: Timestamp,
    ) -> Overview {
        let mut state = self.lock();
        state.topics.mark_read(header, Shown::All, now);
        state.topics.mark_read(scores, Shown::Nothing, now);
        let settings = state.directory.settings();
        let (announcement, pinned) = state.directory.announcements();
        Overview {
            profile: state.directory.profile_even_if_banned(player),
            preferences: settings.with_defaults(state.players.settings(player).preferences),
            site_language: settings.language(),
            playing: state.people_on_site(),
            site: settings.site().clone(),
            announcement,
            pinned: Some(pinned).filter(|line| line.is_shown(now)),
            open_event: state.open_event.clone(),
            is_draining: state.is_draining,
        }
    }

    /// Tells the players that this server will stop, and lets no new race start here.
    pub fn drain(&self) {
        let mut state = self.lock();
        state.is_draining = true;
        state.topics.mark_changed(Topic::Header);
    }

    /// Stops play, and tells every session to end.
    pub fn close(&self) {
        self.lock().sessions.close();
    }

    pub fn is_closed(&self) -> bool {
        self.lock().sessions.is_closed()
    }
}

impl State {
    pub(super) fn people_on_site(&self) -> usize {
        self.sessions.people_playing() + self.peers.playing_count()
    }

    pub(super) fn sessions_with(&self, credential: &Credential) -> Vec<SessionId> {
        let player = self.players.online_with(credential);
        let mut ids = player.map_or(Vec::new(), |player| self.sessions.ids_of(player));
        ids.retain(|&id| {
            self.sessions
                .get(id)
                .is_some_and(|info| info.credential == *credential)
        });
        ids
    }

    /// Ends those of these sessions that the site no longer lets in.
    pub(super) fn end_if_strangers(&mut self, ids: Vec<SessionId>) {
        for id in ids {
            if let Some(info) = self.sessions.get(id)
                && let Err(stranger) = self.directory.check_access(&info.credential, info.address)
            {
                self.sessions.disconnect(id, stranger.into());
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ADA: PlayerId = PlayerId(1);
    const BOB: PlayerId = PlayerId(2);

    fn add(sessions: &mut Sessions, player: PlayerId) -> (SessionId, Arc<Waker>) {
        let waker = Arc::<Waker>::default();
        let id = sessions.add(Arc::new(SessionInfo {
            player,
            credential: Credential("SHA256:key".into()),
            address: [127, 0, 0, 1].into(),
            since: Timestamp(0),
            waker: waker.clone(),
        }));
        (id, waker)
    }

    #[test]
    fn only_playing_sessions_are_counted() {
        let mut sessions = Sessions::default();
        let (command, _) = add(&mut sessions, ADA);
        let (screen, _) = add(&mut sessions, ADA);
        sessions.start_playing(screen);
        assert_eq!(sessions.playing_count(), 1);

        assert!(!sessions.remove(command));
        assert!(sessions.remove(screen));
        assert_eq!(sessions.playing_count(), 0);
        assert_eq!(sessions.ids_of(ADA), []);
    }

    #[test]
    fn a_disconnect_reaches_one_players_sessions_and_its_first_reason_stays() {
        let mut sessions = Sessions::default();
        let wakers = [ADA, BOB, ADA].map(|player| add(&mut sessions, player).1);
        sessions.disconnect_player(ADA, &DisconnectReason::Linked);
        assert_eq!(sessions.take_wake_ups().len(), 2);
        assert_eq!(sessions.take_wake_ups().len(), 0);

        sessions.close();
        let reasons = wakers.map(|waker| waker.disconnect_reason().unwrap());
        assert_eq!(
            reasons,
            [
                DisconnectReason::Linked,
                DisconnectReason::Shutdown,
                DisconnectReason::Linked
            ]
        );
    }
}
