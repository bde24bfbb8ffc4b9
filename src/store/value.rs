//! Converts between our types and the three kinds of value that the database holds.

use std::net::IpAddr;

use base64::prelude::{BASE64_STANDARD, Engine};
use derive_more::From;
use sqlx::Row as _;
use sqlx::postgres::PgRow;
use sqlx::sqlite::SqliteRow;

use super::{Result, StoreError};
use crate::game::{Board, Mode, Seed};
use crate::model::accounts::{Credential, Name, NameLock};
use crate::model::id::{GameId, InvitationId, LogEntryId, PlayerId, RaceId, ScheduleId, ServerId};
use crate::model::moderation::AdminReason;
use crate::model::play::Epoch;
use crate::model::races::{RaceFormat, Room};
use crate::model::time::{Day, Timestamp};

#[derive(Clone, Debug, From)]
pub(super) enum Value {
    #[from]
    Int(i64),
    Text(String),
    #[from]
    Blob(Vec<u8>),
    /// A list of numbers, for `= ANY(?)` or as a column of many rows.
    Ints(Vec<i64>),
    Texts(Vec<String>),
    /// A list of blobs can be bound only on PostgreSQL.
    Blobs(Vec<Vec<u8>>),
}

impl Value {
    /// Turns rows into an array for each column. A column must hold values of one kind.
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

    /// Returns the value as PostgreSQL's SQL. Texts and blobs are written in Base64, which has no
    /// character that needs quoting, so they stay data whatever they hold.
    pub fn postgres_literal(&self) -> String {
        let blob = |bytes: &[u8]| format!("decode('{}','base64')", BASE64_STANDARD.encode(bytes));
        let text = |text: &String| format!("convert_from({},'UTF8')", blob(text.as_bytes()));
        let array = |items: Vec<String>, of| format!("(ARRAY[{}]::{of}[])", items.join(","));
        match self {
            Value::Int(number) => format!("('{number}'::bigint)"),
            Value::Text(it) => text(it),
            Value::Blob(it) => blob(it),
            Value::Ints(all) => {
                let numbers: Vec<_> = all.iter().map(i64::to_string).collect();
                format!("('{{{}}}'::bigint[])", numbers.join(","))
            }
            Value::Texts(all) => array(all.iter().map(text).collect(), "text"),
            Value::Blobs(all) => array(all.iter().map(|it| blob(it)).collect(), "bytea"),
        }
    }

    pub fn is_empty_list(&self) -> bool {
        matches!(self, Value::Ints(all) if all.is_empty())
            || matches!(self, Value::Texts(all) if all.is_empty())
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

impl From<&[Room]> for Value {
    fn from(rooms: &[Room]) -> Value {
        Value::Texts(rooms.iter().map(Room::to_string).collect())
    }
}

/// Makes the list of a query's parameters.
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
    /// Many rows in one text, each column followed by [`END_OF_COLUMN`] and each row by [`END_OF_ROW`]. The
    /// row's `column` is then a position in that text.
    Packed(String),
}

/// No stored text has a control character, so these two cannot be mistaken.
pub(super) const END_OF_COLUMN: char = '\x1f';
pub(super) const END_OF_ROW: char = '\x1e';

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

pub(super) trait FromRow: Sized {
    fn read(row: &mut Row) -> Result<Self>;
}

impl Row {
    pub fn get<T: FromRow>(&mut self) -> Result<T> {
        T::read(self)
    }

    /// Reads each of the rows that are packed in a text.
    pub fn unpack(text: String, mut read: impl FnMut(&mut Row) -> Result<()>) -> Result<()> {
        let mut row = Row {
            raw: RawRow::Packed(text),
            column: 0,
        };
        while let RawRow::Packed(text) = &row.raw
            && let Some(length) = text[row.column..].find(END_OF_ROW)
        {
            let next = row.column + length + 1;
            read(&mut row)?;
            row.column = next;
        }
        Ok(())
    }
}

/// Lets the three kinds of value be read. Each comes with the function that reads it from a packed row.
macro_rules! native_columns {
    ($($type:ty: $parse:expr),*) => {$(
        impl FromRow for $type {
            fn read(row: &mut Row) -> Result<Self> {
                let column = row.column;
                row.column += 1;
                match &row.raw {
                    RawRow::Sqlite(raw) => Ok(raw.try_get(column)?),
                    RawRow::Postgres(raw) => Ok(raw.try_get(column)?),
                    RawRow::Packed(text) => {
                        let rest = text.get(column..).unwrap_or_default();
                        let field = rest.split(END_OF_COLUMN).next().unwrap_or_default();
                        row.column += field.len();
                        $parse(field).ok_or(StoreError::Damaged("row"))
                    }
                }
            }
        }
    )*};
}
native_columns!(
    i64: |field: &str| field.parse().ok(),
    String: |field: &str| Some(field.to_owned()),
    Vec<u8>: |field| base16ct::mixed::decode_vec(field).ok()
);

impl From<String> for Value {
    fn from(text: String) -> Value {
        text.as_str().into()
    }
}

/// Lets structs be read from a row that has a column for each listed field, in this order.
macro_rules! rows_of {
    ($($type:ident { $($field:ident),* })*) => {$(
        impl $crate::store::value::FromRow for $type {
            fn read(row: &mut $crate::store::value::Row) -> Result<Self> {
                Ok($type { $($field: row.get()?),* })
            }
        }
    )*};
}
pub(super) use rows_of;

impl<A: FromRow, B: FromRow> FromRow for (A, B) {
    fn read(row: &mut Row) -> Result<Self> {
        Ok((row.get()?, row.get()?))
    }
}

/// Optional numbers. No column holds NULL, so 0 stands for none.
macro_rules! optional_columns {
    ($($type:ty: $wrap:expr),*) => {$(
        impl FromRow for Option<$type> {
            fn read(row: &mut Row) -> Result<Self> {
                Ok(Some(row.get::<i64>()?).filter(|&number| number != 0).map($wrap))
            }
        }

        impl From<Option<$type>> for Value {
            fn from(value: Option<$type>) -> Value {
                value.map_or(Value::Int(0), Value::from)
            }
        }
    )*};
}

optional_columns!(
    PlayerId: PlayerId, GameId: GameId, RaceId: RaceId, InvitationId: InvitationId,
    ServerId: ServerId, Timestamp: Timestamp, u64: i64::unsigned_abs, i64: i64::from
);

impl From<&Credential> for Value {
    fn from(credential: &Credential) -> Value {
        credential.0.as_ref().into()
    }
}

/// Converts types that are stored as another type. Each line says how to write one, and how to read
/// it back.
macro_rules! columns {
    ($($type:ty as $stored:ty: $write:expr, $read:expr;)*) => {$(
        impl FromRow for $type {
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
    ScheduleId as i64: |id| id.0, |n| Some(ScheduleId(n));
    ServerId as i64: |id| id.0, |n| Some(ServerId(n));
    Timestamp as i64: |time| time.0, |n| Some(Timestamp(n));
    Epoch as i64: |epoch| epoch.0, |n| Some(Epoch(n));
    Day as i64: |day| day.0, |n| Some(Day(n));
    Mode as String: |mode| mode.name().into(), |name| name.parse().ok();
    RaceFormat as String: RaceFormat::code, |code| RaceFormat::from_code(&code);
    Room as String: |room| room.to_string(), |name| name.parse().ok();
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
