//! Every screen that a key or a command can open, as plain data.

use crate::game::{Game, Mode};
use crate::model::id::{GameId, RaceId};
use crate::model::player::WatchTarget;
use crate::model::race::{Race, Rematch, Room};

#[derive(Clone, Debug)]
pub(crate) enum Route {
    /// In this mode, or the one last played.
    Play(Option<Mode>),
    /// This game, which another terminal has taken, or whatever followed it in its mode.
    TakeBack(GameId, Mode),
    Daily,
    Practice(Game),
    /// Esc goes back to the review.
    PracticeFromReview(Game),
    /// With no room, a quick match.
    Lobby {
        room: Option<Room>,
        rematch: Option<Rematch>,
    },
    /// A race that the player has entered, as it starts.
    Race(Box<Race>),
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
    Settings,
    Help,
    /// Shows this text, to be selected and copied.
    Share(String),
    Rename,
    RoomPrompt,
    Link,
}

impl Route {
    /// The lobby of a race that is not a rematch.
    pub const fn lobby(room: Option<Room>) -> Route {
        Route::Lobby {
            room,
            rematch: None,
        }
    }
}
