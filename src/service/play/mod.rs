//! Playing a ranked game: opening one here, and moving in it through a [`GameLease`].

mod lease;

use super::account;
use super::error::RequestError;
use super::session::PlayerSession;
use crate::cluster;
use crate::game::{Game, Mode, Seed};
use crate::live::{GameOrigin, Reopened};
use crate::model::disconnect::DisconnectReason;
use crate::model::id::GameId;
use crate::model::record::{GameKind, GameRecord, GameSlot, RankStatus};
use crate::model::time::Timestamp;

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
pub(crate) async fn open_solo(
    session: &PlayerSession,
    mode: Option<Mode>,
) -> Result<GameLease, RequestError> {
    let mode = mode.unwrap_or_else(|| account::preferences(session).mode);
    open_now(session, GameSlot::solo(mode)).await
}

pub(crate) async fn open_for_bot(
    session: &PlayerSession,
    mode: Mode,
) -> Result<GameLease, RequestError> {
    open_now(
        session,
        GameSlot {
            kind: GameKind::Bot,
            mode,
        },
    )
    .await
}

/// Today's attempt, which may be over.
pub(crate) async fn open_daily(session: &PlayerSession) -> Result<GameLease, RequestError> {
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

async fn open_now(session: &PlayerSession, slot: GameSlot) -> Result<GameLease, RequestError> {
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
pub(super) async fn open(session: &PlayerSession, new: NewGame) -> Result<GameLease, RequestError> {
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
