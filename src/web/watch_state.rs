//! What a browser that watches a player is told of them.

use serde::Serialize;

use crate::model::leaderboard::Category;
use crate::model::record::GameSummary;
use crate::model::table_choice::TableSubject;
use crate::model::time::Timestamp;
use crate::service::RequestError;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "&str")]
pub(super) enum WatchState {
    Playing,
    Over,
    Away,
    Private,
    /// They are playing today's daily.
    Sealed,
    /// They are banned or erased, or the site has closed. No event follows.
    Closed,
}

impl WatchState {
    pub fn of(game: &Result<GameSummary, RequestError>, now: Timestamp) -> WatchState {
        match game {
            Ok(game) if game.is_over(now) => WatchState::Over,
            Ok(_) => WatchState::Playing,
            Err(RequestError::Private(_)) => WatchState::Private,
            Err(RequestError::DailyHidden) => WatchState::Sealed,
            Err(RequestError::UnknownPlayer | RequestError::MembersOnly) => WatchState::Closed,
            Err(_) => WatchState::Away,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            WatchState::Playing => "playing",
            WatchState::Over => "over",
            WatchState::Away => "away",
            WatchState::Private => "private",
            WatchState::Sealed => "sealed",
            WatchState::Closed => "closed",
        }
    }
}

impl From<WatchState> for &str {
    fn from(state: WatchState) -> &'static str {
        state.name()
    }
}

/// What is being played, as the name of its table.
pub(super) fn subject_of(game: &GameSummary) -> TableSubject {
    Category::of(game.slot).into()
}
