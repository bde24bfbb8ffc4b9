//! Playing a ranked game: opening it on this server, moving in it through a [`GameLease`], and leaving.

pub(crate) mod history;
pub(super) mod latest;
pub(crate) mod live_list;
pub(super) mod recordings;
pub(super) mod saving;
pub(crate) mod watch;

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use rand::TryRng;
use sha2::{Digest, Sha256};
use tokio::time::timeout;

use super::error::RequestError;
use super::site::admission::{self, NewGamePermit};
use super::{MoveSafety, PlayerSession, Services, accounts};
use crate::cluster;
use crate::game::{Direction, Game, Mode, Seed, Turn};
use crate::live::{GameOrigin, Lease, Reopened};
use crate::model::accounts::DisconnectReason;
use crate::model::id::GameId;
use crate::model::play::{GameKind, GameRecord, GameSlot, GameSummary, RankStatus};
use crate::model::time::{Day, Timestamp};
use crate::service::Result;
use crate::text::{Message, Text};

pub(crate) use crate::live::{LeaseStatus, PlayError};

/// The game to start if the player has none to resume in its slot.
pub(super) struct NewGame {
    pub slot: GameSlot,
    pub seed: Seed,
    pub starts_at: Timestamp,
    pub rank_status: RankStatus,
}

/// Resumes or starts a game in this mode, or in the one last played.
pub(crate) async fn open_solo(session: &PlayerSession, mode: Option<Mode>) -> Result<GameLease> {
    let mode = mode.unwrap_or_else(|| accounts::preferences(session).mode);
    open_now(session, GameSlot::solo(mode)).await
}

pub(crate) async fn open_for_bot(session: &PlayerSession, mode: Mode) -> Result<GameLease> {
    open_now(
        session,
        GameSlot {
            kind: GameKind::Bot,
            mode,
        },
    )
    .await
}

/// Opens the player's attempt at today's daily, which may be over.
pub(crate) async fn open_daily(session: &PlayerSession) -> Result<GameLease> {
    let now = session.services().now();
    let slot = GameSlot::classic(GameKind::Daily(now.day()));
    let seed = session.services().seeds.for_daily(now.day());
    open(
        session,
        NewGame {
            slot,
            seed,
            starts_at: now,
            rank_status: RankStatus::Ranked,
        },
    )
    .await
}

async fn open_now(session: &PlayerSession, slot: GameSlot) -> Result<GameLease> {
    let services = session.services();
    let seed = services.seeds.for_new_game();
    open(
        session,
        NewGame {
            slot,
            seed,
            starts_at: services.now(),
            rank_status: RankStatus::Ranked,
        },
    )
    .await
}

/// Finds the slot's game in memory or in the database, or starts one, and leases it to the session.
pub(super) async fn open(session: &PlayerSession, new: NewGame) -> Result<GameLease> {
    let services = session.services();
    let player = session.player();
    let opening_lock = services.core.opening_lock(player);
    let _opening = opening_lock
        .ok_or_else(|| session.why_gone())?
        .lock_owned()
        .await;

    let reopened = services.core.reopen(session.id(), new.slot, services.now());
    let may_be_stored = match reopened.ok_or(RequestError::Contested)? {
        Reopened::Leased(lease) => return Ok(GameLease::new(session, lease)),
        Reopened::Nothing => false,
        Reopened::Unknown => true,
    };

    let id = GameId(services.next_id());
    let game = Game::new(new.slot.mode, new.seed);
    let mut record = GameRecord::new(id, player, new.slot.kind, game, new.starts_at);
    record.rank_status = new.rank_status;
    let game = if may_be_stored {
        cluster::claim_game(&services.cluster, services.as_ref(), record).await?
    } else {
        record.into()
    };

    let origin = match game.is_stored_open {
        true => GameOrigin::Claimed,
        false if game.record.id == id => GameOrigin::New,
        false => GameOrigin::Stored,
    };
    match services
        .core
        .open(session.id(), game.record, origin, services.now())
    {
        Some(lease) => Ok(GameLease::new(session, lease)),
        None if services.is_closing() => Err(DisconnectReason::Shutdown.into()),
        None => Err(RequestError::Unavailable),
    }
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
    fn new(session: &PlayerSession, lease: Lease) -> GameLease {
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

        self.services.metrics.count_move();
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
        self.status() == LeaseStatus::Taken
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

pub(super) enum Seeds {
    Random {
        site_secret: Seed,
    },
    /// Every game gets this seed, for tests that compare screens.
    Fixed(Seed),
}

impl Seeds {
    pub fn for_new_game(&self) -> Seed {
        match self {
            Seeds::Random { .. } => random_seed(),
            Seeds::Fixed(seed) => *seed,
        }
    }

    /// Returns a day's seed. It is the same on every server of the site, and cannot be guessed from
    /// the date.
    pub fn for_daily(&self, day: Day) -> Seed {
        let (Seeds::Random {
            site_secret: secret,
        }
        | Seeds::Fixed(secret)) = self;
        let hash = Sha256::new()
            .chain_update(secret.bytes())
            .chain_update(day.0.to_be_bytes());
        <[u8; 32]>::from(hash.finalize()).into()
    }
}

/// Returns a seed from the operating system. If that fails, it uses a generator that the system
/// seeded earlier.
pub(crate) fn random_seed() -> Seed {
    let mut bytes = [0; 32];
    if rand::rngs::SysRng.try_fill_bytes(&mut bytes).is_err() {
        bytes = rand::random();
    }
    bytes.into()
}

/// A leaving player waits this long for their save, since a database that has just gone silent is
/// not yet known to be failing.
const LONGEST_WAIT: Duration = Duration::from_secs(2);
const LONGEST_WAIT_AT_SHUTDOWN: Duration = Duration::from_secs(20);

/// Has the player's moves saved now, and waits a moment for that.
pub(crate) async fn save_before_leaving(session: &PlayerSession) -> MoveSafety {
    let services = session.services();
    let wait = if services.is_closing() {
        LONGEST_WAIT_AT_SHUTDOWN
    } else if services.health().is_failing_to_save {
        Duration::ZERO
    } else {
        LONGEST_WAIT
    };
    let saving = timeout(wait, wait_for_save(session));
    saving.await.unwrap_or(MoveSafety::AtRisk)
}

async fn wait_for_save(session: &PlayerSession) -> MoveSafety {
    let services = session.services();

    // Moves that the player's bot or other terminal makes from now on are not waited for.
    let played = services.core.own_games_of(session.player());
    loop {
        let committed = services.committed.notified();
        let was_last_save = services.last_save_ended.is_cancelled();
        match services.core.secure_moves(session.id(), &played) {
            MoveSafety::AtRisk if was_last_save => return MoveSafety::Lost,
            MoveSafety::AtRisk => {}
            settled => return settled,
        }
        tokio::select! {
            () = committed => {}
            () = services.last_save_ended.cancelled() => {}
        }
    }
}
