//! One connection type over both engines. Queries use `?` for parameters.

use std::fmt::Write;
use std::time::Duration;

use futures_util::TryStreamExt;
use sha2::{Digest, Sha256};
use sqlx::pool::PoolConnection;
use sqlx::postgres::PgArguments;
use sqlx::query::Query;
use sqlx::sqlite::SqliteArguments;
use sqlx::{AssertSqlSafe, PgConnection, Postgres, Sqlite, SqliteConnection, Transaction};
use tokio::task::coop::consume_budget;
use tokio::time::timeout;

use super::postgres::PostgresConnection;
use super::value::{FromRow, Row, Value, values};
use super::{Result, StoreError};
use crate::model::id::{PlayerId, RaceId};
use crate::model::races::Room;

/// A database that is silent this long in the middle of a query counts as gone.
pub(super) const LONG_WAIT: Duration = Duration::from_secs(30);
/// A statement that saves must wait for is given up after this long.
pub(super) const SHORT_WAIT: Duration = Duration::from_secs(5);
/// The numbers of rows in one statement to SQLite. A few fixed sizes keep every statement in the
/// prepared cache.
const BATCH_SIZES: [usize; 3] = [64, 8, 1];

/// A connection, or a transaction that is rolled back unless committed.
pub(crate) struct Sql {
    connection: AnyConnection,
    wait: Duration,
}

pub(super) enum AnyConnection {
    Sqlite(PoolConnection<Sqlite>),
    SqliteTransaction(Transaction<'static, Sqlite>),
    Postgres(PostgresConnection),
}

enum Engine<'a> {
    Sqlite(&'a mut SqliteConnection),
    Postgres(&'a mut PgConnection),
}

pub(super) async fn within<T>(
    wait: Duration,
    work: impl Future<Output = Result<T, sqlx::Error>>,
) -> Result<T> {
    match timeout(wait, work).await {
        Ok(result) => Ok(result?),
        Err(_) => Err(StoreError::Timeout),
    }
}

/// Binds a query for SQLite. SQLite has no arrays, so `= ANY(?)` gets its numbers as JSON.
fn sqlite_query(text: &str, values: Vec<Value>) -> Query<'static, Sqlite, SqliteArguments> {
    let text = text.replace("= ANY(?)", "IN (SELECT value FROM json_each(?))");
    let mut query = sqlx::query(AssertSqlSafe(text));
    for value in values {
        query = match value {
            Value::Int(number) => query.bind(number),
            Value::Text(text) => query.bind(text),
            Value::Blob(bytes) => query.bind(bytes),
            Value::Ints(numbers) => query.bind(format!("{numbers:?}")),
            Value::Texts(_) | Value::Blobs(_) => query.bind(None::<i64>),
        };
    }
    query
}

/// Binds a query for PostgreSQL, and turns each `?` into `$n`.
fn postgres_query(text: &str, values: Vec<Value>) -> Query<'static, Postgres, PgArguments> {
    let mut numbered = String::with_capacity(2 * text.len());
    for (index, part) in text.split('?').enumerate() {
        if index > 0 {
            let _ = write!(numbered, "${index}");
        }
        numbered.push_str(part);
    }
    let mut query = sqlx::query(AssertSqlSafe(numbered));
    for value in values {
        query = match value {
            Value::Int(number) => query.bind(number),
            Value::Text(text) => query.bind(text),
            Value::Blob(bytes) => query.bind(bytes),
            Value::Ints(numbers) => query.bind(numbers),
            Value::Texts(texts) => query.bind(texts),
            Value::Blobs(blobs) => query.bind(blobs),
        };
    }
    query
}

/// A lock on what a transaction is about to read and then change. Take several locks in the order
/// of this list, and those of several players in the order of their ids.
#[derive(Clone, Copy)]
pub(crate) enum LockKey<'a> {
    Bans,
    /// A player's name and keys, and the choice of which games they have open.
    Player(PlayerId),
    /// Every offer of a race.
    Offers,
    /// The race that is on in a room.
    Room(&'a Room),
    Race(RaceId),
}

/// The advisory lock for bans. Players' ids are larger than these two keys, and the keys of rooms
/// are negative.
const BANS_KEY: i64 = 1;
const OFFERS_KEY: i64 = 2;

