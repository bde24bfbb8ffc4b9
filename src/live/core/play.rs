//! Opening a game, moving in it and closing it.

use super::games::{GameChange, LeaseId};
use super::players::Registration;
use super::{Core, State};
use crate::game::{Direction, Turn};
use crate::model::id::{GameId, PlayerId, SessionId};
use crate::model::play::{
    GameKind, GameOrigin, GameRecord, GameSlot, GameSummary, RankStatus, Topic,
};
use crate::model::time::Timestamp;

/// While the database is away, play goes on until this many moves wait for it, which take some 50
/// MB.
pub(super) const MAX_UNSAVED_MOVES: usize = 5_000_000;
const MAX_UNSAVED_ROWS: usize = 100_000;
/// This bounds one player's games, so that nobody can use up the room for unsaved ones.
const MAX_GAMES_IN_MEMORY: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PlayError {
    Taken,
    Paused,
    TooManyGames,
    TooManyGamesFromAddress,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct LeaseStatus {
    /// Whether another terminal has the game.
    pub is_taken: bool,
    pub watchers: usize,
    /// Whether an admin has taken the game off the leaderboards.
    pub is_removed: bool,
}

/// A session's right to move in one game. It lasts until it is released, or another session opens
/// a game in the same slot.
pub(crate) struct Lease {
    id: LeaseId,
    session: SessionId,
    summary: GameSummary,
}

impl Lease {
    /// Returns the game as it was after this lease's last move.
    pub fn summary(&self) -> &GameSummary {
        &self.summary
    }
}

/// What memory knows of the slot that a session wants to open.
pub(crate) enum Reopened {
    Leased(Lease),
    /// Memory knows that the slot has no game to resume.
    Nothing,
    /// The database may have a game to resume.
    Unknown,
}

impl Core {
    /// Leases the slot's game to a session, if memory has one that can be resumed. Returns `None` if
    /// the session has stopped playing, since work that outlasts its terminal must not take a game
    /// from a newer one.
    pub fn reopen(&self, session: SessionId, slot: GameSlot, now: Timestamp) -> Option<Reopened> {
        let mut state = self.lock();
        let info = state
            .sessions
            .get(session)
            .filter(|_| state.sessions.is_playing(session));
        let player = info?.player;
        let in_slot = || {
            state
                .games
                .ours_of(player)
                .filter(|record| record.slot() == slot)
        };
        // A game in memory is newer than any that the database has in the same slot.
        let may_be_stored = in_slot().next().is_none()
            && state.players.registration(player) == Registration::Stored;
        let resumable = in_slot().filter(|record| record.is_resumable()).last();
        Some(match resumable.cloned() {
            Some(record) => Reopened::Leased(state.lease(session, record, GameOrigin::Stored, now)),
            None if may_be_stored => Reopened::Unknown,
            None => Reopened::Nothing,
        })
    }

    /// Leases a game that memory does not have. Returns `None` for a new game while play is paused.
    pub fn open(
        &self,
        session: SessionId,
        record: GameRecord,
        origin: GameOrigin,
        now: Timestamp,
    ) -> Option<Lease> {
        let mut state = self.lock();
        let may_open = origin != GameOrigin::New || state.accepts_moves();
        may_open.then(|| state.lease(session, record, origin, now))
    }

    /// Makes a move. Returns `Ok(None)` if it changes nothing, or comes before the start or after the
    /// end.
    pub fn play(
        &self,
        lease: &mut Lease,
        dir: Direction,
        now: Timestamp,
    ) -> Result<Option<Turn>, PlayError> {
        let mut state = self.lock();
        state.check_playable(lease)?;
        let Some(played) = state.games.play(lease.summary.id, lease.id, dir, now) else {
            return Ok(None);
        };
        lease.summary = played.summary;

        // Nothing of a visitor's is saved before their first move.
        let GameSummary {
            id, player, game, ..
        } = played.summary;
        if game.moves() == 1 && state.players.registration(player).is_visitor() {
            state.register_player(player);
            state.save_status.mark_urgent(player);
        }
        state.rank_game(id, now);
        state.game_changed(played.change);
        state.save_status.count_moves(1);
        Ok(Some(played.turn))
    }

    /// Ends the leased game with the score that it has.
    pub fn finish(&self, lease: &mut Lease) -> Result<(), PlayError> {
        let mut state = self.lock();
        state.check_playable(lease)?;
        state.end_game(lease.summary.id);
        lease.summary.ended = true;
        Ok(())
    }

    /// Checks that [`Core::restart`] would succeed now.
    pub fn check_restart(&self, lease: &Lease) -> Result<(), PlayError> {
        let state = self.lock();
        state.check_playable(lease)?;
        match state.games.of(lease.summary.player).count() {
            ..=MAX_GAMES_IN_MEMORY => Ok(()),
            _ => Err(PlayError::TooManyGames),
        }
    }

    /// Ends the leased game, and moves the lease to `next`.
    pub fn restart(
        &self,
        lease: &mut Lease,
        next: GameRecord,
        now: Timestamp,
    ) -> Result<(), PlayError> {
        let mut state = self.lock();
        state.check_playable(lease)?;
        state.end_game(lease.summary.id);
        *lease = state.lease(lease.session, next, GameOrigin::New, now);
        Ok(())
    }

    pub fn lease_status(&self, lease: &Lease) -> LeaseStatus {
        let state = self.lock();
        let Some(game) = state.games.leased(lease.summary.id, lease.id) else {
            return LeaseStatus {
                is_taken: true,
                ..LeaseStatus::default()
            };
        };
        LeaseStatus {
            is_taken: false,
            watchers: state.watcher_count(game.record().watch_target()),
            is_removed: game.record().rank_status == RankStatus::Removed,
        }
    }

    pub fn release(&self, lease: &Lease) {
        let mut state = self.lock();
        if state.games.leased(lease.summary.id, lease.id).is_some() {
            state.release_game(lease.summary.id);
        }
    }

    /// Closes a player's games in one slot, for another server that wants to open it.
    pub fn release_slot(&self, player: PlayerId, slot: GameSlot) {
        let mut state = self.lock();
        let in_slot = state
            .games
            .ours_of(player)
            .filter(|record| record.slot() == slot);
        for game in Vec::from_iter(in_slot.map(|record| record.id)) {
            state.release_game(game);
        }
    }

    pub fn release_all(&self) {
        let mut state = self.lock();
        for game in state.games.ids() {
            state.release_game(game);
        }
    }

    /// Returns a game if this server saves it. Such a game is newer than the database's copy.
    pub fn own_game(&self, id: GameId) -> Option<GameRecord> {
        Some(self.lock().games.ours(id)?.record().clone())
    }

    /// Lists a player's games that this server saves.
    pub fn own_games_of(&self, player: PlayerId) -> Vec<GameRecord> {
        self.lock().games.ours_of(player).cloned().collect()
    }

    /// Whether memory has a game of this player's, even if only a copy of another server's.
    pub fn has_game_of(&self, player: PlayerId) -> bool {
        self.lock().games.of(player).next().is_some()
    }
}

impl State {
    fn lease(
        &mut self,
        session: SessionId,
        record: GameRecord,
        origin: GameOrigin,
        now: Timestamp,
    ) -> Lease {
        let summary = record.summary();
        let is_visitor = self.players.registration(summary.player).is_visitor();
        let (id, changes) = self.games.lease(record, session, origin, !is_visitor, now);
        self.games_opened_or_closed(changes);
        // The server that had the game before may never have told this one its score.
        self.rank_game(summary.id, now);
        self.remember_as_last_game(&summary);
        Lease {
            id,
            session,
            summary,
        }
    }

    /// Records a game as its player's last. `me` shows that game, and a bare `ssh` resumes the last
    /// solo mode.
    fn remember_as_last_game(&mut self, game: &GameSummary) {
        if game.slot.kind == GameKind::Bot {
            return;
        }
        let last_mode = self.players.settings(game.player).preferences.mode;
        if game.slot.kind == GameKind::Solo && game.slot.mode != last_mode {
            self.save_status.mark_urgent(game.player);
        }
        self.players.change_settings(game.player, |settings| {
            settings.last_game = Some(game.id);
            if game.slot.kind == GameKind::Solo {
                settings.preferences.mode = game.slot.mode;
            }
        });
    }

    fn check_playable(&self, lease: &Lease) -> Result<(), PlayError> {
        if self.games.leased(lease.summary.id, lease.id).is_none() {
            return Err(PlayError::Taken);
        }
        self.accepts_moves().then_some(()).ok_or(PlayError::Paused)
    }

    /// Returns false during a shutdown, and while too much is waiting to be saved.
    fn accepts_moves(&self) -> bool {
        !self.sessions.is_closed()
            && self.save_status.unsaved_moves() < MAX_UNSAVED_MOVES
            && self.unsaved_rows() < MAX_UNSAVED_ROWS
    }

    /// Tells a game's watchers and rivals of a change, and the session that has lost the game.
    pub(super) fn game_changed(&mut self, change: GameChange) {
        if let Some(game) = change.race.and_then(|_| self.games.get(change.game)) {
            self.races.note_game(game.record());
        }
        self.scores_changed();
        for topic in change.topics() {
            self.topics.mark_changed(topic);
            if self.remote_subscribers.count(topic) > 0 {
                self.send_game(topic, change.game);
            }
        }
        if let Some(session) = change.taken_from {
            self.sessions.wake(session);
        }
    }

    /// Tells of changes to games that may have been closed, and can then leave memory.
    pub(super) fn games_opened_or_closed(&mut self, changes: impl IntoIterator<Item = GameChange>) {
        for change in changes {
            self.game_changed(change);
            self.evict_game_if_idle(change.game);
        }
    }

    /// Ends a game of this server's that still has moves left. It keeps its score.
    pub(super) fn end_game(&mut self, game: GameId) {
        if let Some(change) = self.games.end(game) {
            self.game_changed(change);
        }
    }

    /// Takes a game from the session that has it open.
    pub(super) fn release_game(&mut self, game: GameId) {
        let change = self.games.release(game);
        self.games_opened_or_closed(change);
    }

    /// Drops a game from memory, saved or not.
    pub(super) fn remove_game(&mut self, game: GameId) {
        if let Some(change) = self.games.remove(game) {
            self.game_changed(change);
        }
    }

    /// Drops this server's copy of a game, and has its player ranked again, since the leaderboards
    /// may show a score that only that copy had.
    pub(super) fn abandon_game(&mut self, id: GameId) {
        let Some(game) = self.games.get(id) else {
            return;
        };
        let player = game.record().player;
        self.remove_game(id);
        self.leaderboards.mark_outdated(player);
        self.evict_player_if_idle(player);
    }

    /// Frees a game that is closed and saved, or a copy that nobody here watches. A current race's
    /// games stay, for its standings.
    pub(super) fn evict_game_if_idle(&mut self, id: GameId) {
        let Some(game) = self.games.get(id) else {
            return;
        };
        let player = game.record().player;
        let race = game.record().kind.race();
        let is_needed = if game.source().is_some() {
            let watched = Topic::Games(game.record().watch_target());
            let is_watched = game.is_open() && self.topics.has_subscribers(watched);
            is_watched || race.is_some_and(|race| self.topics.has_subscribers(Topic::Race(race)))
        } else {
            let is_in_current_race = race.is_some_and(|race| self.races.get(race).is_some());
            game.is_open() || is_in_current_race || self.games.is_unsaved(id)
        };
        if is_needed {
            return;
        }
        self.remove_game(id);
        self.evict_player_if_idle(player);
    }
}
