//! What each committed event does to memory.

use crate::cluster::{Event, Origin, SavedGame};
use crate::model::announcement::Announcement;
use crate::model::ban::{BanExpiry, BanTarget};
use crate::model::credential::Credential;
use crate::model::disconnect::DisconnectReason;
use crate::model::id::{GameId, PlayerId, ServerId};
use crate::model::leaderboard::RankedScore;
use crate::model::presence::Presence;
use crate::model::race::Race;
use crate::model::time::Timestamp;
use crate::service::{Services, State};

pub(super) fn apply_all(services: &Services, origin: Origin, events: Vec<Event>) {
    let now = services.now();
    if let Origin::Other(server) = origin {
        services.state().peers.mark_heard(server, now);
    }
    // The lock is taken for each event, so that moves can go in between.
    for event in events {
        apply(services, origin, event, now);
    }
}

fn apply(services: &Services, origin: Origin, event: Event, now: Timestamp) {
    let state = &mut *services.state();
    match (event, origin) {
        (Event::ProfileChanged(player, profile), _) => {
            state.players.set_profile(player, profile);
            state.profile_changed(player);
        }
        (Event::Reranked(player, scores), _) => rerank(state, player, scores, now),
        (Event::GameUnranked(game), _) => unrank(state, game),
        (Event::GameSuperseded(game), _) => state.remove_game(game),
        (Event::PlayerDeleted(player, reason), _) => state.delete_player(player, reason),
        (Event::PlayerKicked(player), _) => state
            .sessions
            .disconnect_player(player, DisconnectReason::Kicked),
        (Event::CredentialUnlinked(player, credential), _) => unlink(state, player, &credential),
        (Event::RaceChanged(race), _) => {
            if let Some(end) = race.ends_at() {
                services.clock.keep_steady_until(end);
            }
            put_race(state, race);
        }
        (Event::Banned(target, expiry), _) => ban(state, target, expiry),
        (Event::Unbanned(target), _) => state.bans.remove(target),
        (Event::Announcement(text), _) => state.topics.announce(Announcement::new(&text, now)),

        // The rest tell other servers what the sender's memory already has.
        (_, Origin::ThisServer) => {}
        (Event::GamesSaved(games), Origin::Other(server)) => {
            for game in games {
                copy_game(state, server, game, now);
            }
        }
        (Event::SettingsSaved(players), Origin::Other(_)) => {
            for (player, settings) in players {
                state.players.adopt_settings(player, settings);
            }
        }
        (Event::Presence(presence), Origin::Other(server)) => set_presence(state, server, presence),
        (Event::GameWanted(game), Origin::Other(_)) => {
            state.release_game(game);
            services.cluster.request_early_save();
        }
    }
}

/// Replaces a player's entries with their best stored games, and with those in memory.
fn rerank(state: &mut State, player: PlayerId, stored: Vec<RankedScore>, now: Timestamp) {
    state.leaderboards.remove(player);
    for score in stored {
        state.rank(score, now);
    }
    for game in state.games.ids_of(player) {
        state.rank_game(game, now);
    }
    state.topics.mark_lists_changed();
}

fn unlink(state: &mut State, player: PlayerId, credential: &Credential) {
    for id in state.sessions.ids_of(player) {
        if state
            .sessions
            .get(id)
            .is_some_and(|session| session.credential == *credential)
        {
            state.sessions.disconnect(id, DisconnectReason::Unlinked);
        }
    }
    state.players.unlink(credential);
}

pub(super) fn put_race(state: &mut State, race: Race) {
    let id = race.id;
    state.races.put(race);
    state.race_changed(id);
}

pub(super) fn ban(state: &mut State, target: BanTarget, expiry: BanExpiry) {
    let reason = DisconnectReason::Banned(expiry);
    match target {
        BanTarget::Player(player) => {
            state.leaderboards.remove(player);
            state.sessions.disconnect_player(player, reason);
        }
        BanTarget::Range(range) => state.sessions.disconnect_range(range, reason),
    }
    state.bans.insert(target, expiry);
    state.topics.mark_lists_changed();
}

/// The game's player is woken, to be told.
fn unrank(state: &mut State, game: GameId) {
    state.games.unrank(game);
    if let Some(session) = state.games.get(game).and_then(|game| game.session()) {
        state.sessions.wake(session);
    }
}

/// Takes in a game that another server saved.
pub(super) fn copy_game(state: &mut State, server: ServerId, saved: SavedGame, now: Timestamp) {
    let id = saved.record.id;
    let player = saved.record.player;
    let Some(copied) = state.games.copy(saved.record, server, saved.open, now) else {
        return;
    };
    if copied.replaced_ours {
        state.leaderboards.mark_outdated(player);
    }
    state.rank_game(id, now);
    state.games_opened_or_closed(copied.changes);
}

/// Stops showing these servers' games as being played.
pub(super) fn close_copies(state: &mut State, is_from: impl Fn(ServerId) -> bool) {
    for game in state.games.close_copies(is_from) {
        state.evict_game_if_idle(game);
    }
}

fn set_presence(state: &mut State, server: ServerId, presence: Presence) {
    let theirs = presence.host_key.clone();
    let Some(earlier) = state.peers.set_presence(server, presence) else {
        return;
    };
    state.topics.mark_lists_changed();
    // A server that is leaving sends no key.
    let ours = state.peers.own_host_key();
    if !theirs.is_empty() && theirs != ours && theirs != earlier.host_key {
        tracing::warn!(
            server = server.0,
            ours,
            theirs,
            "another server has a different host key; give them all the same file"
        );
    }
}
