//! Opening a database, and handing out its connections.

use std::future::pending;
use std::path::{Path, PathBuf};
use std::time::Duration;

use futures_util::future::BoxFuture;
use sqlx::pool::PoolOptions;
use sqlx::sqlite::{SqliteConnectOptions, SqliteSynchronous};
use sqlx::{ConnectOptions, SqlitePool};
use tokio::time::{Instant, sleep, sleep_until, timeout};

use super::backlog::{Backlog, LONGEST_WAIT};
use super::postgres::{self, PostgresPool};
use super::pulse::Pulse;
use super::schema::VERSION;
use super::site::SiteSummary;
use super::sql::{AnyConnection, LONG_WAIT, SHORT_WAIT};
use super::sqlite::{LockedFile, check_no_log_is_left, earlier_lock, has_bytes, open_private};
use super::{Result, Sql, StoreError};
use crate::config::Database;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(3);
/// How long a write waits for another program's lock on a SQLite file.
const BUSY_TIMEOUT: Duration = Duration::from_secs(1);
/// The number of reading connections. The web site's lists and replays may keep two of them busy.
const READERS: u32 = 3;
const BRIEF_READERS: u32 = 2;
/// One transaction runs at a time. The second connection takes over while a silent one is closed.
const POSTGRES_WRITERS: u32 = 2;
/// A reader's wait for a lock must end before our own timeout does. Otherwise its backend would go
/// on waiting while we open another.
const READER_SETUP: &str = "SET lock_timeout = '4s'; SET jit = off";
/// These settings keep a frozen server from holding its locks, and a statement from outlasting our
/// timeout. They also make every write use an index, since the statistics of a fast-changing table
/// mislead the planner. sqlx can read a blob from a reply in text only if it is in hex.
const WRITER_SETUP: &str = "SET bytea_output = hex; SET idle_in_transaction_session_timeout = '3s';
    SET statement_timeout = '4s';
    SET enable_seqscan = off; SET plan_cache_mode = force_generic_plan; SET jit = off";
/// Once a lock has been found stuck, writes give up soon on locks for a while. Each write that needs that lock
/// would otherwise hold up all the others for seconds.
const HURRIED_SETUP: &str = "SET LOCAL lock_timeout = '250ms'";
const HURRY_FOR: Duration = Duration::from_secs(10);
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

enum Pool {
    Sqlite(SqlitePool),
    Postgres(PostgresPool),
}

impl Pool {
    fn sqlite(connections: u32, options: SqliteConnectOptions) -> SqlitePool {
        let options = options
            .busy_timeout(BUSY_TIMEOUT)
            .row_buffer_size(1024)
            .disable_statement_logging();
        // Connections stay open: reopening needs a descriptor, and `:memory:` would be lost.
        PoolOptions::new()
            .max_connections(connections)
            .acquire_timeout(2 * LONGEST_WAIT)
            .idle_timeout(None)
            .max_lifetime(None)
            .test_before_acquire(false)
            .connect_lazy_with(options)
    }

    async fn get(&self) -> Result<AnyConnection> {
        Ok(match self {
            Pool::Sqlite(pool) => AnyConnection::Sqlite(pool.acquire().await?),
            Pool::Postgres(pool) => AnyConnection::Postgres(pool.get().await?),
        })
    }
}

/// How a long save is cut into statements. SQLite runs on the server's own processors, so it pauses
/// to let moves in. For PostgreSQL, fewer and larger statements cost less.
#[derive(Clone, Copy)]
pub(crate) struct SavePace {
    /// The number of rows in one statement.
    pub rows: usize,
    pub pause: Option<Duration>,
}

