//! The database: SQLite or PostgreSQL behind one set of queries.
//!
//! A [`Store`] hands out [`Sql`] connections. Each subject, such as `accounts` or `races`, adds its
//! queries to that type. The other files are the plumbing, the schema and backups.

mod accounts;
mod backlog;
pub(crate) mod backup;
mod coaching;
mod error;
mod friends;
mod locks;
mod moderation;
mod open;
mod play;
mod postgres;
mod pulse;
mod races;
mod rankings;
mod schema;
mod site;
mod sql;
mod sqlite;
#[cfg(test)]
pub(crate) mod tests;
mod value;

pub(crate) use self::accounts::{RegistrationOutcome, StoredPlayer};
#[cfg(test)]
pub(crate) use self::backlog::MAX_WAITING;
pub(crate) use self::backlog::{Backlog, BacklogPlace};
pub(crate) use self::error::{Result, StoreError};
pub(crate) use self::locks::LockKey;
pub(crate) use self::moderation::games::ModeratedGame;
pub(crate) use self::open::{Access, Store};
pub(crate) use self::rankings::daily::DailyScore;
pub(crate) use self::rankings::speed::{FastestRow, TimedGame};
pub(crate) use self::rankings::{PlayerFilter, StoredRanking};
pub(crate) use self::site::SiteSummary;
pub(crate) use self::site::servers::{
    EventRow, MAX_NOTIFICATION_BYTES, ServerRow, ServerState, SiteEvents,
};
pub(crate) use self::sql::Sql;
