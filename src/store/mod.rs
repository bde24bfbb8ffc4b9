//! The database: SQLite or PostgreSQL behind one set of queries.
//!
//! A [`Store`] hands out [`Sql`] connections. Each subject, such as players or races, has a file
//! that adds its queries to that type.

mod addresses;
mod admin_log;
pub(crate) mod backup;
mod bans;
mod blocks;
mod dailies;
mod erased_scores;
mod error;
mod fastest;
mod follows;
mod former_names;
mod game_row;
mod games;
mod locks;
mod members;
mod news;
mod notifications;
mod open;
mod player_filter;
mod players;
mod postgres_options;
mod postgres_pool;
mod progress;
mod puzzles;
mod race_row;
mod races;
mod ratings;
mod removals;
mod results;
mod retired_names;
mod saving;
mod schema;
mod scores;
mod servers;
mod settings;
mod site;
mod sql;
mod sqlite_file;
mod stats;
#[cfg(test)]
pub(crate) mod tests;
mod value;
pub(crate) mod verify;

pub(crate) use dailies::DailyScore;
pub(crate) use error::{Result, StoreError};
pub(crate) use fastest::{FastestRow, TimedGame};
pub(crate) use locks::LockKey;
pub(crate) use notifications::MAX_NOTIFICATION_BYTES;
pub(crate) use open::{Access, Store};
pub(crate) use player_filter::{PlayerFilter, StoredRanking};
pub(crate) use players::RegistrationOutcome;
pub(crate) use removals::ModeratedGame;
pub(crate) use servers::{Member, ServerRow, SiteNews};
pub(crate) use site::SiteSummary;
pub(crate) use sql::Sql;
