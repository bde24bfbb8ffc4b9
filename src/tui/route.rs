//! Every screen that a key or a command can open, as plain data.

use crate::game::{Game, Mode};
use crate::model::accounts::WatchTarget;
use crate::model::coaching::Skill;
use crate::model::id::{GameId, PlayerId, RaceId};
use crate::model::races::{EntryWish, Room};
use crate::model::time::Day;

#[derive(Clone, Debug)]
pub(crate) enum Route {
    /// The player's game in this mode, or in the one last played.
    Play(Option<Mode>),
    /// A game that another terminal has taken, or whichever game came after it in its mode.
    TakeBack(GameId, Mode),
    Daily,
    Practice(Game),
    /// Practice from a board that the player has typed.
    PracticeOnBoard(Game),
    /// Practice from a position of a review, to which Esc goes back. Its chances are for this skill.
    PracticeFromReview(Game, Skill),
    /// The player's own game, while a race is offered to this player or to anyone.
    FindRival(Option<PlayerId>),
    /// A room's lobby. If its race has started, the player watches that, and then enters the next.
    Lobby(Room, EntryWish),
    League(Room),
    /// A race that the player has entered, from its countdown on.
    Race(RaceId),
    Challenge(RaceId),
    Challenges,
    LiveGames,
    Watch(WatchTarget),
    /// The player or the room of this name, to watch.
    WatchNamed(String),
    WatchRoom(Room),
    /// A room to watch, and then the lobby of its next race.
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
    PuzzleHelp,
    /// A page with this text, to be selected and copied.
    Share(String),
    /// A page with the link to a game.
    ShareLink(String),
    /// A page with the command that runs a race as a challenge, and the race's link if it has one.
    ShareRace(String),
    Rename,
    RoomPrompt,
    LeaguePrompt,
    Link,
}

impl Route {
    /// Returns the route to a lobby, for a player who has yet to say that they are ready.
    pub const fn lobby(room: Room) -> Route {
        Route::Lobby(room, EntryWish::Nothing)
    }
}
