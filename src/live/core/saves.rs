//! What the next save must write, and what its results do to memory.

use super::games::SavedVersion;
use super::players::{Registration, UnsavedSettings};
use super::{Core, State};
use crate::model::accounts::DisconnectReason;
use crate::model::id::{GameId, IdSet, PlayerId, SessionId};
use crate::model::play::{GameRecord, GameToSave, NewPlayer, SaveOutcome};
use crate::model::time::{Millis, Timestamp};

/// What was unsaved when a save began.
pub(crate) struct SaveStart {
    moves: usize,
    at: Timestamp,
}

/// How far saving has got. Everything that happened before `saved_until` is in the database. A move
/// counts as unsaved until a save that began after it has succeeded.
pub(super) struct SaveStatus {
    unsaved_moves: usize,
    saved_until: Timestamp,
    failing: bool,
    /// The players whose changes should not wait for the next regular save.
    urgent: IdSet<PlayerId>,
}

impl SaveStatus {
    pub fn new(now: Timestamp) -> SaveStatus {
        SaveStatus {
            unsaved_moves: 0,
            saved_until: now,
            failing: false,
            urgent: IdSet::default(),
        }
    }

    pub fn count_moves(&mut self, moves: usize) {
        self.unsaved_moves += moves;
    }

    pub fn unsaved_moves(&self) -> usize {
        self.unsaved_moves
    }

    pub fn begin_save(&mut self, now: Timestamp) -> SaveStart {
        self.urgent.clear();
        SaveStart {
            moves: self.unsaved_moves,
            at: now,
        }
    }

    pub fn finish_save(&mut self, start: SaveStart) {
        self.unsaved_moves = self.unsaved_moves.saturating_sub(start.moves);
        self.saved_until = start.at;
    }

    pub fn lag(&self, now: Timestamp) -> Millis {
        now - self.saved_until
    }

    pub fn mark_urgent(&mut self, player: PlayerId) {
        self.urgent.insert(player);
    }

    pub fn has_urgent(&self) -> bool {
        !self.urgent.is_empty()
    }

    /// Whether the last regular save failed.
    pub fn is_failing(&self) -> bool {
        self.failing
    }
}

/// Something that the next save must write. Rows are written in this order, which is also that
/// in which deleting a player locks them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum UnsavedRow {
    Player(PlayerId),
    Settings(PlayerId),
    Game(GameId),
}

/// What became of one row, to note in memory once its transaction has committed.
pub(crate) enum SaveResult {
    PlayerStored(PlayerId),
    /// Another server had already stored the same key, as another player.
    PlayerDuplicate {
        player: PlayerId,
        stored_as: PlayerId,
    },
    Game {
        id: GameId,
        version: SavedVersion,
        outcome: SaveOutcome,
    },
    Settings {
        player: PlayerId,
        saved: UnsavedSettings,
    },
}

impl SaveResult {
    /// Whether this result leaves a game in memory that the next try can write.
    pub fn needs_another_try(&self) -> bool {
        match self {
            SaveResult::Game { outcome, .. } => matches!(outcome, SaveOutcome::MissingMoves { .. }),
            SaveResult::PlayerDuplicate { .. } => true,
            SaveResult::PlayerStored(_) | SaveResult::Settings { .. } => false,
        }
    }
}

/// What has become of a player's moves.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum MoveSafety {
    Saved,
    /// The moves wait in memory for the database.
    AtRisk,
    /// The database has rejected them, or the server is stopping without them.
    Lost,
}

impl Core {
    /// Starts a regular save, and lists the games and settings that it must write.
    pub fn begin_save(&self, now: Timestamp) -> (SaveStart, Vec<UnsavedRow>) {
        let mut state = self.lock();
        let start = state.save_status.begin_save(now);
        let games = state.games.unsaved().map(UnsavedRow::Game);
        let settings = state
            .players
            .with_unsaved_settings()
            .map(UnsavedRow::Settings);
        (start, games.chain(settings).collect())
    }

    /// Notes that all which was unsaved at the start of a regular save is now stored.
    pub fn finish_save(&self, start: SaveStart) {
        self.lock().save_status.finish_save(start);
    }

    pub fn set_save_failing(&self, is_failing: bool) {
        self.lock().save_status.failing = is_failing;
    }

    /// Lists the new players who are waiting to be stored.
    pub fn pending_players(&self) -> Vec<PlayerId> {
        self.lock().players.pending().collect()
    }

    /// Takes the players whose changes should not wait for the next regular save.
    pub fn take_urgent_players(&self) -> Vec<PlayerId> {
        self.lock().save_status.urgent.drain().collect()
    }

    /// Lists what is unsaved of a player and their games. A visitor has nothing unsaved.
    pub fn unsaved_rows_of(&self, player: PlayerId) -> Vec<UnsavedRow> {
        let state = self.lock();
        let games = state
            .games
            .ids_of(player)
            .into_iter()
            .filter(|&game| state.games.is_unsaved(game));
        let mut rows: Vec<_> = games.map(UnsavedRow::Game).collect();
        rows.extend(
            state
                .players
                .pending_credential(player)
                .map(|_| UnsavedRow::Player(player)),
        );
        rows.extend(
            state
                .players
                .has_unsaved_settings(player)
                .then_some(UnsavedRow::Settings(player)),
        );
        rows
    }

