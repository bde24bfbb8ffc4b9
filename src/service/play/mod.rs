//! Playing a ranked game: opening it on this server, moving in it through a [`GameLease`], and leaving.

mod claims;
pub(crate) mod history;
pub(super) mod latest;
mod lease;
pub(crate) mod live_list;
pub(super) mod recordings;
pub(super) mod saving;
pub(crate) mod watch;

use std::time::Duration;

use rand::TryRng;
use sha2::{Digest, Sha256};
use tokio::time::timeout;

use super::error::RequestError;
use super::{MoveSafety, PlayerSession, Result, accounts};

use crate::game::{Game, Mode, Seed};
use crate::live::Reopened;
use crate::model::accounts::DisconnectReason;
use crate::model::id::GameId;
use crate::model::play::{GameKind, GameOrigin, GameRecord, GameSlot, RankStatus};
use crate::model::time::{Day, Timestamp};

pub(crate) use self::lease::GameLease;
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
    let (record, origin) = if may_be_stored {
        claims::claim(services, record).await?
    } else {
        (record, GameOrigin::New)
    };
    match services
        .core
        .open(session.id(), record, origin, services.now())
    {
        Some(lease) => Ok(GameLease::new(session, lease)),
        None if services.is_closing() => Err(DisconnectReason::Shutdown.into()),
        None => Err(RequestError::Unavailable),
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
