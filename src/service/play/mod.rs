//! Playing a ranked game: opening one here, and moving in it through a [`GameLease`].

mod lease;

pub(crate) use lease::{GameLease, LeaseStatus, PlayError};

use super::error::RequestError;
use super::session::PlayerSession;
use super::{State, account};
use crate::cluster;
use crate::game::{Game, Mode, Seed};
use crate::live::players::Registration;
use crate::model::disconnect::DisconnectReason;
use crate::model::id::{GameId, PlayerId};
use crate::model::record::{GameKind, GameRecord, GameSlot, RankStatus};
use crate::model::time::Timestamp;

/// While the database is away, play goes on until this much is waiting for it: some 50 MB.
pub(super) const MAX_UNSAVED_MOVES: usize = 5_000_000;
const MAX_UNSAVED_ROWS: usize = 100_000;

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
    let opening_lock = services.state().players.opening_lock(player);
    let _opening = opening_lock
        .ok_or_else(|| session.why_gone())?
        .lock_owned()
        .await;

    let may_be_stored = {
        let state = services.state();
        // Work can outlast its terminal, and must not then take the game from a newer session.
        if !state.sessions.is_playing(session.id()) {
            return Err(RequestError::Contested);
        }
        let resumable =
            ours_in_slot(&state, player, new.slot).filter(|record| record.is_resumable());
        if let Some(record) = resumable.last().cloned() {
            return Ok(GameLease::take(
                services,
                state,
                session.id(),
                record.into(),
            ));
        }
        // A game in memory is newer than any that the database has in the same slot.
        let is_in_memory = ours_in_slot(&state, player, new.slot).next().is_some();
        !is_in_memory && state.players.registration(player) == Registration::Stored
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

    let state = services.state();
    let is_only_in_memory = game.record.id == id && !game.is_stored_open;
    if is_only_in_memory && state.sessions.is_closed() {
        return Err(DisconnectReason::Shutdown.into());
    }
    if is_only_in_memory && !accepts_moves(&state) {
        return Err(RequestError::Unavailable);
    }
    Ok(GameLease::take(services, state, session.id(), game))
}

fn ours_in_slot(
    state: &State,
    player: PlayerId,
    slot: GameSlot,
) -> impl Iterator<Item = &GameRecord> {
    let ours = state.games.of(player).filter(|game| game.is_ours());
    ours.map(|game| game.record())
        .filter(move |record| record.slot() == slot)
}

/// False during a shutdown, and while too much is waiting to be saved.
fn accepts_moves(state: &State) -> bool {
    !state.sessions.is_closed()
        && state.save_status.unsaved_moves() < MAX_UNSAVED_MOVES
        && state.unsaved_rows() < MAX_UNSAVED_ROWS
}