    /// Copies a new player, if they are still waiting to be stored.
    pub fn player_to_save(&self, id: PlayerId) -> Option<NewPlayer> {
        let state = self.lock();
        let credential = state.players.pending_credential(id)?;
        Some(NewPlayer {
            id,
            profile: state.directory.profile_even_if_banned(id),
            credential,
        })
    }

    /// Copies a player's settings, if the player is stored or is among `just_stored`.
    pub fn settings_to_save(
        &self,
        player: PlayerId,
        just_stored: &IdSet<PlayerId>,
    ) -> Option<UnsavedSettings> {
        let state = self.lock();
        state
            .players
            .settings_to_save(player)
            .filter(|_| state.has_row(player, just_stored))
    }

    /// Copies a game of this server's, if its player is stored or is among `just_stored`.
    pub fn game_to_save(
        &self,
        id: GameId,
        just_stored: &IdSet<PlayerId>,
    ) -> Option<(GameToSave, SavedVersion)> {
        let state = self.lock();
        let game = state
            .games
            .ours(id)
            .filter(|game| state.has_row(game.record().player, just_stored))?;
        let to_save = GameToSave {
            record: game.record().clone(),
            holder: game.is_open().then_some(state.here),
            was_open: game.is_stored_open(),
        };
        Some((to_save, game.version()))
    }

    /// Notes what a committed save has made of one row.
    pub fn mark_saved(&self, result: &SaveResult, now: Timestamp) {
        let mut state = self.lock();
        match *result {
            SaveResult::PlayerStored(player) => state.players.mark_stored(player),
            SaveResult::PlayerDuplicate { player, stored_as } => {
                state.merge_duplicate(player, stored_as, now)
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
                        state.give_up_game(id, DisconnectReason::RolledBack);
                    }
                }
                SaveOutcome::MissingClaim => state.give_up_game(id, DisconnectReason::RolledBack),
            },
            SaveResult::Settings { player, saved } => {
                state.players.mark_settings_saved(player, saved);
                state.evict_player_if_idle(player);
            }
        }
    }

    /// Gives up on a row that the database rejects. What the database already has stands.
    pub fn set_aside(&self, row: UnsavedRow) {
        let mut state = self.lock();
        match row {
            UnsavedRow::Player(player) => {
                state.sessions.mark_moves_lost(player);
                state.delete_player(player, DisconnectReason::Unsaved);
            }
            UnsavedRow::Game(game) => state.give_up_game(game, DisconnectReason::Unsaved),
            UnsavedRow::Settings(player) => {
                state.players.stop_saving_settings(player);
                state.evict_player_if_idle(player);
            }
        }
    }

    /// Has the next save write every game of this server's, changed or not.
    pub fn save_all_again(&self) {
        let games = &mut self.lock().games;
        for game in games.ids() {
            games.save_again(game);
        }
    }

    /// Returns what has become of the moves in `played`, which are copies of a session's games. Moves
    /// that are still at risk are saved ahead of the next regular save.
    pub fn secure_moves(&self, session: SessionId, played: &[GameRecord]) -> MoveSafety {
        let mut state = self.lock();
        let is_unsaved = |record: &&GameRecord| {
            let game = state.games.ours(record.id);
            game.is_some_and(|game| game.stored_move_count() < record.game.moves())
        };
        match played.iter().find(is_unsaved) {
            _ if state.sessions.has_lost_moves(session) => MoveSafety::Lost,
            None => MoveSafety::Saved,
            Some(record) => {
                state.save_status.mark_urgent(record.player);
                MoveSafety::AtRisk
            }
        }
    }
}

impl State {
    /// Counts the games and players that the next save must write.
    pub(super) fn unsaved_rows(&self) -> usize {
        self.games.unsaved().len() + self.players.unsaved_count()
    }

    fn has_row(&self, player: PlayerId, just_stored: &IdSet<PlayerId>) -> bool {
        self.players.registration(player) == Registration::Stored || just_stored.contains(&player)
    }

    /// Drops a game's unsaved moves, and ends its session with this reason.
    fn give_up_game(&mut self, id: GameId, reason: DisconnectReason) {
        let Some(game) = self.games.get(id) else {
            return;
        };
        self.sessions.mark_moves_lost(game.record().player);
        if let Some(session) = game.session() {
            self.sessions.disconnect(session, reason);
        }
        self.abandon_game(id);
    }

    /// Gives a duplicate's games to the player that was stored first.
    fn merge_duplicate(&mut self, duplicate: PlayerId, stored_as: PlayerId, now: Timestamp) {
        for game in self.games.ids_of(duplicate) {
            if let Some(change) = self.games.transfer(game, stored_as, now) {
                self.game_changed(change);
                self.rank_game(game, now);
            }
        }
        self.delete_player(duplicate, DisconnectReason::Linked);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moves_made_during_a_save_stay_unsaved() {
        let mut status = SaveStatus::new(Timestamp(0));
        status.count_moves(5);
        let start = status.begin_save(Timestamp(1000));
        status.count_moves(2);
        status.finish_save(start);
        assert_eq!(status.unsaved_moves(), 2);
        assert_eq!(status.lag(Timestamp(1300)), 300);
    }
}
