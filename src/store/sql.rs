//! One connection type over both engines. Queries use `?` for parameters.

use std::fmt::Write;
use std::str::FromStr;
use std::time::Duration;

use futures_util::TryStreamExt;
use sqlx::pool::PoolConnection;
use sqlx::postgres::PgRow;
use sqlx::sqlite::SqliteRow;
use sqlx::{AssertSqlSafe, PgConnection, Postgres, Row as _, Sqlite, SqliteConnection, Transaction};

use super::{Result, StoreError};
use crate::game::{Board, Seed};
use crate::model::id::{GameId, PlayerId, RaceId, ServerId};
use crate::model::time::{Day, Timestamp};

/// A database that is silent this long in the middle of a query is taken to be gone.
const TIMEOUT: Duration = Duration::from_secs(30);
/// Rows in one statement. A few fixed sizes keep every statement in the prepared cache.
const BATCH_SIZES: [usize; 3] = [64, 8, 1];

#[derive(Clone, Debug)]
pub(super) enum Value {
    Int(i64),
    Text(String),
    Blob(Vec<u8>),
}

macro_rules! values {
    ($($value:expr),* $(,)?) => { vec![$($crate::store::sql::Value::from($value)),*] };
}
pub(super) use values;

/// A row, read from left to right.
pub(super) struct Row {
    raw: RawRow,
    column: usize,
}

enum RawRow {
    Sqlite(SqliteRow),
    Postgres(PgRow),
}

pub(super) trait Column: Sized {
    fn read(row: &mut Row) -> Result<Self>;
}

impl Row {
    pub fn get<T: Column>(&mut self) -> Result<T> {
        T::read(self)
    }

    pub fn parse<T: FromStr>(&mut self, what: &'static str) -> Result<T> {
        self.get::<String>()?.parse().map_err(|_| StoreError::Damaged(what))
    }

    /// Reads an integer column in which 0 stands for none.
    pub fn nonzero<T>(&mut self, wrap: impl FnOnce(i64) -> T) -> Result<Option<T>> {
        Ok(Some(self.get::<i64>()?).filter(|&number| number != 0).map(wrap))
    }
}

macro_rules! native_columns {
    ($($type:ty => $variant:ident),*) => {$(
        impl Column for $type {
            fn read(row: &mut Row) -> Result<Self> {
                row.column += 1;
                Ok(match &row.raw {
                    RawRow::Sqlite(raw) => raw.try_get(row.column - 1)?,
                    RawRow::Postgres(raw) => raw.try_get(row.column - 1)?,
                })
            }
        }

        impl From<$type> for Value {
            fn from(value: $type) -> Value {
                Value::$variant(value)
            }
        }
    )*};
}
native_columns!(i64 => Int, String => Text, Vec<u8> => Blob);

/// Types that are stored as another: how to write one, and how to read it back.
macro_rules! columns {
    ($($type:ty as $stored:ty: $write:expr, $read:expr;)*) => {$(
        impl Column for $type {
            fn read(row: &mut Row) -> Result<Self> {
                let read: fn($stored) -> Option<$type> = $read;
                read(row.get()?).ok_or(StoreError::Damaged(stringify!($type)))
            }
        }

        impl From<$type> for Value {
            fn from(value: $type) -> Value {
                let write: fn($type) -> $stored = $write;
                write(value).into()
            }
        }
    )*};
}
columns! {
    bool as i64: i64::from, |n| Some(n != 0);
    u32 as i64: i64::from, |n| n.try_into().ok();
    u64 as i64: |n| n.try_into().unwrap_or(i64::MAX), |n| n.try_into().ok();
    usize as i64: |n| n.try_into().unwrap_or(i64::MAX), |n| n.try_into().ok();
    PlayerId as i64: |id| id.0, |n| Some(PlayerId(n));
    GameId as i64: |id| id.0, |n| Some(GameId(n));
    RaceId as i64: |id| id.0, |n| Some(RaceId(n));
    ServerId as i64: |id| id.0, |n| Some(ServerId(n));
    Timestamp as i64: |time| time.0, |n| Some(Timestamp(n));
    Day as i64: |day| day.0, |n| Some(Day(n));
    Board as Vec<u8>: Vec::from, |cells| cells.try_into().ok();
    Seed as Vec<u8>: |seed| seed.bytes().to_vec(), |bytes| <[u8; 32]>::try_from(bytes).ok().map(Seed::from);
}

impl From<&str> for Value {
    fn from(text: &str) -> Value {
        Value::Text(text.to_owned())
    }
}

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

pub(super) async fn with_timeout<T>(work: impl Future<Output = Result<T, sqlx::Error>>) -> Result<T> {
    Ok(tokio::time::timeout(TIMEOUT, work).await.map_err(|_| StoreError::Timeout)??)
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
        $values.into_iter().fold(sqlx::query(AssertSqlSafe($text)), |query, value| match value {
            Value::Int(value) => query.bind(value),
            Value::Text(value) => query.bind(value),
            Value::Blob(value) => query.bind(value),
        })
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
            ($connection:expr, $text:expr, $raw:path) => {{
                let mut rows = bound!($text, values).fetch($connection);
                while let Some(raw) = with_timeout(rows.try_next()).await? {
                    found.push(read(&mut Row { raw: $raw(raw), column: 0 })?);
                }
            }};
        }
        match self.engine() {
            Engine::Sqlite(connection) => fetch!(connection, text.to_owned(), RawRow::Sqlite),
            Engine::Postgres(connection) => fetch!(connection, numbered(text), RawRow::Postgres),
        }
        Ok(found)
    }

    /// The first column of each row.
    pub(super) async fn column<T: Column>(&mut self, text: &str, values: Vec<Value>) -> Result<Vec<T>> {
        self.rows(text, values, Row::get).await
    }

    /// The first column of the only row, if there is one.
    pub(super) async fn value<T: Column>(&mut self, text: &str, values: Vec<Value>) -> Result<Option<T>> {
        Ok(self.column(text, values).await?.pop())
    }

    pub(super) async fn run(&mut self, text: &str, values: Vec<Value>) -> Result<()> {
        self.change(text, values).await.map(drop)
    }

    /// Runs a statement, and gives the number of rows that it changed.
    async fn change(&mut self, text: &str, values: Vec<Value>) -> Result<u64> {
        Ok(match self.engine() {
            Engine::Sqlite(connection) => {
                with_timeout(bound!(text.to_owned(), values).execute(connection)).await?.rows_affected()
            }
            Engine::Postgres(connection) => {
                with_timeout(bound!(numbered(text), values).execute(connection)).await?.rows_affected()
            }
        })
    }

    /// Runs several statements, for as long as they take.
    pub(super) async fn script(&mut self, text: &'static str) -> Result<()> {
        match self.engine() {
            Engine::Sqlite(connection) => sqlx::raw_sql(text).execute(connection).await.map(|_| ())?,
            Engine::Postgres(connection) => sqlx::raw_sql(text).execute(connection).await.map(|_| ())?,
        }
        Ok(())
    }

    /// Runs `text` with `{rows}` standing for many rows of values, and gives the number changed.
    pub(super) async fn run_many(&mut self, text: &str, rows: Vec<Vec<Value>>) -> Result<u64> {
        let tuple = format!("({})", vec!["?"; rows.first().map_or(0, Vec::len)].join(","));
        let (mut rows, mut changed) = (rows.into_iter(), 0);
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
