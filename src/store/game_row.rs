//! A game as a row of the `games` table.

use std::cmp::Ordering;

use super::value::{Row, Value, values};
use super::{Result, StoreError};
use crate::game::moves::Moves;
use crate::game::{Game, RULES_VERSION};
use crate::model::id::{GameId, ServerId};
use crate::model::record::{GameRecord, GameSlot, RankStatus};
use crate::model::saving::StoredGame;

/// Every column of `games`, in the order of [`write_record`] and [`read_record`].
pub(super) const COLUMNS: &str = "id, player, kind, event, mode, rules, seed, standing, \
    started_at, epoch, server, ended, score, moves, board, scored_at, \
    played_ms, won_ms, tail_at, tail";

pub(super) fn read_slot(row: &mut Row) -> Result<GameSlot> {
    let kind: String = row.get()?;
    let event = row.get()?;
    let mode: String = row.get()?;
    GameSlot::parse(&kind, event, &mode).ok_or(StoreError::NewerGame)
}

/// `tail` is the end of the record's tail. The moves before it are stored in `pieces`.
pub(super) fn write_record(record: &GameRecord, tail: &[u8]) -> Vec<Value> {
    let GameRecord { game, .. } = record;
    values![
        record.id,
        record.player,
        record.kind.name(),
        record.kind.event(),
        game.mode().name(),
        RULES_VERSION,
        game.seed(),
        record.rank_status as i64,
        record.started_at,
        record.epoch,
        // `progress` says who has the game open.
        0i64,
        record.ended,
        game.score(),
        game.moves(),
        *game.board(),
        record.scored_at,
        record.played_ms,
        record.won_ms.unwrap_or(0),
        record.tail_at + (record.tail.0.len() - tail.len()) as u64,
        tail.to_vec(),
    ]
}

/// Reads the columns after `id`.
pub(super) fn read_record(id: GameId, row: &mut Row) -> Result<StoredGame> {
    let player = row.get()?;
    let GameSlot { kind, mode } = read_slot(row)?;
    match row.get::<u32>()?.cmp(&RULES_VERSION) {
        Ordering::Less => return Err(StoreError::Damaged("rules version")),
        Ordering::Equal => {}
        Ordering::Greater => return Err(StoreError::NewerGame),
    }
    let seed = row.get()?;
    let rank_status = RankStatus::from_number(row.get()?).ok_or(StoreError::NewerGame)?;
    let started_at = row.get()?;
    let epoch = row.get()?;
    let holder = row.nonzero(ServerId)?;
    let ended = row.get()?;
    let score = row.get()?;
    let moves = row.get()?;
    let board = row.get()?;
    let record = GameRecord {
        id,
        player,
        kind,
        rank_status,
        game: Game::resume(mode, seed, board, score, moves)
            .map_err(|_| StoreError::Damaged("board"))?,
        started_at,
        epoch,
        ended,
        scored_at: row.get()?,
        played_ms: row.get()?,
        won_ms: row.nonzero(i64::unsigned_abs)?,
        tail_at: row.get()?,
        tail: Moves(row.get()?),
        new_tiles: Vec::new(),
    };
    Ok(StoredGame { record, holder })
}

/// Skips a game that cannot be read, so that it does not keep its player from the others.
pub(super) fn if_readable<T>(id: GameId, read: Result<T>) -> Option<T> {
    match &read {
        Ok(_) | Err(StoreError::NewerGame) => {}
        Err(error) => tracing::error!(game = %id, %error, "skipping a stored game"),
    }
    read.ok()
}
