//! What each committed event does to memory.

use crate::cluster::Event;
use crate::model::ban::{BanExpiry, BanTarget};
use crate::model::credential::Credential;
use crate::model::disconnect::DisconnectReason;
use crate::model::id::{GameId, PlayerId};
use crate::model::leaderboard::RankedScore;
use crate::model::race::Race;
use crate::model::record::Epoch;
use crate::model::time::Timestamp;
use crate::service::race::offers;
use crate::service::{Services, State};

pub(super) fn apply(services: &Services, event: Event) {
    let now = services.now();
    let state = &mut *services.state();
    match event {
        Event::ProfileChanged(player, profile) => {
            // Only the first profile of a player who is new elsewhere is on no screen yet.
            if state.players.is_known(player) && state.players.profile(player) != profile {
                state.topics.mark_lists_changed();
            }
            state.players.set_profile(player, profile);
            state.profile_changed(player);
        }
        Event::SettingsSaved(player, settings) => {
            state.players.adopt_settings(player, settings);
            state.sessions.wake_player(player);
        }
        Event::ScoreSettled(score) => settle_score(state, score, now),
        Event::Reranked(player, scores) => state.rerank(player, scores, now),
        Event::GameUnranked(game) => unrank(state, game),
        Event::GameSuperseded(game) => state.remove_game(game),
        Event::GameTaken(game, epoch) => lose_game(state, game, epoch),
        Event::PlayerDeleted(player, reason) => state.delete_player(player, reason),
        Event::PlayerKicked(player, at) => kick(state, player, at),
        Event::CredentialUnlinked(player, credential) => unlink(state, player, &credential),
        Event::RaceChanged(race) => {
            if let Some(end) = race.ends_at() {
                services.clock.keep_steady_until(end);
            }
            put_race(state, *race);
        }
        Event::RunFinished(race, player) => {
            state.races.mark_finished(race, player);
            state.race_changed(race);
        }
        Event::GoodGame(race, player) => {
            state.races.add_good_game(race, player);
            state.race_changed(race);
        }
        Event::OfferMade(offer) => offers::post(state, offer),
        Event::OfferClosed(asker) => state.close_offer(asker),
        Event::Banned(target, expiry) => ban(state, target, expiry),
        Event::Unbanned(target) => state.bans.remove(target),
        Event::Announced(announcement) => state.topics.announce(announcement),
    }
}

fn settle_score(state: &mut State, score: RankedScore, now: Timestamp) {
    let RankedScore { entry, .. } = score;
    if !state.players.is_known(entry.player) {
        return;
    }
    // A server that died may have told of moves that it never saved.
    let shown = state.leaderboards.entries_of(&score);
    if shown.map(|shown| shown.moves).max() > Some(entry.moves) {
        state.leaderboards.mark_outdated(entry.player);
    }
    if state.games.ours(entry.game).is_some() {
        return;
    }
    state.rank(score, now);
    state.peers.mark_game_closed(entry.game);
    state.topics.mark_scores_changed();
}

fn lose_game(state: &mut State, id: GameId, new_epoch: Epoch) {
    let ours = state.games.ours(id);
    if ours.is_some_and(|game| game.record().epoch < new_epoch) {
        state.abandon_game(id);
    }
}

fn kick(state: &mut State, player: PlayerId, at: Timestamp) {
    for id in state.sessions.ids_of(player) {
        if state.sessions.get(id).is_some_and(|info| info.since <= at) {
            state.sessions.disconnect(id, DisconnectReason::Kicked);
        }
    }
}

pub(super) fn unlink(state: &mut State, player: PlayerId, credential: &Credential) {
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
    let mut changed = vec![race.id];
    // The standings of a room's last race say who is waiting for the next.
    if let Some(room) = race.room() {
        changed.extend(state.races.in_room(room).map(|other| other.id));
    }
    state.races.put(race);
    for id in changed {
        state.race_changed(id);
    }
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
pub(super) fn unrank(state: &mut State, game: GameId) {
    state.leaderboards.mark_removed(game);
    state.games.unrank(game);
    if let Some(session) = state.games.get(game).and_then(|game| game.session()) {
        state.sessions.wake(session);
    }
}
