//! What a save, or a rejected row, does to memory.

use super::{SaveResult, UnsavedRow};
use crate::model::disconnect::DisconnectReason;
use crate::model::id::{GameId, PlayerId};
use crate::model::time::Timestamp;
use crate::service::State;
use crate::store::SaveOutcome;

pub(super) fn apply_result(state: &mut State, result: &SaveResult, now: Timestamp) {
    match *result {
        SaveResult::PlayerStored(player) => state.players.mark_stored(player),
        SaveResult::PlayerDuplicate { player, stored_as } => {
            merge_duplicate(state, player, stored_as, now)
        }
        SaveResult::Game {
            id,
            version,
            outcome,
        } => match outcome {
            SaveOutcome::Saved { moved } => {
                state.games.mark_saved(id, version, moved);
                state.evict_game_if_idle(id);
            }
            SaveOutcome::Taken => state.abandon_game(id),
            SaveOutcome::MissingMoves { stored_bytes } => {
                if !state.games.restore_moves(id, stored_bytes) {
                    give_up_game(state, id, DisconnectReason::RolledBack);
                }
            }
            SaveOutcome::MissingClaim => give_up_game(state, id, DisconnectReason::RolledBack),
        },
        SaveResult::Settings { player, saved } => {
            state.players.mark_settings_saved(player, saved);
            state.evict_player_if_idle(player);
        }
    }
}

/// Gives up on a row that the database rejects. What the database already has stands.
pub(super) fn set_aside(state: &mut State, row: UnsavedRow) {
    match row {
        UnsavedRow::Player(player) => {
            state.sessions.mark_moves_lost(player);
            state.delete_player(player, DisconnectReason::Unsaved);
        }
        UnsavedRow::Game(game) => give_up_game(state, game, DisconnectReason::Unsaved),
        UnsavedRow::Settings(player) => {
            state.players.stop_saving_settings(player);
            state.evict_player_if_idle(player);
        }
    }
}

/// The game goes back to what is stored, and its player is told.
fn give_up_game(state: &mut State, id: GameId, reason: DisconnectReason) {
    let Some(game) = state.games.get(id) else {
        return;
    };
    state.sessions.mark_moves_lost(game.record().player);
    if let Some(session) = game.session() {
        state.sessions.disconnect(session, reason);
    }
    state.abandon_game(id);
}

/// Gives a duplicate's games to the player that was stored first.
fn merge_duplicate(state: &mut State, duplicate: PlayerId, stored_as: PlayerId, now: Timestamp) {
    for game in state.games.ids_of(duplicate) {
        if let Some(change) = state.games.transfer(game, stored_as, now) {
            state.game_changed(change);
            state.rank_game(game, now);
        }
    }
    state.delete_player(duplicate, DisconnectReason::Linked);
}
