//! Writing what has changed in memory to the database.
//!
//! A row stays marked as unsaved until a save that saw its last change has committed, and saves
//! write absolute values. So any save can fail, be cancelled or be repeated, with nothing to undo.

mod write;

use tokio::task::yield_now;
use tokio::time::sleep;

use self::write::Written;
use super::{Services, admin_log};
use crate::cluster::{self, Event, Transaction};
use crate::live::{SaveResult, UnsavedRow};
use crate::model::id::PlayerId;
use crate::store::StoreError;

/// With more rows than this, a save's pauses would add up to too much.
const MAX_ROWS_WITH_PAUSES: usize = 12_800;
/// Results noted in memory before moves are let in again.
const RESULTS_AT_ONCE: usize = 256;
const CLOSED_AT_ONCE: usize = 256;

enum BatchOutcome {
    Saved,
    PartlySaved,
    /// The database objects to the data of some row, so trying again cannot help.
    Rejected(StoreError),
}

/// Saves all that changed before this call.
pub(super) async fn save_all(services: &Services) -> Result<(), StoreError> {
    let (start, rows) = services.core.begin_save(services.now());
    save_rows(services, rows).await?;
    // A name or a key can clash with another server's, and wait for it. So new players come last,
    // in a transaction of their own.
    save_players(services, &services.core.pending_players()).await?;
    services.core.finish_save(start);
    save_access(services).await?;
    admin_log::save(services).await
}

/// Saves what is unsaved of these players and their games. A visitor has nothing unsaved.
///
/// A new player is stored together with their games, so no other server finds them without.
pub(super) async fn save_players(
    services: &Services,
    players: &[PlayerId],
) -> Result<(), StoreError> {
    let rows = players
        .iter()
        .flat_map(|&player| services.core.unsaved_rows_of(player));
    save_rows(services, rows.collect()).await
}

/// Stores whether the site is for members, if the settings have changed that.
pub(super) async fn save_access(services: &Services) -> Result<(), StoreError> {
    let unsaved = || services.directory.unsaved_access();
    if unsaved().is_none() {
        return Ok(());
    }
    let mut transaction = services.begin().await?;
    let Some(is_members_only) = unsaved() else {
        return Ok(());
    };
    transaction.sql().set_members_only(is_members_only).await?;
    transaction.publish_to_others(Event::AccessChanged {
        members_only: is_members_only,
    });
    let _write_lock = transaction.commit_and_hold_lock().await?;
    services.directory.mark_access_saved(is_members_only);
    Ok(())
}

/// Closes the games that servers left open when they died, an earlier run of this one included.
pub(super) async fn close_abandoned_games(services: &Services) -> Result<(), StoreError> {
    let here = services.cluster.server();
    loop {
        let mut sql = services.store.read_briefly().await?;
        let games = sql.abandoned_games(here, CLOSED_AT_ONCE).await?;
        drop(sql);
        if games.is_empty() {
            return Ok(());
        }
        let mut transaction = services.begin().await?;
        let closed = transaction.sql().close_abandoned(&games, here).await?;
        transaction.publish_scores(&closed).await?;
        transaction.commit().await?;
        if closed.is_empty() {
            // Another server is at the same work.
            return Ok(());
        }
    }
}

/// A batch that the database rejects is halved until the bad row stands alone, and is set aside.
async fn save_rows(services: &Services, mut rows: Vec<UnsavedRow>) -> Result<(), StoreError> {
    if rows.is_empty() {
        return Ok(());
    }
    rows.sort_unstable();
    rows.dedup();
    let mut batches = vec![rows.as_slice()];
    let mut has_synced = false;
    while let Some(batch) = batches.pop() {
        match (save_batch(services, batch).await?, batch) {
            (BatchOutcome::Saved, _) => {}
            (BatchOutcome::PartlySaved, _) => batches.push(batch),
            (BatchOutcome::Rejected(error), _) if error.is_missing_parent() && !has_synced => {
                // Another server may just have linked or erased a player, whose rows then go.
                cluster::sync(&services.cluster, services).await?;
                has_synced = true;
                batches.push(batch);
            }
            (BatchOutcome::Rejected(error), &[row]) => {
                tracing::error!(%error, ?row, "the database rejects a row; setting it aside");
                services.metrics.count_row_set_aside();
                services.core.set_aside(row);
            }
            (BatchOutcome::Rejected(_), _) => {
                let (first, second) = batch.split_at(batch.len() / 2);
                batches.extend([second, first]);
            }
        }
    }
    Ok(())
}

/// Writes the rows in one transaction.
async fn save_batch(services: &Services, rows: &[UnsavedRow]) -> Result<BatchOutcome, StoreError> {
    let mut transaction = Transaction::begin_first(&services.cluster, services).await?;
    let pace = services.store.save_pace();
    let may_pause = rows.len() <= MAX_ROWS_WITH_PAUSES && !services.is_closing();
    let mut results = Vec::with_capacity(rows.len());
    let mut written = Written::default();
    for (index, chunk) in rows.chunks(pace.rows).enumerate() {
        if let Some(pause) = pace.pause.filter(|_| index > 0 && may_pause) {
            sleep(pause).await;
        }
        match write::write_rows(services, &mut transaction, chunk, &mut written).await {
            Ok(of_chunk) => results.extend(of_chunk),
            Err(error) if error.is_rejection() => return Ok(BatchOutcome::Rejected(error)),
            Err(error) => return Err(error),
        }
    }
    match write::write_records(services, transaction.sql(), &written).await {
        Err(error) if error.is_rejection() => return Ok(BatchOutcome::Rejected(error)),
        result => result?,
    }

    // The next save must not start until memory knows what this one wrote.
    let _write_lock = transaction.commit_and_hold_lock().await?;
    for chunk in results.chunks(RESULTS_AT_ONCE) {
        let now = services.now();
        for result in chunk {
            services.core.mark_saved(result, now);
        }
        yield_now().await;
    }
    services.committed.notify_waiters();
    if results.iter().any(SaveResult::needs_another_try) {
        return Ok(BatchOutcome::PartlySaved);
    }
    Ok(BatchOutcome::Saved)
}
