//! The pages, a file for each. Its template has the same name.

pub(super) mod front;
pub(super) mod game;
pub(super) mod live_games;
pub(super) mod player;
pub(super) mod problem;
pub(super) mod race;
pub(super) mod top;
pub(super) mod watch;
