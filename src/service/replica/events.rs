//! What each committed event does to memory.

use crate::cluster::Event;
use crate::live::sessions::SessionInfo;
use crate::model::admin_reason::AdminReason;
use crate::model::ban::{Ban, BanTarget};
use crate::model::credential::Credential;
use crate::model::disconnect::DisconnectReason;
use crate::model::id::{GameId, PlayerId, SessionId};
use crate::model::leaderboard::RankedScore;
use crate::model::race::Race;
use crate::model::record::{Epoch, RankStatus};
use crate::model::time::Timestamp;
use crate::service::race::offers;
use crate::service::{ServerSettings, Services, State, members};

pub(super) fn apply(services: &Services, event: Event) {
    let now = services.now();
    if let Event::AccessChanged { is_members_only } = event {
        services.settings.write().learn_access(is_members_only);
    }
    let settings = services.settings();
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
        Event::SettingsSaved(player, saved) => {
            state.players.adopt_settings(player, saved);
            state.sessions.wake_player(player);
        }
        Event::ScoreSettled(score) => settle_score(state, score, now),
        Event::Reranked(player, scores) => state.rerank(player, scores, now),
        Event::GameUnranked(game) => set_rank_status(state, game, RankStatus::Removed),
        Event::GameRestored(game, status) => set_rank_status(state, game, status),
        Event::GameSuperseded(game) => state.remove_game(game),
        Event::GameTaken(game, epoch) => lose_game(state, game, epoch),
        Event::PlayerDeleted(player, reason) => state.delete_player(player, reason),
        Event::PlayerKicked(player, at, reason) => kick(state, player, at, &reason),
        Event::NewsAdded(player) => {
            state.players.mark_news(player);
            state.topics.mark_lists_changed();
        }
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
        Event::Banned(target, terms) if terms.expiry.has_passed(now) => state.end_ban(&target),
        Event::Banned(target, terms) => ban(state, &settings, target, terms),
        Event::Unbanned(target) => state.bans.remove(&target),
        Event::MembershipChanged(credential, membership) => {
            let sessions = sessions_with(state, &credential);
            state.members.set(credential, membership);
            for id in sessions {
                members::end_if_stranger(state, &settings, id);
            }
        }
        Event::AccessChanged { .. } => members::end_strangers_sessions(state, &settings),
        Event::RoomHidden(room) => drop(state.hidden_rooms.insert(room)),
        Event::RoomUnhidden(room) => drop(state.hidden_rooms.remove(&room)),
        Event::Announced(announcement) => state.announce(announcement),
        Event::Pinned(line) => state.pin(line),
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

fn kick(state: &mut State, player: PlayerId, at: Timestamp, reason: &AdminReason) {
    for id in state.sessions.ids_of(player) {
        if state.sessions.get(id).is_some_and(|info| info.since <= at) {
            state
                .sessions
                .disconnect(id, DisconnectReason::Kicked(reason.clone()));
        }
    }
}

fn sessions_with(state: &State, credential: &Credential) -> Vec<SessionId> {
    let player = state.players.online_with(credential);
    let mut ids = player.map_or(Vec::new(), |player| state.sessions.ids_of(player));
    ids.retain(|&id| {
        state
            .sessions
            .get(id)
            .is_some_and(|info| info.credential == *credential)
    });
    ids
}

pub(super) fn unlink(state: &mut State, player: PlayerId, credential: &Credential) {
    if state.players.online_with(credential) == Some(player) {
        for id in sessions_with(state, credential) {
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

pub(super) fn ban(state: &mut State, settings: &ServerSettings, target: BanTarget, ban: Ban) {
    let sessions = match &target {
        BanTarget::Player(player) => {
            state.leaderboards.remove(*player);
            state.sessions.ids_of(*player)
        }
        BanTarget::Key(credential) => sessions_with(state, credential),
        BanTarget::Range(range) => {
            let is_admin = |info: &SessionInfo| settings.is_admin(&info.credential, info.address);
            let mut ids = state.sessions.ids_from(*range);
            ids.retain(|&id| !state.sessions.get(id).is_some_and(is_admin));
            ids
        }
    };
    for id in sessions {
        state
            .sessions
            .disconnect(id, DisconnectReason::Banned(ban.clone()));
    }
    state.bans.insert(target, ban);
    state.topics.mark_lists_changed();
}

/// For an admin's removing or restoring a game. Its player is woken, to be told.
pub(super) fn set_rank_status(state: &mut State, game: GameId, status: RankStatus) {
    if status == RankStatus::Removed {
        state.leaderboards.mark_removed(game);
    } else {
        state.leaderboards.mark_restored(game);
    }
    state.games.set_rank_status(game, status);
    if let Some(session) = state.games.get(game).and_then(|game| game.session()) {
        state.sessions.wake(session);
    }
}
