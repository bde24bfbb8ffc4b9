//! One connection type over both engines. Queries use `?` for parameters.
//!
//! PostgreSQL may be a millisecond or more away, so round trips are what a write costs. A statement
//! whose answer is not needed yet can be [deferred](Sql::defer), and then travels with the next one.

use std::fmt::Write;
use std::time::Duration;

use futures_util::future::BoxFuture;
use futures_util::{StreamExt, TryStreamExt};
use sqlx::pool::PoolConnection;
use sqlx::postgres::PgArguments;
use sqlx::query::Query;
use sqlx::sqlite::SqliteArguments;
use sqlx::{AssertSqlSafe, Either, PgConnection, Postgres, Sqlite, SqliteConnection, Transaction};
use tokio::task::coop::consume_budget;

use super::Result;
use super::postgres::PostgresConnection;
use super::pulse::Pulse;
use super::value::{END_OF_COLUMN, END_OF_ROW, FromRow, Row, Value};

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
    /// The statements that go to PostgreSQL with the next one.
    deferred: Vec<String>,
    pulse: Pulse,
}

/// What PostgreSQL answered to one of several statements that were sent together.
#[derive(Default)]
pub(super) struct Reply {
    pub rows: Vec<Row>,
    changed: u64,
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

/// Binds a query for SQLite. SQLite has no arrays, so `= ANY(?)` gets its list as JSON.
fn sqlite_query(text: &str, values: Vec<Value>) -> Query<'static, Sqlite, SqliteArguments> {
    let text = text.replace("= ANY(?)", "IN (SELECT value FROM json_each(?))");
    let mut query = sqlx::query(AssertSqlSafe(text));
    for value in values {
        query = match value {
            Value::Int(number) => query.bind(number),
            Value::Text(text) => query.bind(text),
            Value::Blob(bytes) => query.bind(bytes),
            Value::Ints(numbers) => query.bind(format!("{numbers:?}")),
            Value::Texts(texts) => query.bind(serde_json::json!(texts).to_string()),
            Value::Blobs(_) => query.bind(None::<i64>),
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

/// Writes the values into a statement. PostgreSQL takes several statements in one message only if they
/// have no parameters.
fn with_literals(text: &str, values: &[Value]) -> String {
    let literals = values
        .iter()
        .map(Value::postgres_literal)
        .chain([String::new()]);
    text.split('?')
        .zip(literals)
        .flat_map(|(part, literal)| [part.to_owned(), literal])
        .collect()
}

impl Sql {
    pub(super) fn new(connection: AnyConnection, pulse: Pulse) -> Sql {
        Sql {
            connection,
            wait: LONG_WAIT,
            deferred: Vec::new(),
            pulse,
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
        self.pulse.count_success();
        if let AnyConnection::Postgres(connection) = &mut self.connection {
            connection.finish_statement();
        }
    }

    pub(super) fn is_postgres(&self) -> bool {
        matches!(self.connection, AnyConnection::Postgres(_))
    }

    /// Starts a transaction on PostgreSQL.
    pub(super) async fn begin(&mut self, begin: &str) -> Result<()> {
        if let AnyConnection::Postgres(connection) = &mut self.connection {
            connection.set_in_transaction(true);
        }
        self.set_wait(SHORT_WAIT);
        self.defer(begin, Vec::new()).await
    }

    pub async fn commit(self) -> Result<()> {
        self.commit_with_replies().await.map(drop)
    }

    /// Commits, and returns PostgreSQL's replies to the statements that were deferred.
    pub(super) fn commit_with_replies(mut self) -> BoxFuture<'static, Result<Vec<Reply>>> {
        Box::pin(async move {
            if self.is_postgres() {
                self.defer("COMMIT", Vec::new()).await?;
            }
            let mut replies = self.send_deferred().await?;
            replies.pop();
            match self.connection {
                AnyConnection::Sqlite(_) => {}
                AnyConnection::SqliteTransaction(open) => {
                    self.pulse.hear(self.wait, open.commit()).await?;
                    self.pulse.count_success();
                }
                AnyConnection::Postgres(mut connection) => connection.set_in_transaction(false),
            }
            Ok(replies)
        })
    }

    /// Marks the point to which [`Sql::roll_back_to`] returns. Each mark needs its own number.
    pub async fn set_savepoint(&mut self, number: usize) -> Result<()> {
        self.defer_unprepared(format!("SAVEPOINT point{number}"))
            .await
    }

    /// Defers a statement whose text varies too much for SQLite's cache of prepared ones.
    async fn defer_unprepared(&mut self, text: String) -> Result<()> {
        if self.is_postgres() {
            self.defer(&text, Vec::new()).await
        } else {
            self.script(&text).await
        }
    }

    pub async fn roll_back_to(&mut self, savepoint: usize) -> Result<()> {
        let text = format!("ROLLBACK TO point{savepoint}");
        self.defer_unprepared(text.clone()).await?;
        match self.flush().await {
            // The error may be that of a statement that was deferred or abandoned before this one.
            Err(error) if !error.is_silence() => {
                self.defer_unprepared(text).await?;
                self.flush().await
            }
            rolled_back => rolled_back,
        }
    }

    /// Runs a query and reads each row with `read`. Whatever a user wrote must go in `values`, and
    /// never in `text`.
    pub(super) async fn rows<T: Send>(
        &mut self,
        text: &str,
        values: Vec<Value>,
        mut read: impl FnMut(&mut Row) -> Result<T> + Send,
    ) -> Result<Vec<T>> {
        let mut found = Vec::new();
        let mut keep = |row: &mut Row| read(row).map(|value| found.push(value));
        self.for_each_row(text, values, &mut keep).await?;
        Ok(found)
    }

    fn for_each_row<'a>(
        &'a mut self,
        text: &'a str,
        values: Vec<Value>,
        read: &'a mut (dyn FnMut(&mut Row) -> Result<()> + Send),
    ) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            if let Some(mut reply) = self.send_with_deferred(text, &values).await? {
                return reply.rows.iter_mut().try_for_each(read);
            }
            let (wait, pulse) = (self.wait, self.pulse.clone());
            let mut rows = match self.start_statement()? {
                Engine::Sqlite(connection) => sqlite_query(text, values)
                    .fetch(connection)
                    .map_ok(Row::from)
                    .left_stream(),
                Engine::Postgres(connection) => postgres_query(text, values)
                    .fetch(connection)
                    .map_ok(Row::from)
                    .right_stream(),
            };
            while let Some(mut row) = pulse.hear(wait, rows.try_next()).await? {
                read(&mut row)?;
                // Rows that are already buffered would otherwise keep other tasks waiting.
                consume_budget().await;
            }
            drop(rows);
            self.finish_statement();
            Ok(())
        })
    }

    /// Runs a query, and reads each row as a `T`.
    pub(super) async fn all<T: FromRow + Send>(
        &mut self,
        text: &str,
        values: Vec<Value>,
    ) -> Result<Vec<T>> {
        self.rows(text, values, Row::get).await
    }

    /// Runs a query as [`Sql::all`] does. It must find only rows that are among its first value, which is
    /// a list, so an empty list takes no round trip.
    pub(super) async fn all_among<T: FromRow + Send>(
        &mut self,
        text: &str,
        values: Vec<Value>,
    ) -> Result<Vec<T>> {
        if values.first().is_some_and(Value::is_empty_list) {
            return Ok(Vec::new());
        }
        self.all(text, values).await
    }

    /// Reads very many rows, several times faster than [`Sql::rows`], by having the database pack them into one
    /// text. `rows` is the query's `FROM` and all that follows. A blob among `columns` must be in [`Sql::hex`].
    pub(super) async fn packed_rows(
        &mut self,
        columns: &[&str],
        rows: &str,
        values: Vec<Value>,
        read: impl FnMut(&mut Row) -> Result<()>,
    ) -> Result<()> {
        let columns = columns.join(", ");
        let text = format!(
            "SELECT COALESCE(string_agg(concat_ws('{END_OF_COLUMN}', {columns}, '{END_OF_ROW}'), ''), '') {rows}"
        );
        Row::unpack(self.one(&text, values).await?.unwrap_or_default(), read)
    }

    /// Returns an expression for a blob in hexadecimal.
    pub(super) fn hex(&self, column: &str) -> String {
        if self.is_postgres() {
            format!("encode({column}, 'hex')")
        } else {
            format!("hex({column})")
        }
    }

    /// Runs a query that finds at most one row, and reads that as a `T`.
    pub(super) async fn one<T: FromRow + Send>(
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
    pub(super) fn change<'a>(
        &'a mut self,
        text: &'a str,
        values: Vec<Value>,
    ) -> BoxFuture<'a, Result<u64>> {
        Box::pin(async move {
            if let Some(reply) = self.send_with_deferred(text, &values).await? {
                return Ok(reply.changed);
            }
            let (wait, pulse) = (self.wait, self.pulse.clone());
            let changed = match self.start_statement()? {
                Engine::Sqlite(connection) => {
                    let running = sqlite_query(text, values).execute(connection);
                    pulse.hear(wait, running).await?.rows_affected()
                }
                Engine::Postgres(connection) => {
                    let running = postgres_query(text, values).execute(connection);
                    pulse.hear(wait, running).await?.rows_affected()
                }
            };
            self.finish_statement();
            Ok(changed)
        })
    }

    /// Runs [`Sql::change_many`], for a caller that does not need the count.
    pub(super) async fn run_many(&mut self, text: &str, rows: Vec<Vec<Value>>) -> Result<()> {
        self.change_many(text, rows).await.map(drop)
    }

    /// Runs several statements, for as long as they take.
    pub(super) fn script<'a>(&'a mut self, text: &'a str) -> BoxFuture<'a, Result<()>> {
        Box::pin(async move {
            self.flush().await?;
            let text = AssertSqlSafe(text);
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
        })
    }

    /// Runs `text` with `{rows}` standing for a table of values, and returns the number of rows
    /// changed. That table's columns are called `column1`, `column2` and so on.
    pub(super) async fn change_many(&mut self, text: &str, rows: Vec<Vec<Value>>) -> Result<u64> {
        let mut changed = 0;
        for (text, values) in self.statements_for(text, rows) {
            changed += self.change(&text, values).await?;
        }
        Ok(changed)
    }

    /// Runs a query that has `{rows}` in it, as [`Sql::change_many`] does, and reads each row that it
    /// finds with `read`.
    pub(super) async fn rows_for_many<T: Send>(
        &mut self,
        text: &str,
        rows: Vec<Vec<Value>>,
        mut read: impl FnMut(&mut Row) -> Result<T> + Send,
    ) -> Result<Vec<T>> {
        let mut found = Vec::new();
        for (text, values) in self.statements_for(text, rows) {
            found.extend(self.rows(&text, values, &mut read).await?);
        }
        Ok(found)
    }

    /// Puts rows in the place of `{rows}`. That takes one statement on PostgreSQL, and several on SQLite.
    fn statements_for(&self, text: &str, rows: Vec<Vec<Value>>) -> Vec<(String, Vec<Value>)> {
        let Some(width) = rows.first().map(Vec::len) else {
            return Vec::new();
        };
        let tuple = format!("({})", vec!["?"; width].join(","));
        if self.is_postgres() {
            let names: Vec<_> = (1..=width).map(|at| format!("column{at}")).collect();
            let table = format!("SELECT * FROM unnest{tuple} AS r({})", names.join(","));
            return vec![(text.replace("{rows}", &table), Value::columns_of(rows))];
        }
        let mut rows = rows.into_iter();
        let mut statements = Vec::new();
        for size in BATCH_SIZES {
            while rows.len() >= size {
                let table = format!("VALUES {}", vec![tuple.as_str(); size].join(","));
                let values = rows.by_ref().take(size).flatten().collect();
                statements.push((text.replace("{rows}", &table), values));
            }
        }
        statements
    }
}

