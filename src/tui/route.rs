//! Every screen that a key or a command can open, as plain data.

use crate::game::{Game, Mode};
use crate::model::id::{GameId, PlayerId, RaceId};
use crate::model::lobby::Rematch;
use crate::model::player::WatchTarget;
use crate::model::race::Race;
use crate::model::room::Room;
use crate::model::time::Day;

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
    /// Offers a race to this player or to anyone, and shows the player's own game meanwhile.
    FindRival(Option<PlayerId>),
    Lobby {
        room: Room,
        rematch: Option<Rematch>,
    },
    /// A race that the player has entered, as it starts.
    Race(Box<Race>),
    Challenge(RaceId),
    Challenges,
    LiveGames,
    Watch(WatchTarget),
    /// A player or a room.
    WatchNamed(String),
    WatchRoom(Room),
    Replay(GameId),
    Review(GameId),
    Puzzle,
    Leaderboard,
    /// The leaderboard, at this day's daily.
    PastDaily(Day),
    Profile(PlayerId),
    Friends,
    News,
    MyGames,
    Menu,
    Modes,
    Settings,
    Help,
    /// Shows this text, to be selected and copied.
    Share(String),
    /// The same for the link to a game.
    ShareLink(String),
    Rename,
    RoomPrompt,
    Link,
}

impl Route {
    /// The lobby of a race that is not a rematch.
    pub const fn lobby(room: Room) -> Route {
        Route::Lobby {
            room,
            rematch: None,
        }
    }
}
