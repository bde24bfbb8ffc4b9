//! A game as a row of the `games` table.

use super::value::{Row, Value, values};
use super::{Result, StoreError};
use crate::game::moves::Moves;
use crate::game::{Game, RULES_VERSION};
use crate::model::id::{GameId, RaceId, ServerId};
use crate::model::record::{GameKind, GameRecord, GameSlot, RankStatus};
use crate::model::time::Day;

/// Every column of `games`, in the order of [`write_record`] and [`read_record`].
pub(super) const COLUMNS: &str = "id, player, kind, event, mode, rules, seed, standing, \
    started_at, epoch, server, ended, score, moves, board, scored_at, \
    played_ms, won_ms, tail_at, tail";

/// By their numbers in the `standing` column.
const RANK_STATUSES: [RankStatus; 4] = [
    RankStatus::Ranked,
    RankStatus::Challenge,
    RankStatus::Repeat,
    RankStatus::Removed,
];

pub(crate) struct StoredGame {
    pub record: GameRecord,
    /// The server that has it open, where several share the database.
    pub holder: Option<ServerId>,
}

/// The `event` column: the day of a daily, or the id of a race.
pub(super) fn event(kind: GameKind) -> i64 {
    match kind {
        GameKind::Daily(day) => day.0,
        GameKind::Race(race) => race.0,
        GameKind::Solo | GameKind::Bot => 0,
    }
}

pub(super) fn read_slot(row: &mut Row) -> Result<GameSlot> {
    let kind = match (row.get::<String>()?.as_str(), row.get()?) {
        ("solo", _) => GameKind::Solo,
        ("bot", _) => GameKind::Bot,
        ("daily", day) => GameKind::Daily(Day(day)),
        ("race", race) => GameKind::Race(RaceId(race)),
        _ => return Err(StoreError::Damaged("kind of game")),
    };
    Ok(GameSlot {
        kind,
        mode: row.parse("mode")?,
    })
}

/// `tail` is the end of the record's tail. The moves before it are stored in `pieces`.
pub(super) fn write_record(
    record: &GameRecord,
    server: Option<ServerId>,
    tail: &[u8],
) -> Vec<Value> {
    let GameRecord { game, .. } = record;
    values![
        record.id,
        record.player,
        record.kind.name(),
        event(record.kind),
        game.mode().name(),
        RULES_VERSION,
        game.seed(),
        record.rank_status as i64,
        record.started_at,
        record.epoch,
        server.map_or(0, |server| server.0),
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
    if row.get::<u32>()? != RULES_VERSION {
        return Err(StoreError::Damaged("rules version"));
    }
    let seed = row.get()?;
    let rank_status = *RANK_STATUSES
        .get(row.get::<usize>()?)
        .ok_or(StoreError::Damaged("standing"))?;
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
    };
    Ok(StoredGame { record, holder })
}

/// Logs and skips a game that cannot be read, so that it does not keep its player from the others.
pub(super) fn unless_damaged<T>(id: GameId, read: Result<T>) -> Option<T> {
    if let Err(error) = &read {
        tracing::error!(game = %id, %error, "skipping a stored game");
    }
    read.ok()
}
