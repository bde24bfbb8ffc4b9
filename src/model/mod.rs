//! The values that layers share: players, games, leaderboards, races and days.
//!
//! Nothing here does I/O or reads a clock.

pub(crate) mod advice;
pub(crate) mod animation;
pub(crate) mod announcement;
pub(crate) mod ban;
pub(crate) mod blocklist;
pub(crate) mod credential;
mod digest;
pub(crate) mod disconnect;
pub(crate) mod head_count;
pub(crate) mod id;
pub(crate) mod leaderboard;
pub(crate) mod listing;
pub(crate) mod locale;
pub(crate) mod name;
pub(crate) mod plain_text;
pub(crate) mod player;
pub(crate) mod preferences;
pub(crate) mod presence;
pub(crate) mod race;
pub(crate) mod rate;
pub(crate) mod record;
pub(crate) mod runner;
pub(crate) mod stats;
pub(crate) mod time;
pub(crate) mod topic;
