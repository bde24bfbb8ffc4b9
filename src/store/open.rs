//! Opening a database, and handing out its connections.

use std::path::{Path, PathBuf};
use std::time::Duration;

use sqlx::pool::PoolOptions;
use sqlx::sqlite::{SqliteConnectOptions, SqliteSynchronous};
use sqlx::{ConnectOptions, SqlitePool};

use super::postgres::{self, PostgresPool};
use super::schema::VERSION;
use super::site::SiteSummary;
use super::sql::{AnyConnection, LONG_WAIT, SHORT_WAIT};
use super::sqlite::{LockedFile, check_no_log_is_left, earlier_lock, has_bytes, open_private};
use super::{Result, Sql, StoreError};
use crate::config::Database;

/// How long a player waits for a connection before being told that the database is away.
const ACQUIRE_TIMEOUT: Duration = Duration::from_secs(3);
/// How long a write waits for another program's lock on a SQLite file.
const BUSY_TIMEOUT: Duration = Duration::from_secs(1);
/// The number of reading connections. The web site's lists and replays may keep two of them busy.
const SQLITE_READERS: u32 = 3;
const POSTGRES_READERS: usize = 5;
const POSTGRES_WRITERS: usize = 2;
/// A reader's wait for a lock must end before our own timeout does. Otherwise its backend would go
/// on waiting while we open another.
const READER_SETUP: &str = "SET lock_timeout = '4s'; SET jit = off";
/// These settings keep a frozen server from holding its locks, and a statement from outlasting our
/// timeout. They also make every write use an index, since the statistics of a fast-changing table
/// mislead the planner.
const WRITER_SETUP: &str = "SET idle_in_transaction_session_timeout = '3s';
    SET statement_timeout = '4s';
    SET enable_seqscan = off; SET plan_cache_mode = force_generic_plan; SET jit = off";
const LONG_WRITE_SETUP: &str = "SET LOCAL idle_in_transaction_session_timeout = 0;
    SET LOCAL statement_timeout = 0; SET LOCAL enable_seqscan = on";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    /// Create and upgrade the database as needed, and keep other servers off a SQLite file.
    Serve,
    /// Keep servers off a SQLite file, and leave the schema to the restore.
    Restore,
    /// Create an empty SQLite file that stands alone, with no log or lock beside it.
    Archive,
    /// Change nothing. A server may be running, and the schema may be an older one.
    Read,
}

/// The pools of connections. Writes have their own, so that readers cannot hold up a save.
enum Pools {
    Sqlite {
        readers: SqlitePool,
        writer: SqlitePool,
    },
    Postgres {
        readers: PostgresPool,
        writer: PostgresPool,
    },
}

/// How a long save is cut into statements. SQLite runs on the server's own processors, so it pauses
/// to let moves in. For PostgreSQL, fewer and larger statements cost less.
#[derive(Clone, Copy)]
pub(crate) struct SavePace {
    /// The number of rows in one statement.
    pub rows: usize,
    pub pause: Option<Duration>,
}

pub(crate) struct Store {
    pools: Pools,
    locked_file: Option<LockedFile>,
}

fn pool<Engine: sqlx::Database>(connections: u32) -> PoolOptions<Engine> {
    PoolOptions::new()
        .max_connections(connections)
        .acquire_timeout(ACQUIRE_TIMEOUT)
}

fn sqlite_pool(connections: u32, options: SqliteConnectOptions) -> SqlitePool {
    let options = options
        .busy_timeout(BUSY_TIMEOUT)
        .row_buffer_size(1024)
        .disable_statement_logging();
    // Connections stay open: reopening needs a descriptor, and `:memory:` would be lost.
    pool(connections)
        .idle_timeout(None)
        .max_lifetime(None)
        .test_before_acquire(false)
        .connect_lazy_with(options)
}

impl Store {
    /// Checks that a URL is well formed, or that a SQLite file has not been lost. It opens no
    /// connection.
    pub fn check(database: &Database) -> Result<()> {
        match database {
            Database::Postgres(url) => postgres::from_url(url).map(drop),
            Database::Sqlite(path) if !has_bytes(path) => {
                earlier_lock(path).map_or(Ok(()), |lock| Err(StoreError::Lost(lock)))
            }
            Database::Sqlite(_) | Database::Memory => Ok(()),
        }
    }

    /// Finds what would keep a server from using a database, and changes nothing.
    pub async fn try_out(database: &Database) -> Result<SiteSummary> {
        let store = match Store::connect(database, Access::Read).await {
            Err(StoreError::Missing) => return Ok(SiteSummary::NEW),
            connected => connected?,
        };
        let checking = async {
            let mut sql = store.read().await?;
            let version = sql.schema_version().await?;
            sql.check_may_write(version).await?;
            sql.site_summary(version).await
        };
        let checked = checking.await;
        store.close().await;
        checked.map_err(StoreError::explained)
    }

