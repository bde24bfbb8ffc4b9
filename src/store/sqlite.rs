//! SQLite's file: creating it, keeping other servers off it, and noticing that it is gone.

use std::fs::{self, File, TryLockError};
use std::io;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use super::{Result, StoreError};

/// Opens a file, or creates one that only its owner can read, since a database holds secret seeds.
pub(super) fn open_private(path: &Path) -> io::Result<File> {
    File::options()
        .append(true)
        .create(true)
        .mode(0o600)
        .open(path)
}

/// Returns the lock file beside a database, if a server or a restore has ever taken it. If the
/// database is then missing or empty, it has been lost or moved, or its restore was cut short.
pub(super) fn earlier_lock(path: &Path) -> Option<PathBuf> {
    Some(without_link(path).with_added_extension("lock")).filter(|lock| lock.exists())
}

/// Fails if a write-ahead log is there without its database. SQLite would delete that log, though
/// it holds the database's latest changes.
pub(super) fn check_no_log_is_left(path: &Path) -> Result<()> {
    let mut log = without_link(path).into_os_string();
    log.push("-wal");
    let log = PathBuf::from(log);
    if has_bytes(&log) && !has_bytes(path) {
        return Err(StoreError::LogLeft(log));
    }
    Ok(())
}

pub(super) fn has_bytes(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.len() > 0)
}

/// Follows a symbolic link. Its target may be missing, so the path cannot be canonicalized.
fn without_link(path: &Path) -> PathBuf {
    fs::read_link(path).map_or(path.into(), |target| path.with_file_name(target))
}

/// A database's file, which no other server can use until this is dropped.
pub(super) struct LockedFile {
    path: PathBuf,
    inode: u64,
    _lock: File,
}

impl LockedFile {
    /// Creates the file if need be, and takes the lock beside it.
    pub fn take(path: &Path) -> Result<LockedFile> {
        if !path.exists() {
            fs::create_dir_all(path.parent().unwrap_or(Path::new("")))?;
            open_private(path)?;
        }
        let path = path.canonicalize()?;
        let lock = open_private(&path.with_added_extension("lock"))?;
        match lock.try_lock() {
            Ok(()) => Ok(LockedFile {
                inode: path.metadata()?.ino(),
                path,
                _lock: lock,
            }),
            Err(TryLockError::WouldBlock) => Err(StoreError::InUse),
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }

    /// Fails if the file has been moved or replaced. SQLite would go on confirming writes to a file
    /// that the next start cannot find.
    pub fn check_in_place(&self) -> Result<()> {
        match self.path.metadata() {
            Ok(file) if file.ino() == self.inode => Ok(()),
            _ => Err(StoreError::Moved),
        }
    }
}
