//! The values that layers share: players, games, leaderboards, races and days.
//!
//! Nothing here does I/O or reads a clock.

pub(crate) mod admin_log;
pub(crate) mod admin_reason;
pub(crate) mod advice;
pub(crate) mod animation;
pub(crate) mod announcement;
pub(crate) mod ban;
pub(crate) mod blocklist;
pub(crate) mod credential;
pub(crate) mod daily;
pub(crate) mod digest;
pub(crate) mod disconnect;
pub(crate) mod head_count;
pub(crate) mod house_bot;
pub(crate) mod id;
pub(crate) mod leaderboard;
pub(crate) mod listing;
pub(crate) mod lobby;
pub(crate) mod locale;
pub(crate) mod membership;
pub(crate) mod name;
pub(crate) mod news;
pub(crate) mod offer;
pub(crate) mod plain_text;
pub(crate) mod player;
pub(crate) mod preferences;
pub(crate) mod presence;
pub(crate) mod puzzle;
pub(crate) mod race;
pub(crate) mod race_result;
pub(crate) mod rank_table;
pub(crate) mod rate;
pub(crate) mod rating;
pub(crate) mod record;
pub(crate) mod review;
pub(crate) mod room;
pub(crate) mod runner;
pub(crate) mod site;
pub(crate) mod speed;
pub(crate) mod stats;
pub(crate) mod suspicion;
pub(crate) mod time;
pub(crate) mod topic;