    pub async fn open(database: &Database, access: Access) -> Result<Store> {
        let earlier_lock = match database {
            Database::Sqlite(path) => earlier_lock(path),
            Database::Memory | Database::Postgres(_) => None,
        };
        let store = Store::connect(database, access).await?;
        if let Err(error) = store.prepare(access, earlier_lock).await {
            store.close().await;
            return Err(error.explained());
        }
        Ok(store)
    }

    async fn connect(database: &Database, access: Access) -> Result<Store> {
        Ok(match database {
            Database::Memory => {
                let only = sqlite_pool(1, SqliteConnectOptions::new().in_memory(true));
                Store {
                    pools: Pools::Sqlite {
                        readers: only.clone(),
                        writer: only,
                    },
                    locked_file: None,
                }
            }
            Database::Sqlite(path) => Store::sqlite(path, access)?,
            Database::Postgres(url) => Store::postgres(url).await?,
        })
    }

    fn sqlite(path: &Path, access: Access) -> Result<Store> {
        if access == Access::Restore {
            check_no_log_is_left(path)?;
        }
        let locked_file = match access {
            Access::Serve | Access::Restore => Some(LockedFile::take(path)?),
            Access::Archive => open_private(path).map(|_| None)?,
            Access::Read if path.exists() => None,
            Access::Read => return Err(StoreError::Missing),
        };
        // `Full` syncs each commit, so that it survives a power cut. Only SQLite's own thread waits.
        let options = SqliteConnectOptions::new()
            .filename(path)
            .read_only(access == Access::Read)
            .synchronous(SqliteSynchronous::Full);
        // Without `secure_delete`, a forgotten player would stay readable in the file's free space.
        let writing = options
            .clone()
            .pragma("cache_size", "-8000")
            .pragma("secure_delete", "ON");
        let writer = sqlite_pool(1, writing);
        Ok(Store {
            pools: Pools::Sqlite {
                readers: sqlite_pool(SQLITE_READERS, options),
                writer,
            },
            locked_file,
        })
    }

    async fn postgres(url: &str) -> Result<Store> {
        let options = postgres::from_url(url)?;
        postgres::log_warnings(url)?;
        let readers = PostgresPool::new(options.clone(), POSTGRES_READERS, READER_SETUP)?;
        let writer = PostgresPool::new(options, POSTGRES_WRITERS, WRITER_SETUP)?;
        // No player is waiting for the first connection, so it may take longer.
        drop(readers.get(LONG_WAIT).await?);
        let pools = Pools::Postgres { readers, writer };
        Ok(Store {
            pools,
            locked_file: None,
        })
    }

    /// Checks whose database this is before anything is written, then brings it up to date.
    async fn prepare(&self, access: Access, earlier_lock: Option<PathBuf>) -> Result<()> {
        let version = self.read().await?.schema_version().await?;
        match (access, version) {
            (Access::Read, 0) => return Err(StoreError::Missing),
            (Access::Read | Access::Restore | Access::Archive, _) => return Ok(()),
            (Access::Serve, _) => {}
        }
        // A new site in the place of a lost one would tell every player that they are new.
        if let Some(lock) = earlier_lock.filter(|_| version == 0) {
            return Err(StoreError::Lost(lock));
        }
        let is_backup = version > 0 && self.has_never_served().await?;
        if version == 1 {
            self.erase_free_space().await;
        }
        if version < VERSION || is_backup {
            let mut sql = self.write_at_length().await?;
            sql.migrate().await?;
            if is_backup {
                let is_closed = sql.is_closed_backup().await?;
                sql.adopt_backup(version, is_closed).await?;
                tracing::info!(
                    "this is a backup's first start; no invitation or link code is kept"
                );
            }
            sql.commit().await?;
        }
        self.run_on_sqlite("PRAGMA journal_mode = WAL").await
    }

    /// Whether the SQLite file is a backup that was put in the database's place. A server leaves
    /// its file in WAL mode, and a backup is not in that mode.
    async fn has_never_served(&self) -> Result<bool> {
        if self.is_shared() {
            return Ok(false);
        }
        let mut sql = self.read().await?;
        let mode: Option<String> = sql.one("PRAGMA journal_mode", Vec::new()).await?;
        Ok(mode.as_deref() != Some("wal"))
    }

    /// Rewrites a SQLite file. Schema 1 was written without `secure_delete`, so its free space
    /// holds copies of old rows.
    async fn erase_free_space(&self) {
        let rewrite = "VACUUM; PRAGMA wal_checkpoint(TRUNCATE)";
        if let Err(error) = self.run_on_sqlite(rewrite).await {
            tracing::warn!(%error, "deleted rows may stay in the file until you run VACUUM on it");
        }
    }

