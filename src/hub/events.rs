//! What each committed event does to memory.

use std::sync::Arc;

use super::Hub;
use super::herald::Topic;
use super::state::{Holder, Live, Peer, State, Unsaved};
use crate::model::ban::{BanTarget, Bans};
use crate::model::event::{DisconnectReason, Event, Presence, SavedGame};
use crate::model::id::{PlayerId, ServerId};
use crate::model::player::{PlayerSettings, WatchTarget};
use crate::model::race::Race;
use crate::model::ranking::RankedScore;
use crate::model::record::RankStatus;
use crate::model::time::Timestamp;

impl Hub {
    pub(super) fn apply(&self, from: ServerId, events: Vec<Event>) {
        let (now, remote) = (self.now(), from != self.server);
        if remote {
            self.state.lock().hear_from(from, now);
        }
        for event in events {
            let mut state = self.state.lock();
            match event {
                Event::Saved(games) if remote => {
                    games.into_iter().for_each(|game| state.mirror(from, game, now))
                }
                Event::Presence(presence) if remote => state.set_presence(from, presence),
                Event::Wanted(game) if remote => {
                    state.release(game, true);
                    self.tell_peers_soon();
                }
                Event::PlayerSettings(players) if remote => {
                    players.into_iter().for_each(|(player, settings)| state.adopt(player, settings))
                }
                Event::Saved(_) | Event::Presence(_) | Event::Wanted(_) | Event::PlayerSettings(_) => {}
                Event::Profile(player, profile) => {
                    state.set_profile(player, profile);
                    state.stir_player(player);
                }
                Event::Reranked(player, scores) => state.rerank(player, scores, now),
                Event::Removed(game) => {
                    if let Some(live) = state.games.get_mut(&game) {
                        live.record.rank_status = RankStatus::Removed;
                    }
                }
                Event::Superseded(game) => drop(state.remove_game(game)),
                Event::Gone(player, why) => state.expel(player, why),
                Event::Kicked(player) => {
                    state.visits_of(player).for_each(|visit| visit.waker.dismiss(DisconnectReason::Kicked))
                }
                Event::Unlinked(player, credential) => {
                    let using_it = state.visits_of(player).filter(|visit| visit.credential == credential);
                    using_it.for_each(|visit| visit.waker.dismiss(DisconnectReason::Unlinked));
                    state.logins.remove(&credential);
                }
                Event::Race(race) => state.set_race(race),
                Event::Bans(bans) => state.set_bans(bans),
                Event::Announcement(text) => {
                    let text: Arc<str> = text.into();
                    state.visits.values().for_each(|visit| visit.waker.announce(text.clone()));
                }
            }
        }
    }
}

impl State {
    pub(super) fn hear_from(&mut self, server: ServerId, now: Timestamp) {
        self.peers.entry(server).or_insert(Peer { presence: Presence::default(), heard_at: now }).heard_at =
            now;
    }

    pub(super) fn set_presence(&mut self, server: ServerId, presence: Presence) {
        let Some(peer) = self.peers.get_mut(&server).filter(|peer| peer.presence != presence) else { return };
        if ![self.host_key.as_str(), peer.presence.host_key.as_str(), ""]
            .contains(&presence.host_key.as_str())
        {
            let (ours, theirs) = (&self.host_key, &presence.host_key);
            tracing::warn!(
                server = server.0,
                ours,
                theirs,
                "another server has a different host key; give them all the same file"
            );
        }
        peer.presence = presence;
        self.version += 1;
    }

    /// Takes in a game that another server saved.
    pub(super) fn mirror(&mut self, server: ServerId, SavedGame { record, held }: SavedGame, now: Timestamp) {
        if let Some(known) = self.games.get(&record.id) {
            if known.record.epoch > record.epoch || (known.is_ours() && known.record.epoch == record.epoch) {
                return;
            }
            if known.is_ours() {
                self.misranked.insert(record.player);
                self.remove_game(record.id);
            }
        }
        // A game opened there takes the slot from an older one that a terminal here still shows.
        let displaced = self.games_of(record.player).find(|ours| {
            matches!(ours.holder, Holder::Session { .. })
                && ours.record.slot() == record.slot()
                && (ours.record.ended || ours.record.started_at < record.started_at)
        });
        if let Some(ours) = displaced.filter(|_| held && !record.ended) {
            self.release(ours.record.id, true);
        }
        let id = record.id;
        self.insert_game(Live { record, holder: Holder::Peer { server, held }, changes: 0, active_at: now });
        self.rank_game(id, now);
        self.publicise(id);
        self.evict_game_if_idle(id);
    }

    /// Takes over choices made on another server, unless newer ones are waiting here.
    fn adopt(&mut self, player: PlayerId, settings: PlayerSettings) {
        if let Some(online) =
            self.online.get_mut(&player).filter(|_| !self.unsaved.contains(&Unsaved::PlayerSettings(player)))
        {
            online.settings = settings;
        }
    }

    /// Wakes the player's own screens, and those of their watchers.
    fn stir_player(&mut self, player: PlayerId) {
        self.version += 1;
        self.visits_of(player).for_each(|visit| visit.waker.wake());
        for bot in [false, true] {
            self.topics.stir(Topic::WatchTarget(WatchTarget { player, bot }));
        }
    }

    fn rerank(&mut self, player: PlayerId, stored: Vec<RankedScore>, now: Timestamp) {
        self.rankings.remove(player);
        self.version += 1;
        stored.into_iter().for_each(|score| self.rank(score, now));
        self.game_ids_of(player).into_iter().for_each(|game| self.rank_game(game, now));
    }

    pub(super) fn expel(&mut self, player: PlayerId, why: DisconnectReason) {
        self.visits_of(player).for_each(|visit| visit.waker.dismiss(why));
        self.stir_player(player);
        for race in self.races.values_mut().filter(|race| race.entrant(player).is_some()) {
            race.entrants.retain(|entrant| entrant.player != player);
            self.topics.stir(Topic::Race(race.id));
        }
        self.races.retain(|_, race| !race.entrants.is_empty());
        self.erase_player(player);
    }

    pub(super) fn set_race(&mut self, race: Race) {
        self.topics.stir(Topic::Race(race.id));
        self.version += 1;
        if race.entrants.is_empty() {
            self.races.remove(&race.id);
        } else {
            self.races.insert(race.id, race);
        }
    }

    pub(super) fn set_bans(&mut self, bans: Bans) {
        for banned in bans.0.keys() {
            if let BanTarget::Player(player) = *banned {
                self.rankings.remove(player);
            }
        }
        self.bans = bans;
        self.version += 1;
        self.dismiss(|visiting| self.ban_on(visiting));
    }
}
