//! Replaying stored games to check what their rows claim.

use std::time::Duration;

use super::game_row::{COLUMNS, read_record};
use super::value::values;
use super::{Result, Sql, Store, StoreError};
use crate::game::playback::Playback;
use crate::model::id::GameId;
use crate::model::record::GameRecord;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Mismatch {
    #[error("its score is stored as {stored}, but its moves make {replayed}")]
    Score { stored: u64, replayed: u64 },
    #[error("its stored board or move count does not follow from its moves")]
    Position,
    #[error("{0}")]
    Unreadable(StoreError),
}

async fn find_mismatch(sql: &mut Sql, record: &GameRecord) -> Result<Option<Mismatch>> {
    let mut playback = match sql.moves_of(record).await {
        Ok(moves) => Playback::new(record.game.restarted(), moves),
        Err(error @ StoreError::Damaged(_)) => return Ok(Some(Mismatch::Unreadable(error))),
        Err(error) => return Err(error),
    };
    playback.seek(u32::MAX);
    let stored = record.game.score();
    let replayed = playback.game().score();
    Ok(if stored != replayed {
        Some(Mismatch::Score { stored, replayed })
    } else {
        (*playback.game() != record.game || playback.peek().is_some()).then_some(Mismatch::Position)
    })
}

/// Reads every page of a SQLite file, since damage can also lie outside the games.
pub(crate) async fn check_file(store: &Store) -> Result<()> {
    let mut sql = store.read().await?;
    sql.set_wait(Duration::MAX);
    let verdict = sql
        .value::<String>("PRAGMA integrity_check(1)", values![])
        .await;
    match verdict.map_err(StoreError::explained)?.as_deref() {
        Some("ok") => Ok(()),
        _ => Err(StoreError::Unreadable),
    }
}

/// Replays every game, and returns their number. `progress` gets the games done and the total.
pub(crate) async fn verify(
    store: &Store,
    mut found: impl FnMut(GameId, Mismatch),
    mut progress: impl FnMut(u64, u64),
) -> Result<u64> {
    let mut sql = store.snapshot().await?;
    let total = sql.count("games").await?;
    let games = sql.games_table().await?;
    let text = format!("SELECT {COLUMNS} FROM {games} WHERE id > ? ORDER BY id LIMIT 1024");
    let mut done = 0;
    let mut last = GameId(i64::MIN);
    loop {
        let page = sql
            .rows(&text, values![last], |row| {
                row.get().map(|id| (id, read_record(id, row)))
            })
            .await?;
        if page.is_empty() {
            return Ok(done);
        }
        for (id, read) in page {
            let mismatch = match read {
                Ok(stored) => find_mismatch(&mut sql, &stored.record).await?,
                Err(error) => Some(Mismatch::Unreadable(error)),
            };
            if let Some(mismatch) = mismatch {
                found(id, mismatch);
            }
            done += 1;
            last = id;
            progress(done, total);
        }
    }
}
