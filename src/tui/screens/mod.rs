//! The screens. Each has a function that the router opens it with, and names other screens only by
//! `Route`.

pub(super) mod account;
pub(super) mod leaderboard;
pub(super) mod league;
pub(super) mod lists;
pub(super) mod lobby;
pub(super) mod menu;
pub(super) mod pages;
pub(super) mod play;
pub(super) mod practice;
mod prelude;
pub(super) mod profile;
pub(super) mod puzzle;
pub(super) mod race;
pub(super) mod replay;
pub(super) mod review;
pub(super) mod watch;
pub(super) mod watch_room;
