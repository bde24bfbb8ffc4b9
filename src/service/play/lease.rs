//! The right to move in one open game, which a session holds until it leaves or loses the game.

use std::net::IpAddr;
use std::sync::Arc;

use crate::game::{Direction, Game, Turn};
use crate::live::{Lease, LeaseStatus, PlayError};
use crate::model::id::GameId;
use crate::model::play::{GameKind, GameRecord, GameSummary};
use crate::model::time::Timestamp;
use crate::service::site::admission::{self, NewGamePermit};
use crate::service::{PlayerSession, Result, Services};
use crate::text::{Message, Text};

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

/// The right to move in one game, until another terminal takes it or this is dropped.
pub(crate) struct GameLease {
    services: Arc<Services>,
    lease: Lease,
    /// New games count against this address.
    address: IpAddr,
    /// When the game was opened or last moved in.
    active_at: Timestamp,
}

impl GameLease {
    pub(super) fn new(session: &PlayerSession, lease: Lease) -> GameLease {
        let services = session.services().clone();
        GameLease {
            active_at: services.now(),
            services,
            lease,
            address: session.address(),
        }
    }

    /// Returns the game as it was after this lease's last move.
    pub fn summary(&self) -> &GameSummary {
        self.lease.summary()
    }

    pub fn active_at(&self) -> Timestamp {
        self.active_at
    }

    /// Makes a move. Returns `Ok(None)` if the move changes nothing, or comes before the start or
    /// after the end.
    pub fn play(&mut self, dir: Direction) -> Result<Option<Turn>, PlayError> {
        let permit = self.permit_new_game(dir)?;
        let now = self.services.now();
        let Some(turn) = self.services.core.play(&mut self.lease, dir, now)? else {
            return Ok(None);
        };
        if let Some(permit) = permit {
            permit.spend();
        }

        self.active_at = now;

        self.services.metrics.moves.inc();
        Ok(Some(turn))
    }

    /// Ends a run in a race with the score that it has.
    pub fn finish(&mut self) -> Result<(), PlayError> {
        self.services.core.finish(&mut self.lease)
    }

    /// Ends this game, which keeps its score and its replay, and starts another in its slot.
    pub fn restart(&mut self) -> Result<(), PlayError> {
        let GameSummary {
            player, slot, game, ..
        } = *self.summary();
        let now = self.services.now();
        self.services.core.check_restart(&self.lease)?;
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

        self.services.core.restart(&mut self.lease, record, now)?;
        self.active_at = now;
        Ok(())
    }

    pub fn status(&self) -> LeaseStatus {
        self.services.core.lease_status(&self.lease)
    }

    pub fn is_taken(&self) -> bool {
        self.status().is_taken
    }

    /// Counts a solo game against its address at its first move, from which it is stored for ever.
    /// Other games need no permit: a bot's are pruned, there is one daily a day, and a race is
    /// counted at its entry.
    fn permit_new_game(&self, dir: Direction) -> Result<Option<NewGamePermit>, PlayError> {
        let GameSummary { slot, game, .. } = self.summary();
        let starts_solo_game = game.moves() == 0
            && slot.kind == GameKind::Solo
            && game.board().shift(slot.mode, dir).is_some();
        if !starts_solo_game {
            return Ok(None);
        }
        admission::permit_new_game(&self.services, self.address)
            .map(Some)
            .map_err(|error| {
                self.services.metrics.count_error(&error);
                PlayError::TooManyGamesFromAddress
            })
    }
}

impl Drop for GameLease {
    fn drop(&mut self) {
        self.services.core.release(&self.lease);
    }
}
