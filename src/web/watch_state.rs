//! What a browser that watches a player is told of them.

use serde::Serialize;

use crate::model::name::Name;
use crate::model::player::WatchTarget;
use crate::model::record::GameSummary;
use crate::model::time::Timestamp;
use crate::model::web_path::WebPath;
use crate::service::{RequestError, Viewer, watch};
use crate::text::{Text, names};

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

pub(super) struct WatchedPlayer {
    pub name: Name,
    pub is_bot: bool,
    pub state: WatchState,
    /// `None` if there is none to see.
    pub game: Option<GameSummary>,
}

impl WatchedPlayer {
    pub async fn read(viewer: Viewer<'_>, target: WatchTarget) -> WatchedPlayer {
        let game = watch::current(viewer, target).await;
        WatchedPlayer {
            name: viewer.name_of(target.player),
            is_bot: target.bot,
            state: WatchState::of(&game, viewer.services().now()),
            game: game.ok(),
        }
    }

    pub fn path(&self) -> WebPath {
        WebPath::Watch {
            name: self.name.clone(),
            bot: self.is_bot,
        }
    }

    pub fn title(&self) -> Text {
        names::player_or_bot(&self.name, self.is_bot)
    }
}
