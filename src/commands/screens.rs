//! The commands that open a screen.

use clap::Subcommand;

use super::command::CommandError;
use super::races::FormatOptions;
use crate::game::{Board, Game, Mode};
use crate::model::races::{EntryWish, RaceFormat, Room};
use crate::service::RequestError;
use crate::service::play::random_seed;
use crate::tui::route::Route;

/// A route, or the refusal of an id that cannot be read. That is told at the same moment as for an
/// unknown id.
pub(crate) type RouteOrError = Result<Route, RequestError>;

#[derive(Subcommand)]
pub(super) enum ScreenCommand {
    /// Resume your game, or start one
    Play { mode: Option<Mode> },
    /// Play unranked, with undo and hints
    Practice {
        mode: Option<Mode>,
        /// Start from this board, like 2,0,0,2/0,0,0,0/0,0,0,0/0,0,4,4
        #[arg(long, value_name = "B")]
        board: Option<Board>,
    },
    /// Play today's game
    Daily,
    /// Race against the clock: a quick match, or in a room with friends
    Race {
        room: Option<Room>,
        /// Watch that room, and do not run
        #[arg(long, requires = "room")]
        watch: bool,
        #[command(flatten)]
        format: FormatOptions,
    },
    /// Run a finished race against its ghosts
    Challenge { code: Option<String> },
    /// Watch a game in progress, or a room
    Watch { name: Option<String> },
    /// Replay a game, or print its moves with --json
    Replay {
        id: String,
        /// Print the game as a 2048verse replay
        #[arg(long)]
        vrs: bool,
    },
    /// Go over a finished game with the coach; without -t, or with --json, print the review
    Review {
        /// A game's id, or - for a 2048verse replay on standard input
        id: String,
    },
    /// Find the one good move
    Puzzle,
}

impl ScreenCommand {
    pub fn route(self) -> Result<RouteOrError, CommandError> {
        Ok(match self {
            ScreenCommand::Play { mode } => Ok(Route::Play(mode)),
            ScreenCommand::Practice { mode, board: None } => {
                Ok(Route::Practice(game_on(mode, None)?))
            }
            ScreenCommand::Practice { mode, board } => {
                Ok(Route::PracticeOnBoard(game_on(mode, board)?))
            }
            ScreenCommand::Daily => Ok(Route::Daily),
            ScreenCommand::Race {
                room,
                watch,
                format,
            } => Ok(race_route(room, watch, format.format()?)?),
            ScreenCommand::Challenge { code: None } => Ok(Route::Challenges),
            ScreenCommand::Challenge { code: Some(code) } => code
                .parse()
                .map(Route::Challenge)
                .or(Err(RequestError::UnknownRace)),
            ScreenCommand::Watch { name: None } => Ok(Route::LiveGames),
            ScreenCommand::Watch { name: Some(name) } => Ok(Route::WatchNamed(name)),
            ScreenCommand::Replay { id, .. } => id
                .parse()
                .map(Route::Replay)
                .or(Err(RequestError::UnknownGame)),
            ScreenCommand::Review { id } => id
                .parse()
                .map(Route::Review)
                .or(Err(RequestError::UnknownGame)),
            ScreenCommand::Puzzle => Ok(Route::Puzzle),
        })
    }
}

fn race_route(
    room: Option<Room>,
    watch: bool,
    format: Option<RaceFormat>,
) -> Result<Route, CommandError> {
    let wrong = |text: &str| Err(CommandError::Usage(text.to_owned()));
    match (room, format) {
        (None, None) => Ok(Route::FindRival(None)),
        (None, Some(_)) => wrong(
            "A quick match is always three minutes of classic. Name a room, like `race friday --time 1m`.",
        ),
        (Some(_), Some(_)) if watch => {
            wrong("A watcher sets no format. Give --watch alone, like `race friday --watch`.")
        }
        (Some(room), None) if watch => Ok(Route::WatchRoom(room)),
        (Some(room), format) => Ok(Route::Lobby(
            room,
            format.map_or(EntryWish::Nothing, EntryWish::Format),
        )),
    }
}

/// Makes a game in this mode, on this board. Without a mode, the board's size picks one.
pub(super) fn game_on(mode: Option<Mode>, board: Option<Board>) -> Result<Game, CommandError> {
    let Some(board) = board else {
        return Ok(Game::new(mode.unwrap_or_default(), random_seed()));
    };
    let mode = mode.unwrap_or(Mode::for_size(board.size()));
    Game::from_board(mode, random_seed(), board)
        .map_err(|error| CommandError::Usage(format!("That board will not do: {error}.")))
}
