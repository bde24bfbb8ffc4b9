//! Every screen that a key or a command can open, as plain data.

use crate::game::{Game, Mode};
use crate::model::accounts::WatchTarget;
use crate::model::id::{GameId, PlayerId, RaceId};
use crate::model::races::room::Room;
use crate::model::time::Day;

#[derive(Clone, Debug)]
pub(crate) enum Route {
    /// In this mode, or the one last played.
    Play(Option<Mode>),
    /// This game, which another terminal has taken, or whatever followed it in its mode.
    TakeBack(GameId, Mode),
    Daily,
    Practice(Game),
    /// From a board that the player has typed.
    PracticeOnBoard(Game),
    /// Esc goes back to the review.
    PracticeFromReview(Game),
    /// Offers a race to this player or to anyone, and shows the player's own game meanwhile.
    FindRival(Option<PlayerId>),
    /// If the room's race has started, the player watches it, and then enters the next.
    Lobby {
        room: Room,
        is_ready: bool,
    },
    /// A race that the player has entered, from its countdown on.
    Race(RaceId),
    Challenge(RaceId),
    Challenges,
    LiveGames,
    Watch(WatchTarget),
    /// A player or a room.
    WatchNamed(String),
    WatchRoom(Room),
    /// The same, and then into the lobby of its next race.
    WatchUntilLobby(Room),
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
    /// The part of the menu that has each kind of race.
    RaceMenu,
    Modes,
    Settings,
    Help,
    ReviewHelp,
    /// Shows this text, to be selected and copied.
    Share(String),
    /// The same for the link to a game.
    ShareLink(String),
    /// The same for the command that runs a race as a challenge, with its link if it has one.
    ShareRace(String),
    Rename,
    RoomPrompt,
    Link,
}

impl Route {
    /// A lobby, for a player who has yet to say that they are ready.
    pub const fn lobby(room: Room) -> Route {
        Route::Lobby {
            room,
            is_ready: false,
        }
    }
}
