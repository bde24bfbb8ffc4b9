//! The screens that one terminal has open, and opening the one that a route names. This is the only
//! file that imports screens.

use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;

use super::context::Context;
use super::route::Route;
use super::screen::Screen;
use super::screens::*;
use crate::model::races::{EntryWish, LobbyError, Room};
use crate::service::play::watch::{Watchable, find};
use crate::service::{PlayerSession, RequestError, coaching};
use crate::text::Message;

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
        Route::PracticeFromReview(game, skill) => ready(practice::open_retry(game, skill)),
        // The app makes the offer.
        Route::FindRival(_) => open(cx.own_game(), cx),
        Route::Lobby(room, wish) => open_room(session, room, wish).boxed(),
        Route::League(room) => ready(league::open(room)),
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
        Route::News => loading(pages::open_news(session)),
        Route::MyGames => loading(lists::open_my_games(session)),
        Route::Menu => loading(menu::open(session, cx.notices().is_welcoming())),
        Route::RaceMenu => ready(menu::open_races(&session)),
        Route::Settings => ready(account::open_settings()),
        Route::Share(text) => ready(pages::open_share(text)),
        Route::ShareLink(link) => ready(pages::open_share_game(Message::ShareGameHint, link)),
        Route::ShareRace(text) => ready(pages::open_share_game(Message::ShareRaceHint, text)),
        Route::Modes => ready(menu::open_modes(cx)),
        Route::Help => ready(pages::open_help(cx)),
        Route::PuzzleHelp => ready(pages::open_puzzle_help()),
        Route::ReviewHelp => ready(pages::open_review_help()),
        Route::Rename => ready(account::open_rename()),
        Route::RoomPrompt => ready(lobby::ask_for_room(cx)),
        Route::LeaguePrompt => ready(league::ask_for_room(cx)),
        Route::Link => loading(account::open_link(session, cx.connect().public())),
    }
}

async fn open_room(
    session: Arc<PlayerSession>,
    room: Room,
    wish: EntryWish,
) -> Result<Box<dyn Screen>, RequestError> {
    match loading(lobby::open(session.clone(), room.clone(), wish)).await {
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

/// Wraps a screen that opens at once. If its `open` takes the context, the return type needs `+
/// use<>` to say that the screen does not borrow that.
fn ready(screen: impl Screen) -> LoadingScreen {
    loading(async { Ok(screen) })
}

/// Wraps a screen whose `open` may wait for the database.
fn loading<S: Screen>(
    screen: impl Future<Output = Result<S, RequestError>> + Send + 'static,
) -> LoadingScreen {
    screen
        .map(|screen| Ok(Box::new(screen?) as Box<dyn Screen>))
        .boxed()
}

/// At most this many screens are open, since screens that lead to each other could pile up without
/// end.
const MAX_SCREENS: usize = 5;

/// The screen that is shown, and those that Esc goes back to. There is always at least one screen,
/// and only the lowest can be a game.
pub(super) struct ScreenStack {
    top: Box<dyn Screen>,
    /// The screens beneath the top one, lowest first.
    beneath: Vec<Box<dyn Screen>>,
}

impl ScreenStack {
    pub fn new(first: Box<dyn Screen>) -> ScreenStack {
        ScreenStack {
            top: first,
            beneath: Vec::new(),
        }
    }

    pub fn top(&self) -> &dyn Screen {
        self.top.as_ref()
    }

    pub fn top_mut(&mut self) -> &mut dyn Screen {
        self.top.as_mut()
    }

    pub fn lowest(&self) -> &dyn Screen {
        self.hidden_game().unwrap_or(self.top())
    }

    /// Returns the lowest screen, if others hide it. It is the player's game, if they have one.
    pub fn hidden_game(&self) -> Option<&dyn Screen> {
        self.beneath.first().map(Box::as_ref)
    }

    pub fn hidden_game_mut(&mut self) -> Option<&mut dyn Screen> {
        self.beneath.first_mut().map(Box::as_mut)
    }

    /// Lists the screens, lowest first.
    pub fn iter(&self) -> impl Iterator<Item = &dyn Screen> {
        self.beneath.iter().chain([&self.top]).map(Box::as_ref)
    }

    /// Opens a screen. A game replaces all other screens, and any other screen opens on top of
    /// them.
    pub fn push(&mut self, screen: Box<dyn Screen>) {
        let previous = std::mem::replace(&mut self.top, screen);
        self.beneath.push(previous);
        if self.top.kind().is_game() {
            self.beneath.clear();
        } else if self.beneath.len() == MAX_SCREENS {
            // The lowest screen is the game, which must stay.
            self.beneath.remove(1);
        }
    }

    /// Closes the top screen. Returns false if it is the only one, which stays.
    pub fn pop(&mut self) -> bool {
        let Some(previous) = self.beneath.pop() else {
            return false;
        };
        self.top = previous;
        true
    }

    pub fn close_all_but_lowest(&mut self) {
        self.beneath.truncate(1);
        self.pop();
    }
}
