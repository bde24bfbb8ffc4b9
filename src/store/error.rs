//! The errors of a database. Each message says what to do about it.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use sqlx::error::DatabaseError;
use sqlx::postgres::PgDatabaseError;
use sqlx::sqlite::SqliteError;

use crate::config::UrlError;

/// An error can be cloned, since all the requests of one batch share it.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum StoreError {
    #[error("{0}")]
    Sql(Arc<sqlx::Error>),
    #[error("no connection to the database could be had; check that it is up and can be reached")]
    Unreachable,
    #[error("the database did not answer in time")]
    Timeout,
    #[error("too many requests are waiting for the database")]
    Busy,
    #[error("another server stored the same game first")]
    Overtaken,
    #[error("the database rejected some rows; the log names them")]
    Rejected,
    #[error("a stored {0} is damaged")]
    Damaged(&'static str),
    #[error("{0}")]
    File(Arc<io::Error>),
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
            StoreError::Sql(error.into())
        }
    }
}

impl From<io::Error> for StoreError {
    fn from(error: io::Error) -> StoreError {
        StoreError::File(error.into())
    }
}

impl StoreError {
    /// Whether the database objects to the data itself, so that trying again cannot help.
    pub fn is_rejection(&self) -> bool {
        const SQLITE_TOO_BIG: u32 = 18;
        const SQLITE_CONSTRAINT: u32 = 19;
        // These are PostgreSQL's classes for data exceptions and integrity violations.
        const POSTGRES_CLASSES: [&str; 2] = ["22", "23"];
        matches!(self, StoreError::Damaged(_))
            || matches!(self.sqlite_code(), Some(SQLITE_TOO_BIG | SQLITE_CONSTRAINT))
            || self.has_postgres_code(&POSTGRES_CLASSES)
    }

    /// Whether the database is there, and had no time for the request. Nothing was changed.
    pub fn is_busy(&self) -> bool {
        const TOO_MANY_CONNECTIONS: &str = "53300";
        const SQLITE_BUSY: u32 = 5;
        matches!(self, StoreError::Busy | StoreError::Overtaken)
            || self.sqlite_code() == Some(SQLITE_BUSY)
            || self.is_deadlock()
            || self.is_lock_timeout()
            || self.has_postgres_code(&[TOO_MANY_CONNECTIONS])
    }

    /// Whether the data of one request of a batch may have caused this, so that the others can succeed without it.
    pub fn may_concern_one_request(&self) -> bool {
        matches!(self, StoreError::NewerGame | StoreError::Overtaken)
            || self.is_rejection()
            || self.is_damage()
    }

    /// Whether PostgreSQL ended the transaction so that another could go on. A second try may succeed at once.
    pub fn is_deadlock(&self) -> bool {
        self.has_postgres_code(&["40P01"])
    }

    /// Whether PostgreSQL gave a statement up, which it does when another transaction keeps a lock.
    pub fn is_lock_timeout(&self) -> bool {
        const LOCK_TIMEOUT: &str = "55P03";
        const STATEMENT_TIMEOUT: &str = "57014";
        self.has_postgres_code(&[LOCK_TIMEOUT, STATEMENT_TIMEOUT])
    }

    /// Whether the database has kept a request waiting, and never answered.
    pub fn is_silence(&self) -> bool {
        matches!(self, StoreError::Unreachable | StoreError::Timeout)
    }

    /// Whether another row already has a value that must be unique.
    pub fn is_clash(&self) -> bool {
        self.of_database()
            .is_some_and(DatabaseError::is_unique_violation)
    }

    /// Whether a row refers to another that has been deleted, such as a player who has been linked.
    pub fn is_missing_parent(&self) -> bool {
        self.of_database()
            .is_some_and(DatabaseError::is_foreign_key_violation)
    }

    /// Whether something that is stored cannot be read, though the database is there.
    pub fn is_damage(&self) -> bool {
        matches!(self, StoreError::Damaged(_)) || self.is_corrupt_file()
    }

    /// Whether the database server did not answer, so that a later try may succeed.
    pub fn is_outage(&self) -> bool {
        const STARTING_OR_STOPPING: &str = "57P03";
        if let StoreError::Sql(error) = self
            && let sqlx::Error::Io(error) = &**error
        {
            // rustls reports a certificate that it refuses as invalid data.
            return error.kind() != io::ErrorKind::InvalidData;
        }
        self.is_silence() || self.has_postgres_code(&[STARTING_OR_STOPPING])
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

    /// Whether the database itself sent this error.
    pub(super) fn is_from_database(&self) -> bool {
        self.of_database().is_some()
    }

    fn of_database(&self) -> Option<&dyn DatabaseError> {
        match self {
            StoreError::Sql(error) => error.as_database_error(),
            _ => None,
        }
    }

    fn sqlite_code(&self) -> Option<u32> {
        let error = self.of_database()?.try_downcast_ref::<SqliteError>()?;
        Some(error.code()?.parse::<u32>().ok()? & 0xff)
    }

    /// Whether PostgreSQL gave one of these codes, or a code of one of these classes.
    fn has_postgres_code(&self, codes: &[&str]) -> bool {
        let error = self
            .of_database()
            .and_then(|error| error.try_downcast_ref::<PgDatabaseError>());
        error.is_some_and(|error| codes.iter().any(|code| error.code().starts_with(code)))
    }
}
