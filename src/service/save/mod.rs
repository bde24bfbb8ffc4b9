//! Writing what has changed in memory to the database.
//!
//! A row stays marked as unsaved until a save that saw its last change has committed, and saves
//! write absolute values. So any save can fail, be cancelled or be repeated, with nothing to undo.

mod results;
mod write;

use tokio::task::yield_now;
use tokio::time::sleep;

use self::results::{apply_result, set_aside};
use self::write::Written;
use super::{Services, State, admin_log};
use crate::cluster::{self, Event, Transaction};
use crate::live::games::SavedVersion;
use crate::live::players::UnsavedSettings;
use crate::model::id::{GameId, PlayerId};
use crate::store::{SaveOutcome, StoreError};

/// With more rows than this, a save's pauses would add up to too much.
const MAX_ROWS_WITH_PAUSES: usize = 12_800;
/// Results noted in memory before moves are let in again.
const RESULTS_AT_ONCE: usize = 256;
const CLOSED_AT_ONCE: usize = 256;

/// Something that the next save must write. Rows are written in this order, which is also that
/// in which deleting a player locks them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum UnsavedRow {
    Player(PlayerId),
    Settings(PlayerId),
    Game(GameId),
}

/// What became of one row, to note in memory once its transaction has committed.
enum SaveResult {
    PlayerStored(PlayerId),
    /// Another server had already stored the same key, as another player.
    PlayerDuplicate {
        player: PlayerId,
        stored_as: PlayerId,
    },
    Game {
        id: GameId,
        version: SavedVersion,
        outcome: SaveOutcome,
    },
    Settings {
        player: PlayerId,
        saved: UnsavedSettings,
    },
}

impl SaveResult {
    /// Whether it leaves a game in memory that the next try can write.
    fn needs_another_try(&self) -> bool {
        match self {
            SaveResult::Game { outcome, .. } => matches!(outcome, SaveOutcome::MissingMoves { .. }),
            SaveResult::PlayerDuplicate { .. } => true,
            SaveResult::PlayerStored(_) | SaveResult::Settings { .. } => false,
        }
    }
}

enum BatchOutcome {
    Saved,
    PartlySaved,
    /// The database objects to the data of some row, so trying again cannot help.
    Rejected(StoreError),
}

/// Saves all that changed before this call.
pub(super) async fn save_all(services: &Services) -> Result<(), StoreError> {
    let start = services.state().save_status.begin_save(services.now());
    save_rows(services, unsaved_games_and_settings(services)).await?;
    // A name or a key can clash with another server's, and wait for it. So new players come last,
    // in a transaction of their own.
    let new_players: Vec<_> = services.state().players.pending().collect();
    save_players(services, &new_players).await?;
    services.state().save_status.finish_save(start);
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
    let mut rows = Vec::new();
    for &player in players {
        let state = services.state();
        if state.players.pending_credential(player).is_some() {
            rows.push(UnsavedRow::Player(player));
        }
        if state.players.has_unsaved_settings(player) {
            rows.push(UnsavedRow::Settings(player));
        }
        let games = state.games.ids_of(player).into_iter();
        let unsaved = games.filter(|&game| state.games.is_unsaved(game));
        rows.extend(unsaved.map(UnsavedRow::Game));
    }
    save_rows(services, rows).await
}

/// Stores whether the site is for members, if the settings have changed that.
pub(super) async fn save_access(services: &Services) -> Result<(), StoreError> {
    let unsaved = || services.settings.read().unsaved_access();
    if unsaved().is_none() {
        return Ok(());
    }
    let mut transaction = services.begin().await?;
    let Some(is_members_only) = unsaved() else {
        return Ok(());
    };
    transaction.sql().set_members_only(is_members_only).await?;
    transaction.publish_to_others(Event::AccessChanged { is_members_only });
    let _write_lock = transaction.commit_and_hold_lock().await?;
    services.settings.write().mark_access_saved(is_members_only);
    Ok(())
}

/// Has a player's changes saved ahead of the next regular save, together with others'.
pub(super) fn save_soon(services: &Services, state: &mut State, player: PlayerId) {
    state.save_status.mark_urgent(player);
    services.urgent_save.notify_one();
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

fn unsaved_games_and_settings(services: &Services) -> Vec<UnsavedRow> {
    let state = services.state();
    let games = state.games.unsaved().map(UnsavedRow::Game);
    let settings = state
        .players
        .with_unsaved_settings()
        .map(UnsavedRow::Settings);
    games.chain(settings).collect()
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
                set_aside(&mut services.state(), row);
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
            apply_result(&mut services.state(), result, now);
        }
        yield_now().await;
    }
    services.save_ended.notify_waiters();
    if results.iter().any(SaveResult::needs_another_try) {
        return Ok(BatchOutcome::PartlySaved);
    }
    Ok(BatchOutcome::Saved)
}
