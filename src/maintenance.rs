//! Backing up, restoring and verifying a database.

use std::fs;
use std::path::Path;

use crate::config::{Config, Database};
use crate::server::{ServerError, checks};
use crate::store::{self, Access, Store, StoreError, backup};

pub use crate::server::checks::members_mark;

/// A function that is called with how much is done, and how much there is in all.
pub type Progress<'a> = &'a mut dyn FnMut(u64, u64);

/// Refuses the names that other programs take for a stream or a server.
fn check_file_name(file: &Path) -> Result<(), ServerError> {
    let name = file.to_string_lossy();
    let is_stream = name == "-" || name.starts_with("/dev/std") || name.starts_with("/dev/fd/");
    if is_stream || name.contains("://") {
        return Err(ServerError::new(
            "a backup is a SQLite file, and cannot be a pipe or a URL",
            "name a file, like backup.db",
        ));
    }
    if file.is_dir() {
        return Err(ServerError::new(
            format!("{name} is a folder"),
            "name a file in it, like backup.db",
        ));
    }
    Ok(())
}

/// Writes a snapshot of the database to a new SQLite file, and returns the number of rows.
pub async fn backup(
    config: &Config,
    file: &Path,
    progress: Progress<'_>,
) -> Result<u64, ServerError> {
    let failed = |cause: StoreError| {
        ServerError::new(format!("cannot back up to {}", file.display()), cause)
    };
    check_file_name(file)?;
    if file.symlink_metadata().is_ok() {
        return Err(failed(StoreError::Exists));
    }
    let source = Store::open(&config.database, Access::Read)
        .await
        .map_err(ServerError::database(config))?;
    // The backup gets its name only when it is whole.
    let draft = file.with_added_extension(format!("{:08x}.partial", rand::random::<u32>()));
    let written = async {
        let target = Store::open(&Database::Sqlite(draft.clone()), Access::Archive).await?;
        let is_closed = checks::members_only(config) == Some(true);
        let copied = store::backup::back_up(&source, &target, is_closed, progress).await;
        target.close().await;
        let rows = copied?;
        fs::File::open(&draft)?.sync_all()?;
        // Taking the name first means that the rename replaces nothing but our own empty file.
        fs::File::create_new(file)?;
        fs::rename(&draft, file)?;
        // The new name must survive a power cut too. Not every file system can sync a folder.
        let folder = file.with_file_name(".");
        let _ = fs::File::open(folder).and_then(|folder| folder.sync_all());
        Ok(rows)
    };
    let written = written.await;
    if written.is_err() {
        let _ = fs::remove_file(&draft);
    }
    source.close().await;
    written.map_err(failed)
}

/// Loads a backup into the configured database, which must be new, and returns the number of rows.
/// Invitations and link codes are withdrawn.
pub async fn restore(
    config: &Config,
    file: &Path,
    progress: Progress<'_>,
) -> Result<u64, ServerError> {
    let refused =
        |cause| ServerError::new(format!("cannot restore into {}", config.database), cause);
    if config.database == Database::Memory {
        return Err(ServerError::new(
            "cannot restore into :memory:",
            "point `database` at a file or at PostgreSQL",
        ));
    }
    let source = open_backup(file).await?;
    let target = Store::open(&config.database, Access::Restore)
        .await
        .map_err(refused)?;
    let closes_site = checks::members_only(config) == Some(true);
    let copied = store::backup::restore(&source, &target, closes_site, progress).await;
    target.close().await;
    source.close().await;
    copied.map_err(refused)
}

/// Whether a server with these settings would let in only members.
pub async fn is_members_only(config: &Config) -> Result<bool, ServerError> {
    let stored = Store::try_out(&config.database).await;
    let stored = stored.map_err(ServerError::database(config))?;
    Ok(checks::members_only(config).unwrap_or(stored.is_members_only))
}

/// Replays every game, and returns their number. `report` is told of each game whose score does not
/// follow from its moves.
pub async fn verify(
    config: &Config,
    report: impl FnMut(String),
    progress: Progress<'_>,
) -> Result<u64, ServerError> {
    let store = Store::open(&config.database, Access::Read)
        .await
        .map_err(ServerError::database(config))?;
    let verified = replay_all(&store, report, progress).await;
    store.close().await;
    verified.map_err(ServerError::database(config))
}

/// Verifies a backup as [`verify()`] does a database, and also checks that the file is whole.
pub async fn verify_backup(
    file: &Path,
    report: impl FnMut(String),
    progress: Progress<'_>,
) -> Result<u64, ServerError> {
    let store = open_backup(file).await?;
    let verifying = async {
        backup::check_file(&store).await?;
        replay_all(&store, report, progress).await
    };
    let verified = verifying.await;
    store.close().await;
    verified.map_err(unreadable_backup(file))
}

async fn replay_all(
    store: &Store,
    mut report: impl FnMut(String),
    progress: Progress<'_>,
) -> Result<u64, StoreError> {
    let found = |game, mismatch| report(format!("game {game}: {mismatch}"));
    backup::verify(store, found, progress).await
}

async fn open_backup(file: &Path) -> Result<Store, ServerError> {
    check_file_name(file)?;
    let opened = Store::open(&Database::Sqlite(file.into()), Access::Read).await;
    opened.map_err(unreadable_backup(file))
}

fn unreadable_backup(file: &Path) -> impl Fn(StoreError) -> ServerError {
    |cause| ServerError::new(format!("cannot read the backup {}", file.display()), cause)
}