    /// Runs statements outside any transaction. On PostgreSQL it does nothing.
    async fn run_on_sqlite(&self, script: &'static str) -> Result<()> {
        let Pools::Sqlite { writer, .. } = &self.pools else {
            return Ok(());
        };
        let mut sql = Sql::new(AnyConnection::Sqlite(writer.acquire().await?));
        sql.script(script).await
    }

    /// Returns PostgreSQL's pool of readers, or `None` on SQLite.
    pub(super) fn postgres_readers(&self) -> Option<&PostgresPool> {
        match &self.pools {
            Pools::Postgres { readers, .. } => Some(readers),
            Pools::Sqlite { .. } => None,
        }
    }

    /// Whether other servers may be using the same database.
    pub fn is_shared(&self) -> bool {
        matches!(self.pools, Pools::Postgres { .. })
    }

    /// Returns how a long save is best written on this engine.
    pub fn save_pace(&self) -> SavePace {
        match self.pools {
            Pools::Sqlite { .. } => SavePace {
                rows: 64,
                pause: Some(Duration::from_millis(1)),
            },
            Pools::Postgres { .. } => SavePace {
                rows: 1024,
                pause: None,
            },
        }
    }

    pub async fn read(&self) -> Result<Sql> {
        Ok(Sql::new(match &self.pools {
            Pools::Sqlite { readers, .. } => AnyConnection::Sqlite(readers.acquire().await?),
            Pools::Postgres { readers, .. } => {
                AnyConnection::Postgres(readers.get(ACQUIRE_TIMEOUT).await?)
            }
        }))
    }

    /// Returns a connection for short queries, which gives up soon if the database is silent.
    pub async fn read_briefly(&self) -> Result<Sql> {
        let mut sql = self.read().await?;
        sql.set_wait(SHORT_WAIT);
        Ok(sql)
    }

    /// Starts a transaction that sees one moment of the database, however long it reads.
    pub async fn snapshot(&self) -> Result<Sql> {
        match &self.pools {
            Pools::Sqlite { readers, .. } => {
                let transaction = readers.begin().await?;
                Ok(Sql::new(AnyConnection::SqliteTransaction(transaction)))
            }
            Pools::Postgres { readers, .. } => {
                let begin = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY";
                let mut sql = Sql::begin(readers.get(ACQUIRE_TIMEOUT).await?, begin).await?;
                sql.set_wait(LONG_WAIT);
                Ok(sql)
            }
        }
    }

    pub async fn write(&self) -> Result<Sql> {
        if let Some(file) = &self.locked_file {
            file.check_in_place()?;
        }
        match &self.pools {
            Pools::Sqlite { writer, .. } => {
                let transaction = writer.begin_with("BEGIN IMMEDIATE").await?;
                Ok(Sql::new(AnyConnection::SqliteTransaction(transaction)))
            }
            Pools::Postgres { writer, .. } => {
                let begin = "BEGIN ISOLATION LEVEL READ COMMITTED";
                Sql::begin(writer.get(ACQUIRE_TIMEOUT).await?, begin).await
            }
        }
    }

    /// Starts a transaction with no time limits, for a migration or a restore.
    pub(super) async fn write_at_length(&self) -> Result<Sql> {
        let mut sql = self.write().await?;
        if sql.is_postgres() {
            sql.set_wait(LONG_WAIT);
            sql.script(LONG_WRITE_SETUP).await?;
        }
        Ok(sql)
    }

    /// Empties SQLite's write-ahead log, which still holds deleted rows. If that fails, SQLite
    /// empties it later.
    pub async fn erase_deleted(&self) {
        let _ = self.run_on_sqlite("PRAGMA wal_checkpoint(TRUNCATE)").await;
    }

    /// Closes the connections to PostgreSQL that have not been needed lately.
    pub fn close_idle(&self) {
        if let Pools::Postgres { readers, writer } = &self.pools {
            readers.close_idle();
            writer.close_idle();
        }
    }

    /// Returns once PostgreSQL has finished no write statement for `span`. On SQLite it never
    /// returns, since there is no link that can go silent.
    pub async fn writes_stall_for(&self, span: Duration) {
        match &self.pools {
            Pools::Postgres { writer, .. } => writer.is_silent_for(span).await,
            Pools::Sqlite { .. } => std::future::pending().await,
        }
    }

    /// Closes every connection, which moves SQLite's log into its main file.
    pub async fn close(&self) {
        match &self.pools {
            Pools::Sqlite { readers, writer } => {
                readers.close().await;
                writer.close().await;
            }
            Pools::Postgres { readers, writer } => {
                readers.close().await;
                writer.close().await;
            }
        }
    }
}
