//! The commands' words, and their help.

use std::str::FromStr;

use clap::{Args, Parser, Subcommand, ValueEnum};

use crate::game::{Board, Game, Mode};
use crate::hub::fresh_seed;
use crate::model::id::GameId;
use crate::model::race::Room;
use crate::model::ranking::Category;
use crate::model::time::{Millis, parse_span};
use crate::session::destination::Route;

const MAX_LENGTH: usize = 1024;

const HELP: &str = "\
2048 over SSH. With no command, you are on your board.

These open a screen, so they need `ssh -t`:
  play [MODE]                   resume your game, or start one
  practice [MODE] [--board B]   unranked, with undo and hints
  daily                         today's game: the same tiles for everyone
  race [ROOM]                   a quick match, or a race with friends
  challenge [CODE]              run a finished race against its ghosts
  watch [NAME]                  watch a game in progress
  replay ID, review ID          a past game; the same with the coach's notes

These print text, or JSON with --json:
  me                            your name, key and last game
  top [MODE|daily|race] [--week] [--bots] [--limit N]
  games [NAME] [--limit N]      past games, newest first
  live                          who is playing now
  replay ID --json              every move of a game
  hint [MODE] --board B         the coach's move
  name NEW                      change your name
  private [on|off]              whether others can watch you
  link, link CODE [--yes]       play as yourself from another machine
  keys, unlink FINGERPRINT      list your keys; remove one
  forget --yes                  delete your player and games
  bot [MODE]                    play by program: a direction a line, JSON back

MODE is classic, 3x3, 5x5, 6x6, retro or step.
B is a board, like 2,0,0,2/0,0,0,0/0,0,0,0/0,0,4,4
";

#[derive(Parser)]
#[command(name = "ssh2048", bin_name = "ssh HOST", no_binary_name = true, override_help = HELP)]
struct Line {
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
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
    /// Race for three minutes: a quick match, or in a room with friends
    Race { room: Option<Room> },
    /// Run a finished race against its ghosts
    Challenge { code: Option<String> },
    /// Watch a game in progress
    Watch { name: Option<String> },
    /// Replay a game, or print its moves with --json
    Replay { id: String },
    /// Go over a finished game with the coach
    Review { id: String },
    /// Play by program: a direction or `new` on each line in, and a game on each line out
    Bot { mode: Option<Mode> },
    #[command(flatten)]
    Print(Print),
}

#[derive(Subcommand)]
pub(in crate::session) enum Print {
    /// Show your name, key and last game
    Me,
    /// Show a leaderboard
    Top(Top),
    /// List your games, or another player's
    Games {
        name: Option<String>,
        /// How many
        #[arg(long, value_name = "N", default_value_t = 100, value_parser = clap::value_parser!(u16).range(1..=1000))]
        limit: u16,
    },
    /// List the games being played now
    Live,
    /// Ask the coach for the best move
    Hint {
        mode: Option<Mode>,
        /// The board, like 2,0,0,2/0,0,0,0/0,0,0,0/0,0,4,4
        #[arg(long, value_name = "B")]
        board: Board,
    },
    /// Change your name
    Name {
        #[arg(required = true)]
        new: Vec<String>,
    },
    /// Show or set whether your games in progress are hidden from others
    Private { setting: Option<Switch> },
    /// Make a code, or use one to join this key to the player who made it
    Link {
        code: Option<String>,
        /// Agree to move this key's games to that player
        #[arg(long, requires = "code")]
        yes: bool,
    },
    /// List the keys and passes that play as you
    Keys,
    /// Remove one of your keys
    Unlink { fingerprint: String },
    /// Delete your player and all your games
    Forget {
        /// Confirm it; there is no undoing
        #[arg(long)]
        yes: bool,
    },
    /// Moderate the server
    #[command(subcommand)]
    Admin(Admin),
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(in crate::session) enum Switch {
    On,
    Off,
}

#[derive(Args)]
pub(in crate::session) struct Top {
    /// A mode, daily or race
    #[arg(value_name = "MODE", default_value = "classic", value_parser = category)]
    pub category: Category,
    /// Only games started this week, from Monday UTC
    #[arg(long)]
    pub week: bool,
    /// The bots' leaderboard
    #[arg(long)]
    pub bots: bool,
    /// How many rows
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..=1000))]
    pub limit: u16,
}

#[derive(Subcommand)]
pub(in crate::session) enum Admin {
    /// Show how the server is doing
    Status,
    /// List who is playing, and from where
    Who,
    /// End a player's sessions
    Kick { name: String },
    /// Keep out a player, an address or a range
    Ban {
        /// A name, an address, or a range like 203.0.113.0/24
        target: String,
        /// How long, like 30m, 12h or 7d; for good if left out
        #[arg(long = "for", value_name = "TIME", value_parser = parse_span)]
        span: Option<Millis>,
    },
    /// Lift a ban
    Unban { target: String },
    /// List the bans
    Bans,
    /// Rename a player, who cannot change it back
    Rename {
        name: String,
        new: String,
        /// Let the player choose their name again
        #[arg(long)]
        unlock: bool,
    },
    /// Take a game off the leaderboards
    Remove { id: String },
    /// Delete guests who are long gone; without --yes, only show them
    Prune {
        /// How many days they must have been away
        #[arg(long, value_name = "N", default_value_t = 90)]
        days: u16,
        /// Really delete them
        #[arg(long)]
        yes: bool,
    },
    /// Show a line on every screen
    Announce {
        #[arg(required = true)]
        text: Vec<String>,
    },
}

