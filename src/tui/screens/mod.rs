//! The screens. Each has an `open` function for the router, and names the others only by `Route`.

pub(super) mod challenges;
pub(super) mod help;
pub(super) mod leaderboard;
pub(super) mod link;
pub(super) mod live_games;
pub(super) mod lobby;
pub(super) mod menu;
pub(super) mod modes;
pub(super) mod my_games;
pub(super) mod play;
pub(super) mod practice;
pub(super) mod race;
pub(super) mod rename;
pub(super) mod replay;
pub(super) mod review;
pub(super) mod room;
pub(super) mod watch;

/// What every screen needs.
mod prelude {
    pub(super) use std::sync::Arc;

    pub(super) use crate::model::time::Timestamp;
    pub(super) use crate::service::{PlayerSession, RequestError};
    pub(super) use crate::term::Key;
    pub(super) use crate::tui::action::Action;
    pub(super) use crate::tui::context::Context;
    pub(super) use crate::tui::frame::{Frame, Labels};
    pub(super) use crate::tui::route::Route;
    pub(super) use crate::tui::screen::Screen;
    pub(super) use crate::tui::theme::StyleRole;
    pub(super) use crate::tui::widgets::KeyHints;
}