fn room_key(name: &str) -> i64 {
    let [a, b, c, d, ..] = <[u8; 32]>::from(Sha256::digest(name));
    -i64::from(u32::from_be_bytes([a, b, c, d]))
}

impl Sql {
    pub(super) fn new(connection: AnyConnection) -> Sql {
        Sql {
            connection,
            wait: LONG_WAIT,
        }
    }

    /// Sets how long the database may be silent in the middle of a statement.
    pub(super) fn set_wait(&mut self, wait: Duration) {
        self.wait = wait;
    }

    fn start_statement(&mut self) -> Result<Engine<'_>> {
        Ok(match &mut self.connection {
            AnyConnection::Sqlite(connection) => Engine::Sqlite(connection),
            AnyConnection::SqliteTransaction(connection) => Engine::Sqlite(connection),
            AnyConnection::Postgres(connection) => {
                Engine::Postgres(connection.start_statement(self.wait)?)
            }
        })
    }

    fn finish_statement(&mut self) {
        if let AnyConnection::Postgres(connection) = &mut self.connection {
            connection.finish_statement();
        }
    }

    pub(super) fn is_postgres(&self) -> bool {
        matches!(self.connection, AnyConnection::Postgres(_))
    }

    /// Starts a transaction on PostgreSQL.
    pub(super) async fn begin(mut connection: PostgresConnection, begin: &str) -> Result<Sql> {
        connection.set_in_transaction(true);
        let mut sql = Sql::new(AnyConnection::Postgres(connection));
        sql.set_wait(SHORT_WAIT);
        sql.run(begin, Vec::new()).await?;
        Ok(sql)
    }

    pub async fn commit(mut self) -> Result<()> {
        if self.is_postgres() {
            self.run("COMMIT", Vec::new()).await?;
        }
        match self.connection {
            AnyConnection::Sqlite(_) => {}
            AnyConnection::SqliteTransaction(open) => within(self.wait, open.commit()).await?,
            AnyConnection::Postgres(mut connection) => connection.set_in_transaction(false),
        }
        Ok(())
    }

    /// Runs a query and reads each row with `read`. Whatever a user wrote must go in `values`, and
    /// never in `text`.
    pub(super) async fn rows<T>(
        &mut self,
        text: &str,
        values: Vec<Value>,
        mut read: impl FnMut(&mut Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        let wait = self.wait;
        let mut found = Vec::new();
        macro_rules! fetch {
            ($query:expr, $connection:expr) => {{
                let mut rows = $query.fetch($connection);
                while let Some(raw) = within(wait, rows.try_next()).await? {
                    found.push(read(&mut Row::from(raw))?);
                    // Rows that are already buffered would otherwise keep other tasks waiting.
                    consume_budget().await;
                }
            }};
        }
        match self.start_statement()? {
            Engine::Sqlite(connection) => fetch!(sqlite_query(text, values), connection),
            Engine::Postgres(connection) => fetch!(postgres_query(text, values), connection),
        }
        self.finish_statement();
        Ok(found)
    }

    /// Runs a query, and reads each row as a `T`.
    pub(super) async fn all<T: FromRow>(
        &mut self,
        text: &str,
        values: Vec<Value>,
    ) -> Result<Vec<T>> {
        self.rows(text, values, Row::get).await
    }

    /// Runs a query that finds at most one row, and reads that as a `T`.
    pub(super) async fn one<T: FromRow>(
        &mut self,
        text: &str,
        values: Vec<Value>,
    ) -> Result<Option<T>> {
        Ok(self.all(text, values).await?.pop())
    }

    pub(super) async fn run(&mut self, text: &str, values: Vec<Value>) -> Result<()> {
        self.change(text, values).await.map(drop)
    }

    /// Runs a statement, and returns the number of rows that it changed.
    pub(super) async fn change(&mut self, text: &str, values: Vec<Value>) -> Result<u64> {
        let wait = self.wait;
        let changed = match self.start_statement()? {
            Engine::Sqlite(connection) => {
                let running = sqlite_query(text, values).execute(connection);
                within(wait, running).await?.rows_affected()
            }
            Engine::Postgres(connection) => {
                let running = postgres_query(text, values).execute(connection);
                within(wait, running).await?.rows_affected()
            }
        };
        self.finish_statement();
        Ok(changed)
    }

    /// Runs [`Sql::change_many`], for a caller that does not need the count.
    pub(super) async fn run_many(&mut self, text: &str, rows: Vec<Vec<Value>>) -> Result<()> {
        self.change_many(text, rows).await.map(drop)
    }

    /// Runs several statements, for as long as they take.
    pub(super) async fn script(&mut self, text: &'static str) -> Result<()> {
        match self.start_statement()? {
            Engine::Sqlite(connection) => {
                sqlx::raw_sql(text).execute(connection).await?;
            }
            Engine::Postgres(connection) => {
                sqlx::raw_sql(text).execute(connection).await?;
            }
        }
        self.finish_statement();
        Ok(())
    }

    /// Runs `text` with `{rows}` standing for a table of values, and returns the number of rows
    /// changed. That table's columns are called `column1`, `column2` and so on.
    pub(super) async fn change_many(&mut self, text: &str, rows: Vec<Vec<Value>>) -> Result<u64> {
        let Some(width) = rows.first().map(Vec::len) else {
            return Ok(0);
        };
        let tuple = format!("({})", vec!["?"; width].join(","));
        if self.is_postgres() {
            let names: Vec<_> = (1..=width).map(|at| format!("column{at}")).collect();
            let table = format!("SELECT * FROM unnest{tuple} AS r({})", names.join(","));
            let text = text.replace("{rows}", &table);
            return self.change(&text, Value::columns_of(rows)).await;
        }
        let mut rows = rows.into_iter();
        let mut changed = 0;
        for size in BATCH_SIZES {
            while rows.len() >= size {
                let table = format!("VALUES {}", vec![tuple.as_str(); size].join(","));
                let values = rows.by_ref().take(size).flatten().collect();
                changed += self.change(&text.replace("{rows}", &table), values).await?;
            }
        }
        Ok(changed)
    }

    pub async fn lock(&mut self, key: LockKey<'_>) -> Result<()> {
        if !self.is_postgres() {
            return Ok(());
        }
        let advisory = "SELECT pg_advisory_xact_lock(?)";
        match key {
            LockKey::Bans => self.run(advisory, values![BANS_KEY]).await,
            LockKey::Offers => self.run(advisory, values![OFFERS_KEY]).await,
            LockKey::Player(player) => self.run(advisory, values![player]).await,
            LockKey::Room(room) => {
                let name = room.to_string();
                self.run(advisory, values![room_key(&name)]).await?;
                let text = "SELECT FROM races WHERE room = ? AND open = 1 FOR NO KEY UPDATE";
                self.run(text, values![name]).await
            }
            LockKey::Race(race) => {
                let text = "SELECT FROM races WHERE id = ? FOR NO KEY UPDATE";
                self.run(text, values![race]).await
            }
        }
    }

    /// Keeps players from being deleted until this transaction ends. Deleting a player locks their
    /// games next, so call this before locking any game.
    pub async fn hold_players(&mut self, players: &[PlayerId]) -> Result<()> {
        if !self.is_postgres() || players.is_empty() {
            return Ok(());
        }
        let text = "SELECT FROM players WHERE id = ANY(?) ORDER BY id FOR KEY SHARE";
        self.run(text, values![players]).await
    }

    /// Returns the end of a `SELECT` that keeps its players from being deleted, and skips those who
    /// are being deleted.
    pub(super) fn held_unless_locked(&self) -> &'static str {
        self.on_postgres("FOR KEY SHARE SKIP LOCKED")
    }

    /// Returns the end of a `SELECT` whose rows are about to be changed.
    pub(super) fn for_update(&self) -> &'static str {
        self.on_postgres("FOR NO KEY UPDATE")
    }

    /// Returns the end of a `SELECT` that locks its rows, and skips those that another transaction
    /// has locked.
    pub(super) fn for_update_unless_locked(&self) -> &'static str {
        self.on_postgres("FOR NO KEY UPDATE SKIP LOCKED")
    }

    /// SQLite has one writer at a time, so it needs no locking clause.
    fn on_postgres(&self, clause: &'static str) -> &'static str {
        if self.is_postgres() { clause } else { "" }
    }
}
