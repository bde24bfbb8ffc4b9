//! One connection type over both engines. Queries use `?` for parameters.

use std::fmt::Write;
use std::time::Duration;

use futures_util::TryStreamExt;
use sqlx::pool::PoolConnection;
use sqlx::{AssertSqlSafe, PgConnection, Postgres, Sqlite, SqliteConnection, Transaction};
use tokio::task::coop::consume_budget;

use super::value::{Column, Row, Value};
use super::{Result, StoreError};

/// A database that is silent this long in the middle of a query is taken to be gone.
const TIMEOUT: Duration = Duration::from_secs(30);
/// Rows in one statement. A few fixed sizes keep every statement in the prepared cache.
const BATCH_SIZES: [usize; 3] = [64, 8, 1];

/// A connection, or a transaction that is rolled back unless committed.
pub(crate) enum Sql {
    Sqlite(PoolConnection<Sqlite>),
    SqliteTransaction(Transaction<'static, Sqlite>),
    Postgres(PoolConnection<Postgres>),
    PostgresTransaction(Transaction<'static, Postgres>),
}

enum Engine<'a> {
    Sqlite(&'a mut SqliteConnection),
    Postgres(&'a mut PgConnection),
}

pub(super) async fn with_timeout<T>(
    work: impl Future<Output = Result<T, sqlx::Error>>,
) -> Result<T> {
    match tokio::time::timeout(TIMEOUT, work).await {
        Ok(result) => Ok(result?),
        Err(_) => Err(StoreError::Timeout),
    }
}

/// Turns each `?` into PostgreSQL's `$n`.
fn numbered(text: &str) -> String {
    let mut numbered = String::with_capacity(2 * text.len());
    for (index, part) in text.split('?').enumerate() {
        if index > 0 {
            let _ = write!(numbered, "${index}");
        }
        numbered.push_str(part);
    }
    numbered
}

/// A query with its values, for either engine.
macro_rules! bound {
    ($text:expr, $values:expr) => {
        $values.into_iter().fold(
            sqlx::query(AssertSqlSafe($text)),
            |query, value| match value {
                Value::Int(value) => query.bind(value),
                Value::Text(value) => query.bind(value),
                Value::Blob(value) => query.bind(value),
            },
        )
    };
}

impl Sql {
    fn engine(&mut self) -> Engine<'_> {
        match self {
            Sql::Sqlite(connection) => Engine::Sqlite(connection),
            Sql::SqliteTransaction(connection) => Engine::Sqlite(connection),
            Sql::Postgres(connection) => Engine::Postgres(connection),
            Sql::PostgresTransaction(connection) => Engine::Postgres(connection),
        }
    }

    pub(super) fn is_postgres(&self) -> bool {
        matches!(self, Sql::Postgres(_) | Sql::PostgresTransaction(_))
    }

    pub async fn commit(self) -> Result<()> {
        match self {
            Sql::SqliteTransaction(transaction) => with_timeout(transaction.commit()).await,
            Sql::PostgresTransaction(transaction) => with_timeout(transaction.commit()).await,
            Sql::Sqlite(_) | Sql::Postgres(_) => Ok(()),
        }
    }

    /// Runs a query and reads each row. `text` is ours; whatever a user wrote goes in `values`.
    pub(super) async fn rows<T>(
        &mut self,
        text: &str,
        values: Vec<Value>,
        mut read: impl FnMut(&mut Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut found = Vec::new();
        macro_rules! fetch {
            ($connection:expr, $text:expr) => {{
                let mut rows = bound!($text, values).fetch($connection);
                while let Some(raw) = with_timeout(rows.try_next()).await? {
                    found.push(read(&mut Row::from(raw))?);
                    // Rows that are already buffered would otherwise keep other tasks waiting.
                    consume_budget().await;
                }
            }};
        }
        match self.engine() {
            Engine::Sqlite(connection) => fetch!(connection, text.to_owned()),
            Engine::Postgres(connection) => fetch!(connection, numbered(text)),
        }
        Ok(found)
    }

    /// The first column of each row.
    pub(super) async fn column<T: Column>(
        &mut self,
        text: &str,
        values: Vec<Value>,
    ) -> Result<Vec<T>> {
        self.rows(text, values, Row::get).await
    }

    /// The first column of the only row, if there is one.
    pub(super) async fn value<T: Column>(
        &mut self,
        text: &str,
        values: Vec<Value>,
    ) -> Result<Option<T>> {
        Ok(self.column(text, values).await?.pop())
    }

    pub(super) async fn run(&mut self, text: &str, values: Vec<Value>) -> Result<()> {
        self.change(text, values).await.map(drop)
    }

    /// Runs a statement, and gives the number of rows that it changed.
    async fn change(&mut self, text: &str, values: Vec<Value>) -> Result<u64> {
        Ok(match self.engine() {
            Engine::Sqlite(connection) => {
                with_timeout(bound!(text.to_owned(), values).execute(connection))
                    .await?
                    .rows_affected()
            }
            Engine::Postgres(connection) => {
                with_timeout(bound!(numbered(text), values).execute(connection))
                    .await?
                    .rows_affected()
            }
        })
    }

    /// Runs several statements, for as long as they take.
    pub(super) async fn script(&mut self, text: &'static str) -> Result<()> {
        match self.engine() {
            Engine::Sqlite(connection) => {
                sqlx::raw_sql(text).execute(connection).await.map(|_| ())?
            }
            Engine::Postgres(connection) => {
                sqlx::raw_sql(text).execute(connection).await.map(|_| ())?
            }
        }
        Ok(())
    }

    /// Runs `text` with `{rows}` standing for many rows of values, and gives the number changed.
    pub(super) async fn run_many(&mut self, text: &str, rows: Vec<Vec<Value>>) -> Result<u64> {
        let tuple = format!(
            "({})",
            vec!["?"; rows.first().map_or(0, Vec::len)].join(",")
        );
        let mut rows = rows.into_iter();
        let mut changed = 0;
        for size in BATCH_SIZES {
            while rows.len() >= size {
                let text = text.replace("{rows}", &vec![tuple.as_str(); size].join(","));
                let values = rows.by_ref().take(size).flatten().collect();
                changed += self.change(&text, values).await?;
            }
        }
        Ok(changed)
    }
}
