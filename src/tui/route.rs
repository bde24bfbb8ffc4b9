//! Every screen that a key or a command can open, as plain data.

use crate::game::{Game, Mode};
use crate::model::id::{GameId, RaceId};
use crate::model::player::WatchTarget;
use crate::model::race::{Race, Room};

#[derive(Clone, Debug)]
pub(crate) enum Route {
    /// In this mode, or the one last played.
    Play(Option<Mode>),
    Daily,
    Practice(Game),
    /// Practice from a position of a review, which Esc goes back to.
    Retry(Game),
    /// A room, or a quick match. For a rematch, `last_runners` is how many ran the last race.
    Lobby {
        room: Option<Room>,
        last_runners: usize,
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
    Help,
    Rename,
    Room,
    Link,
}

impl Route {
    /// The lobby of a race that is not a rematch.
    pub const fn lobby(room: Option<Room>) -> Route {
        Route::Lobby {
            room,
            last_runners: 0,
        }
    }
}
