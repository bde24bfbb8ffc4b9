//! Replaying the games of a database or of a backup.

use std::path::Path;

use super::Progress;
use super::backup::{open_backup, unreadable_backup};
use crate::config::Config;
use crate::error::ServerError;
use crate::model::id::GameId;
use crate::store::backup::{self, Mismatch};
use crate::store::{Access, Store};

/// Replays every game, and returns their number. `report` is told of each game whose score does not
/// follow from its moves.
pub async fn verify(
    config: &Config,
    mut report: impl FnMut(String),
    progress: Progress<'_>,
) -> Result<u64, ServerError> {
    let store = Store::open(&config.database, Access::Read)
        .await
        .map_err(ServerError::database(config))?;
    let found = |game, mismatch, _| report(describe(game, mismatch));
    let verified = backup::verify(&store, found, progress).await;
    store.close().await;
    verified.map_err(ServerError::database(config))
}

/// Verifies a backup as [`verify()`] does a database, and also checks that the file is whole.
pub async fn verify_backup(
    file: &Path,
    mut report: impl FnMut(String),
    progress: Progress<'_>,
) -> Result<u64, ServerError> {
    let found = |game, mismatch, _| report(describe(game, mismatch));
    check_backup(file, found, progress).await
}

/// Verifies a backup. `found` is also told whether an admin has removed the game.
pub(super) async fn check_backup(
    file: &Path,
    found: impl FnMut(GameId, Mismatch, bool),
    progress: Progress<'_>,
) -> Result<u64, ServerError> {
    let store = open_backup(file).await?;
    let verifying = async {
        backup::check_file(&store).await?;
        backup::verify(&store, found, progress).await
    };
    let verified = verifying.await;
    store.close().await;
    verified.map_err(unreadable_backup(file))
}

fn describe(game: GameId, mismatch: Mismatch) -> String {
    format!("game {game}: {mismatch}")
}