fn category(text: &str) -> Result<Category, String> {
    match text.to_ascii_lowercase().as_str() {
        "daily" => Ok(Category::Daily),
        "race" => Ok(Category::Race),
        mode => Mode::from_str(mode)
            .map(Category::Solo)
            .map_err(|error| format!("{error}; there are also daily and race")),
    }
}

pub(in crate::session) enum Printing {
    Answer {
        command: Print,
        json: bool,
    },
    /// It can be far too long to hold in memory, so it has no [`super::Answer`].
    Replay(Option<GameId>),
}

pub(in crate::session) enum Request {
    Help(String),
    Screen(Route),
    Bot(Mode),
    /// `admin status`, which must work when the database does not, and so is nobody's visit.
    Status {
        json: bool,
    },
    Print(Printing),
}

/// A game in this mode, on this board. Without a mode, the board's size picks one.
pub(super) fn game_on(mode: Option<Mode>, board: Option<Board>) -> Result<Game, String> {
    let Some(board) = board else { return Ok(Game::new(mode.unwrap_or_default(), fresh_seed())) };
    Game::from_board(mode.unwrap_or(Mode::for_board(&board)), fresh_seed(), board)
        .map_err(|error| format!("error: {error}"))
}

/// Reads a command line, or says what is wrong with it.
pub(in crate::session) fn parse(line: &[u8]) -> Result<Request, String> {
    if line.is_empty() {
        return Ok(Request::Screen(Route::Play(None)));
    }
    if line.len() > MAX_LENGTH {
        return Err(format!("error: a command is at most {MAX_LENGTH} bytes; `help` lists the commands"));
    }
    let line = str::from_utf8(line)
        .map_err(|_| "error: the command is not UTF-8; check your terminal's encoding")?;
    if line.starts_with("scp ") || line.starts_with("rsync ") {
        return Err("This is a game server, and has no files to copy. Plain `ssh` plays 2048.".into());
    }
    let Line { json, command } = match Line::try_parse_from(line.split(' ').filter(|word| !word.is_empty())) {
        Ok(line) => line,
        Err(help) if !help.use_stderr() => return Ok(Request::Help(help.to_string())),
        // The message quotes the client's own words.
        Err(error) => {
            let text = error.to_string().replace(|c: char| c.is_control() && c != '\n', "?");
            return Err(text.replace("try '--help'", "try the command `help`").trim_end().to_owned());
        }
    };
    let screen = match command.unwrap_or(Command::Play { mode: None }) {
        Command::Print(Print::Admin(Admin::Status)) => return Ok(Request::Status { json }),
        Command::Print(command) => return Ok(Request::Print(Printing::Answer { command, json })),
        Command::Replay { id } if json => return Ok(Request::Print(Printing::Replay(id.parse().ok()))),
        Command::Bot { mode } => return Ok(Request::Bot(mode.unwrap_or_default())),
        _ if json => {
            return Err(
                "error: that command opens a screen, and has no --json; `help` lists those that do".into()
            );
        }
        Command::Play { mode } => Route::Play(mode),
        Command::Practice { mode, board } => Route::Practice(game_on(mode, board)?),
        Command::Daily => Route::Daily,
        Command::Race { room } => Route::Race { room, rematch_of: 0 },
        Command::Challenge { code } => {
            code.map_or(Route::PastRaces, |code| Route::Challenge(code.parse().ok()))
        }
        Command::Watch { name } => name.map_or(Route::LiveGames, Route::WatchNamed),
        Command::Replay { id } => Route::Replay(id.parse().ok()),
        Command::Review { id } => Route::Review(id.parse().ok()),
    };
    Ok(Request::Screen(screen))
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn help_names_every_command_but_admin() {
        let line = Line::command();
        for name in line.get_subcommands().map(clap::Command::get_name).filter(|&name| name != "admin") {
            assert!(HELP.contains(&format!("  {name}")) || HELP.contains(&format!(", {name}")), "{name}");
        }
        line.debug_assert();
    }

    proptest! {
        #![proptest_config(crate::seeded(512))]

        #[test]
        fn no_command_line_panics_or_echoes_control_characters(
            start in "(|play |top |practice --board |admin ban x --for |race |help |name |hint --board )",
            rest in prop_oneof![proptest::collection::vec(any::<u8>(), 0..40), "[-0-9a-z,/ \x1b\x07é]{0,40}".prop_map(Vec::from)],
        ) {
            if let Err(error) = parse(&[start.as_bytes(), &rest].concat()) {
                prop_assert!(error.len() < 2000 && !error.contains(|c: char| c.is_control() && c != '\n'), "{error:?}");
            }
        }
    }
}
