//! Replaying stored games to check what their rows claim.

use super::games::{COLUMNS, read_run};
use super::sql::values;
use super::{Result, Sql, Store, StoreError};
use crate::game::feed::Feed;
use crate::model::id::GameId;
use crate::model::run::Run;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Flaw {
    #[error("its score is stored as {stored}, but its moves make {replayed}")]
    Score { stored: u64, replayed: u64 },
    #[error("its stored board or move count does not follow from its moves")]
    Position,
    #[error("{0}")]
    Unreadable(StoreError),
}

async fn flaw_of(sql: &mut Sql, run: &Run) -> Result<Option<Flaw>> {
    let mut feed = match sql.moves_of(run).await {
        Ok(moves) => Feed::new(run.game.restarted(), moves),
        Err(error @ StoreError::Damaged(_)) => return Ok(Some(Flaw::Unreadable(error))),
        Err(error) => return Err(error),
    };
    feed.seek(u32::MAX);
    let (stored, replayed) = (run.game.score(), feed.game().score());
    Ok(if stored != replayed {
        Some(Flaw::Score { stored, replayed })
    } else {
        (*feed.game() != run.game || feed.peek().is_some()).then_some(Flaw::Position)
    })
}

/// Replays every game, and gives how many there were. `progress` hears the games done and in all.
pub(crate) async fn verify(
    store: &Store,
    mut found: impl FnMut(GameId, Flaw),
    mut progress: impl FnMut(u64, u64),
) -> Result<u64> {
    let mut sql = store.snapshot().await?;
    let total = sql.count("games").await?;
    let text = format!("SELECT {COLUMNS} FROM games WHERE id > ? ORDER BY id LIMIT 1024");
    let (mut done, mut last) = (0, GameId(i64::MIN));
    loop {
        let page = sql.rows(&text, values![last], |row| row.get().map(|id| (id, read_run(id, row)))).await?;
        if page.is_empty() {
            return Ok(done);
        }
        for (id, read) in page {
            let flaw = match read {
                Ok((run, _)) => flaw_of(&mut sql, &run).await?,
                Err(error) => Some(Flaw::Unreadable(error)),
            };
            flaw.into_iter().for_each(|flaw| found(id, flaw));
            (done, last) = (done + 1, id);
            progress(done, total);
        }
    }
}
