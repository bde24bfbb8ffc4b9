//! Opens the screen that a route names. This is the only file that imports the screens.

use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;

use super::context::Context;
use super::route::Route;
use super::screen::Screen;
use super::screens::*;
use crate::model::race::lobby::LobbyError;
use crate::model::room::Room;
use crate::service::watch::{Watchable, find};
use crate::service::{PlayerSession, RequestError, coaching};

/// A screen that may first have to wait for the database.
pub(super) type LoadingScreen = BoxFuture<'static, Result<Box<dyn Screen>, RequestError>>;

pub(super) fn open(route: Route, cx: &Context) -> LoadingScreen {
    let session = cx.session().clone();
    match route {
        Route::Play(mode) => loading(play::open_solo(session, mode)),
        Route::TakeBack(id, mode) => loading(play::take_back(session, id, mode)),
        Route::Daily => loading(play::open_daily(session)),
        Route::Practice(game) => ready(practice::open(game)),
        Route::PracticeOnBoard(game) => loading(async move {
            coaching::check_not_ranked(&session, game.board()).await?;
            Ok(practice::open(game))
        }),
        Route::PracticeFromReview(game) => ready(practice::open_retry(game)),
        // The app makes the offer.
        Route::FindRival(_) => open(cx.own_game(), cx),
        Route::Lobby { room, is_ready } => open_room(session, room, is_ready).boxed(),
        Route::Race(id) => loading(race::open_live(session, id)),
        Route::Challenge(id) => loading(race::open_challenge(session, id)),
        Route::Challenges => loading(lists::open_challenges(session)),
        Route::LiveGames => loading(lists::open_live_games(session)),
        Route::Watch(target) => loading(watch::open(session, target)),
        Route::WatchNamed(name) => open_named(session, name).boxed(),
        Route::WatchRoom(room) => loading(watch_room::open(session, room, false)),
        Route::WatchUntilLobby(room) => loading(watch_room::open(session, room, true)),
        Route::Replay(id) => loading(replay::open(session, id)),
        Route::Review(id) => loading(review::open(session, id)),
        Route::Puzzle => ready(puzzle::open()),
        Route::Leaderboard => ready(leaderboard::open(cx)),
        Route::PastDaily(day) => ready(leaderboard::open_daily(day, cx)),
        Route::Profile(player) => loading(profile::open(session, player, cx.category())),
        Route::Friends => loading(lists::open_friends(session)),
        Route::News => loading(news::open(session)),
        Route::MyGames => loading(lists::open_my_games(session)),
        Route::Menu => loading(menu::open(session, cx.notices().is_welcoming())),
        Route::RaceMenu => ready(menu::open_races()),
        Route::Settings => ready(settings::open()),
        Route::Share(text) => ready(share::open(text)),
        Route::ShareLink(link) => ready(share::open_link(link)),
        Route::ShareRace(text) => ready(share::open_race(text)),
        Route::Modes => ready(modes::open(cx)),
        Route::Help => ready(help::open(cx)),
        Route::ReviewHelp => ready(help::open_for_review()),
        Route::Rename => ready(rename::open()),
        Route::RoomPrompt => ready(room::open(cx)),
        Route::Link => loading(link::open(session, cx.connect().public())),
    }
}

async fn open_room(
    session: Arc<PlayerSession>,
    room: Room,
    is_ready: bool,
) -> Result<Box<dyn Screen>, RequestError> {
    match loading(lobby::open(session.clone(), room.clone(), is_ready)).await {
        Err(RequestError::Lobby(LobbyError::Started)) => {
            loading(watch_room::open(session, room, true)).await
        }
        opened => opened,
    }
}

async fn open_named(
    session: Arc<PlayerSession>,
    name: String,
) -> Result<Box<dyn Screen>, RequestError> {
    match find(session.viewer(), &name).await? {
        Watchable::Games(target) => loading(watch::open(session, target)).await,
        Watchable::Room(room) => loading(watch_room::open(session, room, false)).await,
    }
}

/// For an `open` that is not `async`. If it takes the context, its return type needs `+ use<>` to
/// say that the screen does not borrow that.
fn ready(screen: impl Screen) -> LoadingScreen {
    loading(async { Ok(screen) })
}

/// For an `open` that is `async`, since it may wait for the database.
fn loading<S: Screen>(
    screen: impl Future<Output = Result<S, RequestError>> + Send + 'static,
) -> LoadingScreen {
    screen
        .map(|screen| Ok(Box::new(screen?) as Box<dyn Screen>))
        .boxed()
}
