//! Moving in a game that this session has open. Nothing here waits.

use std::sync::Arc;

use super::accepts_moves;
use crate::cluster::Claimed;
use crate::game::{Direction, Game, Turn};
use crate::live::games::{LeaseId, Storage};
use crate::model::id::{GameId, SessionId};
use crate::model::record::{GameKind, GameRecord, GameSummary, RankStatus};
use crate::model::time::Timestamp;
use crate::service::admission::NewGamePermit;
use crate::service::save::save_soon;
use crate::service::watch::watcher_count;
use crate::service::{Services, State, StateGuard, admission};
use crate::text::{Message, Text};

/// So that no one player or bot can use up the room for unsaved games.
const MAX_GAMES_IN_MEMORY: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PlayError {
    Taken,
    Paused,
    TooManyGames,
    TooManyGamesFromAddress,
}

impl From<PlayError> for Text {
    fn from(error: PlayError) -> Text {
        Text::from(match error {
            PlayError::Taken => Message::ErrorTaken,
            PlayError::Paused => Message::ErrorPaused,
            PlayError::TooManyGames => Message::ErrorTooManyGames,
            PlayError::TooManyGamesFromAddress => Message::ErrorTooManyGamesFromAddress,
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LeaseStatus {
    Held {
        watchers: usize,
        /// Whether an admin has taken the game off the leaderboards.
        is_removed: bool,
    },
    /// Another terminal has the game.
    Taken,
}

impl LeaseStatus {
    pub fn watchers(self) -> usize {
        match self {
            LeaseStatus::Held { watchers, .. } => watchers,
            LeaseStatus::Taken => 0,
        }
    }

    pub fn is_removed(self) -> bool {
        matches!(
            self,
            LeaseStatus::Held {
                is_removed: true,
                ..
            }
        )
    }
}

/// The right to move in one game, until another terminal takes it or this is dropped.
pub(crate) struct GameLease {
    services: Arc<Services>,
    session: SessionId,
    id: LeaseId,
    summary: GameSummary,
    /// When the game was opened or last moved in.
    active_at: Timestamp,
}

impl GameLease {
    /// Leases a game to a session. Any other session that has its slot open loses it.
    ///
    /// It releases the lock that it is given, since dropping a lease takes that lock.
    pub(super) fn take(
        services: &Arc<Services>,
        mut state: StateGuard,
        session: SessionId,
        game: Claimed,
    ) -> GameLease {
        let summary = game.record.summary();
        let storage = if game.is_stored_open {
            Storage::Claimed
        } else if state.players.registration(summary.player).is_visitor() {
            Storage::NotYet
        } else {
            Storage::Unclaimed
        };
        let now = services.now();
        let (id, changes) = state.games.lease(game.record, session, storage, now);
        state.games_opened_or_closed(changes);
        // The server that had the game before may never have told this one its score.
        state.rank_game(summary.id, now);
        remember_as_last_game(services, &mut state, &summary);
        drop(state);
        GameLease {
            services: services.clone(),
            session,
            id,
            summary,
            active_at: now,
        }
    }

    /// The game as it was after this lease's last move.
    pub fn summary(&self) -> &GameSummary {
        &self.summary
    }

    pub fn active_at(&self) -> Timestamp {
        self.active_at
    }

    /// `Ok(None)` if the move changes nothing, or comes before the start or after the end.
    pub fn play(&mut self, dir: Direction) -> Result<Option<Turn>, PlayError> {
        let permit = self.permit_new_game(dir)?;
        let now = self.services.now();
        let mut state = self.services.state();
        self.check_playable(&state)?;
        let Some(played) = state.games.play(self.summary.id, self.id, dir, now) else {
            return Ok(None);
        };
        if let Some(permit) = permit {
            permit.spend();
        }
        self.summary = played.summary;
        self.active_at = now;

        // Nothing of a visitor's is saved before their first move.
        let player = self.summary.player;
        if self.summary.game.moves() == 1 && state.players.registration(player).is_visitor() {
            state.register_player(player);
            save_soon(&self.services, &mut state, player);
        }
        state.rank_game(self.summary.id, now);
        // Watchers and rivals are woken once `state` is dropped.
        state.game_changed(played.change);
        state.save_status.count_moves(1);
        self.services.metrics.count_move();
        Ok(Some(played.turn))
    }

    /// Ends a run in a race with the score that it has.
    pub fn finish(&mut self) -> Result<(), PlayError> {
        let mut state = self.services.state();
        self.check_playable(&state)?;
        state.end_game(self.summary.id);
        self.summary.ended = true;
        Ok(())
    }

    /// Ends this game, which keeps its score and its replay, and starts another in its slot.
    pub fn restart(&mut self) -> Result<(), PlayError> {
        let GameSummary {
            id,
            player,
            slot,
            game,
            ..
        } = self.summary;
        let now = self.services.now();
        self.check_room_for_new_game()?;
        // A bot's old games are pruned. A person's are kept for ever, so their rate is limited.
        if slot.kind != GameKind::Bot && game.moves() > 0 {
            let counted = self.services.admission.lock().count_change(player, now);
            counted.map_err(|_| PlayError::TooManyGames)?;
        }
        let new_game = Game::new(slot.mode, self.services.seeds.for_new_game());
        let record = GameRecord::new(
            GameId(self.services.next_id()),
            player,
            slot.kind,
            new_game,
            now,
        );

        let mut state = self.services.state();
        self.check_playable(&state)?;
        state.end_game(id);
        *self = GameLease::take(&self.services, state, self.session, record.into());
        Ok(())
    }

    pub fn status(&self) -> LeaseStatus {
        let state = self.services.state();
        let Some(game) = state.games.leased(self.summary.id, self.id) else {
            return LeaseStatus::Taken;
        };
        let watchers = watcher_count(&state, game.record().watch_target());
        let is_removed = game.record().rank_status == RankStatus::Removed;
        LeaseStatus::Held {
            watchers,
            is_removed,
        }
    }

    pub fn is_taken(&self) -> bool {
        self.status() == LeaseStatus::Taken
    }

    fn check_playable(&self, state: &State) -> Result<(), PlayError> {
        if state.games.leased(self.summary.id, self.id).is_none() {
            return Err(PlayError::Taken);
        }
        if !accepts_moves(state) {
            return Err(PlayError::Paused);
        }
        Ok(())
    }

    /// A solo game is stored for ever from its first move, however it was opened. A bot's old games
    /// are pruned, a player has one daily a day, and a race has been counted at its entry.
    fn permit_new_game(&self, dir: Direction) -> Result<Option<NewGamePermit>, PlayError> {
        let GameSummary { slot, game, .. } = &self.summary;
        let starts_solo_game = game.moves() == 0
            && slot.kind == GameKind::Solo
            && game.board().shift(slot.mode, dir).is_some();
        if !starts_solo_game {
            return Ok(None);
        }
        let address = self
            .services
            .state()
            .sessions
            .get(self.session)
            .map(|it| it.address);
        let permit = address.map(|address| admission::permit_new_game(&self.services, address));
        permit.transpose().map_err(|error| {
            self.services.metrics.count_error(&error);
            PlayError::TooManyGamesFromAddress
        })
    }

    fn check_room_for_new_game(&self) -> Result<(), PlayError> {
        let state = self.services.state();
        self.check_playable(&state)?;
        if state.games.of(self.summary.player).count() > MAX_GAMES_IN_MEMORY {
            return Err(PlayError::TooManyGames);
        }
        Ok(())
    }
}

impl Drop for GameLease {
    fn drop(&mut self) {
        let mut state = self.services.state();
        if state.games.leased(self.summary.id, self.id).is_some() {
            state.release_game(self.summary.id);
        }
    }
}

/// `me` shows the last game, and a bare `ssh` resumes the last solo mode.
fn remember_as_last_game(services: &Services, state: &mut State, game: &GameSummary) {
    if game.slot.kind == GameKind::Bot {
        return;
    }
    let last_mode = state.players.settings(game.player).preferences.mode;
    if game.slot.kind == GameKind::Solo && game.slot.mode != last_mode {
        save_soon(services, state, game.player);
    }
    state.players.change_settings(game.player, |settings| {
        settings.last_game = Some(game.id);
        if game.slot.kind == GameKind::Solo {
            settings.preferences.mode = game.slot.mode;
        }
    });
}
