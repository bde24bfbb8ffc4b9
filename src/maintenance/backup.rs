//! Writing a backup, and opening one.

use std::fs;
use std::path::Path;

use super::Progress;
use super::new_file::name_draft;
use super::site_files::SiteFiles;
use crate::config::{Config, Database};
use crate::error::ServerError;
use crate::store::{self, Access, Store, StoreError};

/// Refuses the names that other programs take for a stream or a server.
fn check_file_name(file: &Path) -> Result<(), ServerError> {
    let name = file.to_string_lossy();
    let is_stream = name == "-" || name.starts_with("/dev/std") || name.starts_with("/dev/fd/");
    if is_stream || name.contains("://") {
        return Err(ServerError::new(
            "a backup is a SQLite file, and cannot be a device or a URL",
            "name a file, like backup.db, or give the ssh2048 command - for a pipe",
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

/// Writes a snapshot of the database to a new SQLite file, and returns the number of rows. The file
/// also holds the host key, the members file and the text that [`Config::load`] has read.
pub async fn backup(
    config: &Config,
    file: &Path,
    progress: Progress<'_>,
) -> Result<u64, ServerError> {
    Ok(write_backup(config, file, progress).await?.rows)
}

/// What has gone into a backup.
pub struct Contents<'a> {
    /// How many rows of the database it has.
    pub rows: u64,
    /// The files that the settings name, and that were not there.
    pub missing: Vec<&'a Path>,
}

/// Writes a backup as [`backup()`] does, and says what it holds.
pub async fn write_backup<'a>(
    config: &'a Config,
    file: &Path,
    progress: Progress<'_>,
) -> Result<Contents<'a>, ServerError> {
    let failed = |cause: StoreError| {
        ServerError::new(format!("cannot back up to {}", file.display()), cause)
    };
    check_file_name(file)?;
    if file.symlink_metadata().is_ok() {
        return Err(failed(StoreError::Exists));
    }
    let files = SiteFiles::read(config)?;
    let (missing, files) = (files.missing(config), files.into_named());
    let source = Store::open(&config.database, Access::Read)
        .await
        .map_err(ServerError::database(config))?;
    // The backup gets its name only when it is whole.
    let draft = file.with_added_extension(format!("{:08x}.partial", rand::random::<u32>()));
    let written = async {
        let target = Store::open(&Database::Sqlite(draft.clone()), Access::Archive).await?;
        let is_closed = config.members_only_or_marked() == Some(true);
        let copied = store::backup::back_up(&source, &target, files, is_closed, progress).await;
        target.close().await;
        let rows = copied?;
        name_draft(&draft, file)?;
        Ok(Contents { rows, missing })
    };
    let written = written.await;
    if written.is_err() {
        let _ = fs::remove_file(&draft);
    }
    source.close().await;
    written.map_err(failed)
}

pub(super) async fn open_backup(file: &Path) -> Result<Store, ServerError> {
    check_file_name(file)?;
    if file.exists() {
        // SQLite would not say why it cannot open the file.
        fs::File::open(file).map_err(ServerError::file("read the backup", file))?;
    }
    let opened = Store::open(&Database::Sqlite(file.into()), Access::Read).await;
    opened.map_err(unreadable_backup(file))
}

pub(super) fn unreadable_backup(file: &Path) -> impl Fn(StoreError) -> ServerError {
    |cause| ServerError::new(format!("cannot read the backup {}", file.display()), cause)
}
