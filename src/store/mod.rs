//! The database: SQLite or PostgreSQL behind one set of queries.
//!
//! A [`Store`] hands out [`Sql`] connections. Each subject, such as players or races, has a file
//! that adds its queries to that type.

pub(crate) mod copy;
mod error;
mod game_row;
mod games;
mod journal;
mod open;
mod players;
mod postgres_options;
mod races;
mod retired_names;
mod saving;
mod schema;
mod scores;
mod site;
mod sql;
#[cfg(test)]
mod tests;
mod value;
pub(crate) mod verify;

pub(crate) use error::{Result, StoreError};
pub(crate) use game_row::StoredGame;
pub(crate) use journal::Revision;
pub(crate) use open::{Access, Store};
pub(crate) use players::{NewPlayer, RegistrationOutcome};
pub(crate) use saving::{GameToSave, SaveOutcome};
pub(crate) use sql::Sql;
