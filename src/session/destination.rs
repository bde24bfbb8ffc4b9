//! Everywhere that a command or a key can lead. A new screen is a variant here, and a file in `screens`.

use super::screens::{
    Context, Screen, games, leaderboard, live, lobby, menu, pages, past_races, play, practice, prompt,
    replay, review, track, watch,
};
use crate::game::{Game, Mode};
use crate::model::id::{GameId, RaceId};
use crate::model::player::WatchTarget;
use crate::model::race::{Race, Room};
use crate::service::RequestError;
use crate::ui::StyleRole;

#[derive(Clone, Debug)]
pub(crate) enum Route {
    /// In this mode, or the one last played.
    Play(Option<Mode>),
    Daily,
    Practice(Game),
    /// Practice from a position of a review, which Esc goes back to.
    Retry(Game),
    /// A room, or a quick match. For a rematch, `rematch_of` is the number who ran the last race.
    Race {
        room: Option<Room>,
        rematch_of: usize,
    },
    /// A race that the player has entered, as it starts.
    Track(Box<Race>),
    /// An id that could not be read names nothing, like any unknown one.
    Challenge(RaceId),
    Challenges,
    LiveGames,
    Watch(WatchTarget),
    WatchNamed(String),
    Replay(GameId),
    Review(GameId),
    Leaderboard,
    MyGames,
    Menu,
    Modes,
    Help,
    Rename,
    NameRoom,
    Link,
}

impl Route {
    pub fn lobby(room: Option<Room>) -> Route {
        Route::Race { room, rematch_of: 0 }
    }

    /// Whether it takes the place of the game being played. The rest open on top of it.
    pub(super) fn is_game(&self) -> bool {
        use Route::*;
        matches!(self, Play(_) | Daily | Practice(_) | Race { .. } | Track(_) | Challenge(_))
    }

    pub(super) async fn open(self, cx: &mut Context) -> Result<Box<dyn Screen>, RequestError> {
        Ok(match self {
            Route::Play(mode) => play::solo(mode, cx).await?,
            Route::Daily => play::daily(cx).await?,
            Route::Practice(game) => practice::open(game, false),
            Route::Retry(game) => practice::open(game, true),
            Route::Race { room, rematch_of } => lobby::open(room, rematch_of, cx).await?,
            Route::Track(race) => track::live(*race, cx).await?,
            Route::Challenge(race) => track::challenge(race, cx).await?,
            Route::Challenges => past_races::open(cx).await?,
            Route::LiveGames => live::open(),
            Route::Watch(watch_target) => watch::open(watch_target, cx)?,
            Route::WatchNamed(name) => {
                watch::open(crate::service::watch::target_named(cx.visit.viewer(), &name).await?, cx)?
            }
            Route::Replay(game) => replay::open(game, cx).await?,
            Route::Review(game) => review::open(game, cx).await?,
            Route::Leaderboard => leaderboard::open(cx),
            Route::MyGames => games::open(cx).await?,
            Route::Menu => menu::open(cx),
            Route::Modes => menu::modes(cx),
            Route::Help => pages::help(cx),
            Route::Rename => prompt::rename(),
            Route::NameRoom => prompt::room(),
            Route::Link => pages::link(cx).await?,
        })
    }
}

/// A change that must wait for the database, and opens nothing.
#[derive(Clone, Debug)]
pub(super) enum Task {
    Rename(String),
    SetPrivate(bool),
    ToggleReady(RaceId),
}

impl Task {
    pub async fn run(self, cx: &mut Context) -> Result<(), RequestError> {
        match self {
            Task::Rename(text) => {
                let name = crate::service::account::rename(&cx.visit, text.trim()).await?;
                cx.say(StyleRole::Good, format!("You are now {name}."));
                Ok(())
            }
            Task::SetPrivate(private) => crate::service::account::set_private(&cx.visit, private).await,
            Task::ToggleReady(race) => crate::service::race::lobby::toggle_ready(&cx.visit, race).await,
        }
    }
}
