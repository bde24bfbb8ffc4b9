//! Playing a game that this terminal holds. Nothing here waits.

use std::sync::Arc;

use super::Hub;
use super::state::{Holder, Live, State};
use crate::game::{Direction, Game, Turn};
use crate::model::id::GameId;
use crate::model::record::{GameKind, GameRecord, GameSlot};
use crate::model::time::Timestamp;

/// While the database is away, play goes on until this much is waiting for it: some 50 MB.
pub(super) const MAX_UNSAVED_MOVES: usize = 5_000_000;
const MAX_UNSAVED_ROWS: usize = 100_000;
/// So that no one player, or bot, can use all that room up.
const MAX_GAMES_IN_MEMORY: usize = 200;

/// Why a seat cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum PlayError {
    #[error("This game is now open in another terminal.")]
    Taken,
    #[error("The server cannot save just now, so play is paused. Nothing is lost.")]
    Paused,
    #[error("Too many new games in a short time. Wait a moment and try again.")]
    TooManyGames,
}

/// The right to move in one game, until another terminal takes it or this is dropped.
pub(crate) struct GameLease {
    pub(super) hub: Arc<Hub>,
    pub(super) holder: Holder,
    pub id: GameId,
    pub slot: GameSlot,
    /// The game as this seat last saw it.
    pub game: Game,
    pub started_at: Timestamp,
    pub scored_at: Timestamp,
    deadline: Option<Timestamp>,
    ended: bool,
}

impl State {
    pub(super) fn can_take_more(&self) -> bool {
        !self.closing && self.unsaved_moves < MAX_UNSAVED_MOVES && self.unsaved.len() < MAX_UNSAVED_ROWS
    }

    /// Takes a game from its terminal. If servers are sharing it, they learn so from the next save.
    pub(super) fn release(&mut self, game: GameId, shared: bool) {
        let Some(live) = self.games.get_mut(&game).filter(|live| live.is_ours()) else { return };
        let holder = std::mem::replace(&mut live.holder, Holder::Nobody);
        self.ring_holder(holder);
        self.publicise(game);
        if shared {
            self.game_changed(game);
        }
        self.evict_game_if_idle(game);
    }
}

impl GameLease {
    pub(super) fn at(hub: Arc<Hub>, record: &GameRecord, holder: Holder) -> GameLease {
        let GameRecord { id, game, started_at, scored_at, ended, .. } = *record;
        GameLease {
            hub,
            holder,
            id,
            slot: record.slot(),
            game,
            started_at,
            scored_at,
            deadline: record.deadline(),
            ended,
        }
    }

    fn live<'a>(&self, state: &'a mut State) -> Result<&'a mut Live, PlayError> {
        state.games.get_mut(&self.id).filter(|live| live.holder == self.holder).ok_or(PlayError::Taken)
    }

    /// `Ok(None)` if the move changes nothing, or comes before the start or after the end.
    pub fn play(&mut self, dir: Direction) -> Result<Option<Turn>, PlayError> {
        let now = self.hub.now();
        let mut state = self.hub.state.lock();
        let room = state.can_take_more();
        let live = self.live(&mut state)?;
        if !room {
            return Err(PlayError::Paused);
        }
        if self.slot.kind.has_one_attempt() && now < self.started_at {
            return Ok(None);
        }
        let Some(turn) = live.record.play(dir, now - live.active_at, now) else { return Ok(None) };
        live.active_at = now;
        (self.game, self.scored_at, self.ended) =
            (live.record.game, live.record.scored_at, live.record.ended);
        if self.game.moves() == 1 {
            let player = live.record.player;
            state.keep(player);
            self.hub.tell_peers_soon();
        }
        state.unsaved_moves += 1;
        state.game_changed(self.id);
        state.rank_game(self.id, now);
        state.publicise(self.id);
        self.hub.metrics.moves.inc();
        Ok(Some(turn))
    }

    /// Ends this game, which keeps its score and its replay, and starts another in its place.
    pub fn restart(&mut self) -> Result<(), PlayError> {
        let (hub, now) = (self.hub.clone(), self.hub.now());
        let mut state = hub.state.lock();
        let room = state.can_take_more();
        let player = self.live(&mut state)?.record.player;
        if !room {
            return Err(PlayError::Paused);
        }
        // A bot's old games are pruned. A person's are kept for ever, so their number is metered.
        let is_metered = self.slot.kind != GameKind::Bot && self.game.moves() > 0;
        if state.games_of(player).nth(MAX_GAMES_IN_MEMORY).is_some()
            || (is_metered && hub.spend_change(player).is_err())
        {
            return Err(PlayError::TooManyGames);
        }
        let game = Game::new(self.slot.mode, hub.new_seed());
        let record = GameRecord::new(GameId(hub.next_id()), player, self.slot.kind, game, now);
        self.live(&mut state)?.record.ended = true;
        state.game_changed(self.id);
        let seat = state.seat(&hub, record, self.holder, now);
        // The old seat's drop takes the lock.
        drop(state);
        *self = seat;
        Ok(())
    }

    pub fn is_over(&self, now: Timestamp) -> bool {
        self.ended || self.deadline.is_some_and(|deadline| deadline <= now)
    }

    /// When the clock ends this game, if it does.
    pub fn deadline(&self) -> Option<Timestamp> {
        self.deadline
    }

    /// How many are watching, or [`PlayError::Taken`].
    pub fn audience(&self) -> Result<usize, PlayError> {
        let mut state = self.hub.state.lock();
        let watch_target = self.live(&mut state)?.record.watch_target();
        Ok(state.audience(watch_target))
    }
}

impl Drop for GameLease {
    fn drop(&mut self) {
        let mut state = self.hub.state.lock();
        if self.live(&mut state).is_ok() {
            state.release(self.id, self.hub.store.is_shared());
        }
    }
}