/// The pools of connections. Writes and brief reads have their own, so that long reads hold up
/// neither a save nor a login.
pub(crate) struct Store {
    readers: Pool,
    brief_readers: Pool,
    writer: Pool,
    waiting_readers: Backlog,
    reads: Pulse,
    writes: Pulse,
    locked_file: Option<LockedFile>,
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
    pub fn try_out(database: &Database) -> BoxFuture<'_, Result<SiteSummary>> {
        Box::pin(async move {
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
        })
    }

    pub fn open(database: &Database, access: Access) -> BoxFuture<'_, Result<Store>> {
        Box::pin(async move {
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
        })
    }

    fn new([readers, brief_readers, writer]: [Pool; 3], locked_file: Option<LockedFile>) -> Store {
        Store {
            readers,
            brief_readers,
            writer,
            waiting_readers: Backlog::default(),
            reads: Pulse::default(),
            writes: Pulse::default(),
            locked_file,
        }
    }

    async fn connect(database: &Database, access: Access) -> Result<Store> {
        match database {
            Database::Memory => {
                let only = Pool::sqlite(1, SqliteConnectOptions::new().in_memory(true));
                Ok(Store::new(
                    [only.clone(), only.clone(), only].map(Pool::Sqlite),
                    None,
                ))
            }
            Database::Sqlite(path) => Store::sqlite(path, access),
            Database::Postgres(url) => Store::postgres(url).await,
        }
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
        let pools = [
            Pool::sqlite(READERS, options.clone()),
            Pool::sqlite(BRIEF_READERS, options),
            Pool::sqlite(1, writing),
        ];
        Ok(Store::new(pools.map(Pool::Sqlite), locked_file))
    }

    async fn postgres(url: &str) -> Result<Store> {
        let options = postgres::from_url(url)?;
        postgres::log_warnings(url)?;
        let pool = |size, setup| PostgresPool::new(options.clone(), size as usize, setup);
        let readers = pool(READERS, READER_SETUP)?;
        // No player is waiting for the first connection, so it may take longer.
        let first = timeout(LONG_WAIT, readers.get()).await;
        drop(first.or(Err(StoreError::Unreachable))??);
        let pools = [
            readers,
            pool(BRIEF_READERS, READER_SETUP)?,
            pool(POSTGRES_WRITERS, WRITER_SETUP)?,
        ];
        Ok(Store::new(pools.map(Pool::Postgres), None))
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
    fn run_on_sqlite(&self, script: &'static str) -> BoxFuture<'_, Result<()>> {
        Box::pin(async move {
            if self.is_shared() {
                return Ok(());
            }
            self.for_writing(self.writer.get().await?)
                .script(script)
                .await
        })
    }

    /// Returns PostgreSQL's pool of readers, or `None` on SQLite.
    pub(super) fn postgres_readers(&self) -> Option<&PostgresPool> {
        match &self.readers {
            Pool::Postgres(readers) => Some(readers),
            Pool::Sqlite(_) => None,
        }
    }

    /// Whether other servers may be using the same database.
    pub fn is_shared(&self) -> bool {
        matches!(self.writer, Pool::Postgres(_))
    }

    /// Returns how a long save is best written on this engine.
    pub fn save_pace(&self) -> SavePace {
        match self.writer {
            Pool::Sqlite(_) => SavePace {
                rows: 64,
                pause: Some(Duration::from_millis(1)),
            },
            Pool::Postgres(_) => SavePace {
                rows: 1024,
                pause: None,
            },
        }
    }

    /// Returns the most requests that one transaction should serve. Each may take advisory locks, of
    /// which PostgreSQL has a few thousand for all its clients.
    pub fn batch_size(&self) -> usize {
        if self.is_shared() { 256 } else { 1024 }
    }

    /// Returns a connection for reading. It fails at once if too many are waiting for one.
    pub fn read(&self) -> BoxFuture<'_, Result<Sql>> {
        Box::pin(
            async move { Ok(self.for_reading(self.in_turn_to_read(self.readers.get()).await?)) },
        )
    }

    async fn in_turn_to_read<T>(&self, getting: impl Future<Output = Result<T>>) -> Result<T> {
        self.waiting_readers.check_room()?;
        let _place = self.waiting_readers.join();
        self.wait_in_line(getting).await?
    }

    /// Returns one of the connections that are kept for batches and for the server's own work. Its
    /// queries must be short, and it gives up soon if the database is silent.
    pub fn read_briefly(&self) -> BoxFuture<'_, Result<Sql>> {
        Box::pin(async move {
            let getting = self.wait_in_line(self.brief_readers.get());
            let mut sql = self.for_reading(getting.await??);
            if self.is_shared() {
                sql.set_wait(SHORT_WAIT);
            }
            Ok(sql)
        })
    }

    /// Waits for something that other requests hold while they use the database. For as long as the
    /// database answers those, it is busy and not away.
    pub async fn wait_in_line<T>(&self, turn: impl Future<Output = T>) -> Result<T> {
        let all = [&self.reads, &self.writes];
        tokio::select! {
            biased;
            turn = turn => Ok(turn),
            () = self.is_silent_for(SHORT_WAIT, &all) => Err(StoreError::Unreachable),
            () = sleep(LONGEST_WAIT) => Err(StoreError::Busy),
        }
    }

    fn for_reading(&self, connection: AnyConnection) -> Sql {
        Sql::new(connection, self.reads.clone())
    }

    fn for_writing(&self, connection: AnyConnection) -> Sql {
        Sql::new(connection, self.writes.clone())
    }

    /// Starts a transaction that sees one moment of the database, however long it reads.
    pub fn snapshot(&self) -> BoxFuture<'_, Result<Sql>> {
        Box::pin(async move {
            if let Pool::Sqlite(readers) = &self.readers {
                let transaction = self.in_turn_to_read(async { Ok(readers.begin().await?) });
                return Ok(self.for_reading(AnyConnection::SqliteTransaction(transaction.await?)));
            }
            let mut sql = self.read().await?;
            sql.begin("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
                .await?;
            sql.flush().await?;
            sql.set_wait(LONG_WAIT);
            Ok(sql)
        })
    }

    pub fn write(&self) -> BoxFuture<'_, Result<Sql>> {
        Box::pin(async move {
            if let Some(file) = &self.locked_file {
                file.check_in_place()?;
            }
            if let Pool::Sqlite(writer) = &self.writer {
                let transaction = writer.begin_with("BEGIN IMMEDIATE").await?;
                return Ok(self.for_writing(AnyConnection::SqliteTransaction(transaction)));
            }
            let getting = timeout(CONNECT_TIMEOUT, self.writer.get()).await;
            let mut sql = self.for_writing(getting.or(Err(StoreError::Unreachable))??);
            sql.begin("BEGIN ISOLATION LEVEL READ COMMITTED").await?;
            let stuck_at = self.writes.answers().last_lock_timeout_at;
            if stuck_at.is_some_and(|at| at.elapsed() < HURRY_FOR) {
                sql.defer(HURRIED_SETUP, Vec::new()).await?;
            }
            Ok(sql)
        })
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
        for pool in [&self.readers, &self.brief_readers, &self.writer] {
            if let Pool::Postgres(pool) = pool {
                pool.close_idle();
            }
        }
    }

    /// Returns once PostgreSQL has finished no write statement for `span`.
    pub async fn writes_stall_for(&self, span: Duration) {
        self.is_silent_for(span, &[&self.writes]).await;
    }

    /// Returns once none of these has had an answer for `span`. On SQLite it never returns, since there is no
    /// link that can go silent.
    async fn is_silent_for(&self, span: Duration, pulses: &[&Pulse]) {
        let mut last_at = Instant::now();
        while self.is_shared() {
            sleep_until(last_at + span).await;
            match pulses.iter().filter_map(|it| it.answers().last_at).max() {
                Some(later) if later > last_at => last_at = later,
                _ => return,
            }
        }
        pending().await
    }

    /// Counts the round trips that have succeeded.
    #[cfg(test)]
    pub fn round_trips(&self) -> u64 {
        self.reads.answers().count + self.writes.answers().count
    }

    /// Closes every connection, which moves SQLite's log into its main file.
    pub fn close(&self) -> BoxFuture<'_, ()> {
        Box::pin(async move {
            for pool in [&self.readers, &self.brief_readers, &self.writer] {
                match pool {
                    Pool::Sqlite(pool) => pool.close().await,
                    Pool::Postgres(pool) => pool.close().await,
                }
            }
        })
    }
}
