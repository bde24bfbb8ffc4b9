//! The errors of a database. Each message says what to do about it.

use std::io;
use std::path::PathBuf;

use crate::config::UrlError;

#[derive(Debug, thiserror::Error)]
pub(crate) enum StoreError {
    #[error("{0}")]
    Sql(sqlx::Error),
    #[error("no connection to the database could be had; check that it is up and can be reached")]
    Unreachable,
    #[error("the database did not answer in time")]
    Timeout,
    #[error("the database rejected some rows; the log names them")]
    Rejected,
    #[error("a stored {0} is damaged")]
    Damaged(&'static str),
    #[error("{0}")]
    File(#[from] io::Error),
    #[error("{0}")]
    Url(#[from] UrlError),
    #[error("another ssh2048 is using it; stop that one, or give this one a database of its own")]
    InUse,
    #[error("it was written by a newer ssh2048 (schema {0}); upgrade this one")]
    Newer(i64),
    #[error("a newer ssh2048 wrote this game; upgrade this one to read it")]
    NewerGame,
    #[error("servers of release 0.1.0 are using it; stop them all, and then start this one")]
    OlderServers,
    #[error(
        "it lost its latest changes and gave this server's number to another; restart this one"
    )]
    NumberTaken,
    #[error("it holds another program's tables; give ssh2048 a database of its own")]
    Foreign,
    #[error("its file has been moved, deleted or replaced while in use; put it back")]
    Moved,
    #[error(
        "it was here, and is gone or empty; put it back, or run `ssh2048 restore FILE`. To start a new, \
         empty site, delete {}", .0.display()
    )]
    Lost(PathBuf),
    #[error(
        "{} holds the latest changes of the database that was here; move it to where that \
         database is now, or delete it", .0.display()
    )]
    LogLeft(PathBuf),
    #[error("it does not exist, or is empty; check its path")]
    Missing,
    #[error("this user may not write to it; grant that, or point `database` at another")]
    ReadOnly,
    #[error("it is damaged, or is not a SQLite file; move it away, and restore a backup")]
    Unreadable,
    #[error("it is not empty, and nothing is ever overwritten; point `database` at a new one")]
    NotEmpty,
    #[error("it exists, and nothing is ever overwritten; choose another name")]
    Exists,
}

pub(crate) type Result<T, E = StoreError> = std::result::Result<T, E>;

impl From<sqlx::Error> for StoreError {
    fn from(error: sqlx::Error) -> StoreError {
        if matches!(error, sqlx::Error::PoolTimedOut) {
            StoreError::Unreachable
        } else {
            StoreError::Sql(error)
        }
    }
}

impl StoreError {
    /// Whether the database objects to the data itself, so that trying again cannot help.
    pub fn is_rejection(&self) -> bool {
        const SQLITE_TOO_BIG: u32 = 18;
        const SQLITE_CONSTRAINT: u32 = 19;
        match (self, self.sqlite_code()) {
            (_, Some(code)) => matches!(code, SQLITE_TOO_BIG | SQLITE_CONSTRAINT),
            // These are PostgreSQL's classes for data exceptions and integrity violations.
            (StoreError::Sql(sqlx::Error::Database(error)), None) => error
                .code()
                .is_some_and(|code| code.starts_with("22") || code.starts_with("23")),
            _ => matches!(self, StoreError::Damaged(_)),
        }
    }

    /// Whether another row already has a value that must be unique.
    pub fn is_clash(&self) -> bool {
        matches!(self, StoreError::Sql(sqlx::Error::Database(error)) if error.is_unique_violation())
    }

    /// Whether a row refers to another that has been deleted, such as a player who has been linked.
    pub fn is_missing_parent(&self) -> bool {
        matches!(self, StoreError::Sql(sqlx::Error::Database(error)) if error.is_foreign_key_violation())
    }

    /// Whether something that is stored cannot be read, though the database is there.
    pub fn is_damage(&self) -> bool {
        matches!(self, StoreError::Damaged(_)) || self.is_corrupt_file()
    }

    /// Whether the database server did not answer, so that a later try may succeed.
    pub fn is_outage(&self) -> bool {
        const STARTING_OR_STOPPING: &str = "57P03";
        match self {
            // rustls reports a certificate that it refuses as invalid data.
            StoreError::Sql(sqlx::Error::Io(error)) => error.kind() != io::ErrorKind::InvalidData,
            StoreError::Sql(sqlx::Error::Database(error)) => error
                .code()
                .is_some_and(|code| code == STARTING_OR_STOPPING),
            _ => matches!(self, StoreError::Unreachable | StoreError::Timeout),
        }
    }

    /// Replaces SQLite's errors about a corrupt file with one that says what to do.
    pub(super) fn explained(self) -> StoreError {
        if self.is_corrupt_file() {
            StoreError::Unreadable
        } else {
            self
        }
    }

    fn is_corrupt_file(&self) -> bool {
        const SQLITE_CORRUPT: u32 = 11;
        const SQLITE_NOT_A_DATABASE: u32 = 26;
        matches!(
            self.sqlite_code(),
            Some(SQLITE_CORRUPT | SQLITE_NOT_A_DATABASE)
        )
    }

    fn sqlite_code(&self) -> Option<u32> {
        let StoreError::Sql(sqlx::Error::Database(error)) = self else {
            return None;
        };
        error.try_downcast_ref::<sqlx::sqlite::SqliteError>()?;
        Some(error.code()?.parse::<u32>().ok()? & 0xff)
    }
}