/// Statements that share a round trip.
impl Sql {
    /// Runs a statement no later than the next one or the commit, which then reports its error too.
    /// PostgreSQL plans such a statement each time, so it is not for what each save does.
    pub(super) async fn defer(&mut self, text: &str, values: Vec<Value>) -> Result<()> {
        if !self.is_postgres() {
            return self.run(text, values).await;
        }
        self.deferred.push(with_literals(text, &values));
        Ok(())
    }

    /// Defers a statement that has `{rows}` in it, as [`Sql::change_many`] does.
    pub(super) async fn defer_many(&mut self, text: &str, rows: Vec<Vec<Value>>) -> Result<()> {
        for (text, values) in self.statements_for(text, rows) {
            self.defer(&text, values).await?;
        }
        Ok(())
    }

    /// Returns the index that the reply to the next deferred statement will have.
    pub(super) fn next_reply(&self) -> usize {
        self.deferred.len()
    }

    /// Runs the statements that are deferred.
    pub async fn flush(&mut self) -> Result<()> {
        self.send_deferred().await.map(drop)
    }

    /// Runs a statement after those that are deferred, and returns its reply. If none is deferred, it does
    /// nothing.
    async fn send_with_deferred(&mut self, text: &str, values: &[Value]) -> Result<Option<Reply>> {
        if !self.deferred.is_empty() {
            self.deferred.push(with_literals(text, values));
        }
        Ok(self.send_deferred().await?.pop())
    }

    /// Runs the statements that are deferred, and returns a reply for each.
    pub(super) fn send_deferred(&mut self) -> BoxFuture<'_, Result<Vec<Reply>>> {
        Box::pin(async move {
            if self.deferred.is_empty() {
                return Ok(Vec::new());
            }
            let text = std::mem::take(&mut self.deferred).join(";\n");
            let (wait, pulse) = (self.wait, self.pulse.clone());
            let (mut replies, mut rows) = (Vec::new(), Vec::new());
            if let Engine::Postgres(connection) = self.start_statement()? {
                let mut parts = sqlx::raw_sql(AssertSqlSafe(text)).fetch_many(connection);
                while let Some(part) = pulse.hear(wait, parts.try_next()).await? {
                    match part {
                        Either::Right(row) => rows.push(Row::from(row)),
                        Either::Left(done) => replies.push(Reply {
                            rows: std::mem::take(&mut rows),
                            changed: done.rows_affected(),
                        }),
                    }
                }
            }
            self.finish_statement();
            Ok(replies)
        })
    }
}
