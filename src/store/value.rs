//! Converts between our types and the three kinds of value that the database holds.

use std::net::IpAddr;

use sqlx::Row as _;
use sqlx::postgres::PgRow;
use sqlx::sqlite::SqliteRow;

use super::{Result, StoreError};
use crate::game::{Board, Mode, Seed};
use crate::model::accounts::NameLock;
use crate::model::accounts::credential::Credential;
use crate::model::accounts::name::Name;
use crate::model::id::{GameId, InvitationId, LogEntryId, PlayerId, RaceId, ServerId};
use crate::model::moderation::AdminReason;
use crate::model::play::Epoch;
use crate::model::time::{Day, Timestamp};

#[derive(Clone, Debug)]
pub(super) enum Value {
    Int(i64),
    Text(String),
    Blob(Vec<u8>),
    /// For `= ANY(?)`, or a column of many rows.
    Ints(Vec<i64>),
    /// These two are for PostgreSQL only.
    Texts(Vec<String>),
    Blobs(Vec<Vec<u8>>),
}

impl Value {
    /// An array for each column of these rows. A column must hold values of one kind.
    pub fn columns_of(rows: Vec<Vec<Value>>) -> Vec<Value> {
        let mut rows = rows.into_iter();
        let first = rows.next().unwrap_or_default();
        let mut columns: Vec<_> = first.into_iter().map(Value::into_array).collect();
        for row in rows {
            for pair in columns.iter_mut().zip(row) {
                match pair {
                    (Value::Ints(column), Value::Int(number)) => column.push(number),
                    (Value::Texts(column), Value::Text(text)) => column.push(text),
                    (Value::Blobs(column), Value::Blob(bytes)) => column.push(bytes),
                    _ => debug_assert!(false, "a column holds values of several kinds"),
                }
            }
        }
        columns
    }

    fn into_array(self) -> Value {
        match self {
            Value::Int(number) => Value::Ints(vec![number]),
            Value::Text(text) => Value::Texts(vec![text]),
            Value::Blob(bytes) => Value::Blobs(vec![bytes]),
            array => array,
        }
    }
}

macro_rules! id_lists {
    ($($type:ty),*) => {$(
        impl From<&[$type]> for Value {
            fn from(ids: &[$type]) -> Value {
                Value::Ints(ids.iter().map(|id| id.0).collect())
            }
        }
    )*};
}
id_lists!(GameId, PlayerId, RaceId, Day);

/// The parameters of a query.
macro_rules! values {
    ($($value:expr),* $(,)?) => { vec![$($crate::store::value::Value::from($value)),*] };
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

impl From<SqliteRow> for Row {
    fn from(row: SqliteRow) -> Row {
        Row {
            raw: RawRow::Sqlite(row),
            column: 0,
        }
    }
}

impl From<PgRow> for Row {
    fn from(row: PgRow) -> Row {
        Row {
            raw: RawRow::Postgres(row),
            column: 0,
        }
    }
}

pub(super) trait Column: Sized {
    fn read(row: &mut Row) -> Result<Self>;
}

impl Row {
    pub fn get<T: Column>(&mut self) -> Result<T> {
        T::read(self)
    }

    /// Reads an integer column in which 0 stands for none.
    pub fn nonzero<T>(&mut self, wrap: impl FnOnce(i64) -> T) -> Result<Option<T>> {
        let number = self.get::<i64>()?;
        Ok((number != 0).then(|| wrap(number)))
    }
}

macro_rules! native_columns {
    ($($type:ty),*) => {$(
        impl Column for $type {
            fn read(row: &mut Row) -> Result<Self> {
                let column = row.column;
                row.column += 1;
                Ok(match &row.raw {
                    RawRow::Sqlite(raw) => raw.try_get(column)?,
                    RawRow::Postgres(raw) => raw.try_get(column)?,
                })
            }
        }
    )*};
}
native_columns!(i64, String, Vec<u8>);

impl From<i64> for Value {
    fn from(number: i64) -> Value {
        Value::Int(number)
    }
}

impl From<Vec<u8>> for Value {
    fn from(bytes: Vec<u8>) -> Value {
        Value::Blob(bytes)
    }
}

impl From<String> for Value {
    fn from(text: String) -> Value {
        text.as_str().into()
    }
}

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
    NameLock as i64: |lock| (lock == NameLock::Locked).into(),
        |n| Some(if n == 0 { NameLock::Unlocked } else { NameLock::Locked });
    u8 as i64: i64::from, |n| n.try_into().ok();
    u32 as i64: i64::from, |n| n.try_into().ok();
    u64 as i64: |n| n.try_into().unwrap_or(i64::MAX), |n| n.try_into().ok();
    usize as i64: |n| n.try_into().unwrap_or(i64::MAX), |n| n.try_into().ok();
    PlayerId as i64: |id| id.0, |n| Some(PlayerId(n));
    GameId as i64: |id| id.0, |n| Some(GameId(n));
    RaceId as i64: |id| id.0, |n| Some(RaceId(n));
    InvitationId as i64: |id| id.0, |n| Some(InvitationId(n));
    LogEntryId as i64: |id| id.0, |n| Some(LogEntryId(n));
    ServerId as i64: |id| id.0, |n| Some(ServerId(n));
    Timestamp as i64: |time| time.0, |n| Some(Timestamp(n));
    Epoch as i64: |epoch| epoch.0, |n| Some(Epoch(n));
    Day as i64: |day| day.0, |n| Some(Day(n));
    Mode as String: |mode| mode.name().into(), |name| name.parse().ok();
    Name as String: |name| name.to_string(), |text| Some(Name::stored(&text));
    Credential as String: |key| key.0.to_string(), |text| Some(Credential(text.into()));
    AdminReason as String: |why| why.as_str().into(), |text| Some(AdminReason::stored(&text));
    IpAddr as String: |address| address.to_string(), |text| text.parse().ok();
    Board as Vec<u8>: Vec::from, |cells| cells.try_into().ok();
    Seed as Vec<u8>: |seed| seed.bytes().to_vec(),
        |bytes| <[u8; 32]>::try_from(bytes).ok().map(Seed::from);
}

/// PostgreSQL refuses NUL in text. No stored text has a control character, so a search with another
/// one in its place finds nothing, as it should.
impl From<&str> for Value {
    fn from(text: &str) -> Value {
        Value::Text(text.replace('\0', "\u{1a}"))
    }
}
