//! From a command line to what the client is asking for.

use std::cell::RefCell;
use std::str::FromStr;

use clap::{Arg, CommandFactory, FromArgMatches, Parser, Subcommand};

use super::command::{CommandError, Format};
use super::review::ReviewSubject;
use super::screens::{RouteOrError, ScreenCommand};
use super::{AdminRequest, PrintCommand, usage};
use crate::game::Mode;
use crate::model::coaching::verse;
use crate::service::accounts::login::LoginPurpose;
use crate::service::play::history;
use crate::tui::route::Route;

const MAX_LENGTH: usize = 1024;
/// An admin's command may hold keys, and one RSA key can be longer than [`MAX_LENGTH`].
const MAX_ADMIN_LENGTH: usize = 16 * 1024;
const STANDARD_INPUT: &str = "-";

#[derive(Parser)]
#[command(name = "ssh2048", bin_name = "ssh HOST", no_binary_name = true)]
#[command(override_help = include_str!("help.txt"))]
struct CommandLine {
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Option<AnyCommand>,
}

#[derive(Subcommand)]
enum AnyCommand {
    #[command(flatten)]
    Screen(ScreenCommand),
    /// Play in lines of text, for a screen reader, a braille display or a dumb terminal
    Plain {
        /// A mode, or daily
        #[arg(value_name = "MODE")]
        game: Option<PlainChoice>,
    },
    /// Play by program: a direction or `new` on each line in, and a game on each line out
    Bot { mode: Option<Mode> },
    #[command(flatten)]
    Print(PrintCommand),
    /// Print all that is stored about you, as JSON
    Export,
    #[command(subcommand)]
    Admin(AdminRequest),
}

#[derive(Clone, Copy)]
pub(crate) enum PlainChoice {
    Solo(Mode),
    Daily,
}

impl FromStr for PlainChoice {
    type Err = String;

    fn from_str(text: &str) -> Result<PlainChoice, String> {
        if text.eq_ignore_ascii_case("daily") {
            return Ok(PlainChoice::Daily);
        }
        let mode = text.parse().map_err(|error| format!("{error}, or daily"));
        mode.map(PlainChoice::Solo)
    }
}

pub(crate) enum Request {
    /// The list of all commands.
    MainHelp(String),
    Help(String),
    Screen(RouteOrError),
    /// Play in lines of text. Without a choice, it is in the mode last played.
    Plain(Option<PlainChoice>),
    Bot(Mode),
    Print(PrintCommand, Format),
    /// `replay ID --json`, whose output can be too long to hold in memory.
    ReplayJson {
        id: String,
    },
    /// `replay ID --vrs`, whose output can be as long.
    ReplayFile {
        id: String,
    },
    /// A review without a screen.
    Review(ReviewSubject, Format),
    Export,
    /// An admin command. It logs nobody in, so that it works when the database does not.
    Admin(AdminRequest, Format),
}

impl Request {
    pub fn login_purpose(&self) -> LoginPurpose {
        match self {
            Request::Export | Request::Print(PrintCommand::Forget(_), _) => LoginPurpose::OwnData,
            Request::Print(PrintCommand::Join(_), _) => LoginPurpose::Join,
            _ => LoginPurpose::Any,
        }
    }
}

thread_local! {
    /// Building the parser of all the commands costs more than answering most of them.
    static PARSER: RefCell<clap::Command> = RefCell::new(CommandLine::command());
}

pub(crate) fn parse(line: &[u8]) -> Result<Request, CommandError> {
    if line.is_empty() {
        return Ok(Request::Screen(Ok(Route::Play(None))));
    }
    let text = String::from_utf8_lossy(line);
    if !starts_with_command(&text)
        && let Some(answer) = usage::answer_other_tool(&text)
    {
        return Err(CommandError::Usage(answer.into()));
    }
    let words = words_of(as_text(line)?);
    let matches = PARSER.with_borrow_mut(|parser| parser.try_get_matches_from_mut(&words));
    match matches.and_then(|mut matches| CommandLine::from_arg_matches_mut(&mut matches)) {
        Ok(line) => request(line),
        Err(help) if !help.use_stderr() => {
            let names_no_command = words
                .iter()
                .all(|word| word == "help" || word.starts_with('-'));
            let request = if names_no_command {
                Request::MainHelp
            } else {
                Request::Help
            };
            Ok(request(help.to_string()))
        }
        Err(error) => Err(CommandError::Usage(usage::explain(&error, form_of(&words)))),
    }
}

/// Returns the size of the largest file that a command line reads, which is 0 for most.
pub(crate) fn file_limit(line: &[u8]) -> usize {
    let mut words = line.split(u8::is_ascii_whitespace);
    let may_read = words.any(|word| word == STANDARD_INPUT.as_bytes());
    match may_read && matches!(parse(line), Ok(Request::Review(ReviewSubject::File, _))) {
        true => verse::MAX_BYTES,
        false => 0,
    }
}

fn starts_with_command(line: &str) -> bool {
    let mut words = line.split_whitespace();
    let first = words.find(|word| !word.starts_with('-'));
    first.is_none_or(|word| AnyCommand::has_subcommand(&word.to_ascii_lowercase()))
}

fn as_text(line: &[u8]) -> Result<&str, CommandError> {
    let may_hold_keys = line.starts_with(b"admin ");
    let limit = if may_hold_keys {
        MAX_ADMIN_LENGTH
    } else {
        MAX_LENGTH
    };
    if line.len() > limit {
        return Err(CommandError::Usage(format!(
            "A command is at most {limit} bytes. `help` lists the commands."
        )));
    }
    let not_text = "The command is not UTF-8. Check your terminal's encoding.";
    str::from_utf8(line).map_err(|_| CommandError::Usage(not_text.into()))
}

/// Splits a line into words, with commands and options in small letters. Names and text keep their
/// case.
fn words_of(line: &str) -> Vec<String> {
    let mut expects_command = true;
    let normalise = |word: &str| {
        let is_option = word.starts_with("--") && !word.contains('=');
        if !is_option && !expects_command {
            return word.to_owned();
        }
        let word = word.to_ascii_lowercase();
        if !is_option {
            expects_command = ["admin", "event", "help"].contains(&&*word);
        }
        word
    };
    line.split_whitespace().map(normalise).collect()
}

/// Says how the command that the words name is written, or which commands can come after it.
fn form_of(words: &[String]) -> Option<String> {
    let mut all = CommandLine::command();
    all.build();
    let mut names = words.iter().filter(|word| !word.starts_with('-'));
    let mut command = all.find_subcommand(names.next().filter(|name| *name != "help")?)?;
    while let Some(inner) = names.next().and_then(|name| command.find_subcommand(name)) {
        command = inner;
    }
    if command.has_subcommands() {
        let inner: Vec<_> = command.get_subcommands().map(|c| c.get_name()).collect();
        return Some(format!("It is one of: {}.", inner.join(", ")));
    }
    let form = |argument: &Arg| match argument.is_required_set() || argument.is_positional() {
        true => argument.to_string(),
        false => format!("[{argument}]"),
    };
    let is_own = |argument: &&Arg| !matches!(argument.get_long(), Some("help" | "json"));
    let mut parts = vec![command.get_bin_name()?.to_owned()];
    parts.extend(command.get_arguments().filter(is_own).map(form));
    Some(format!(
        "Usage: {}",
        parts.join(" ").replace(['<', '>'], "")
    ))
}

fn request(line: CommandLine) -> Result<Request, CommandError> {
    let format = if line.json {
        Format::Json
    } else {
        Format::Text
    };
    let command = line
        .command
        .unwrap_or(AnyCommand::Screen(ScreenCommand::Play { mode: None }));
    match command {
        AnyCommand::Admin(command) => Ok(Request::Admin(command, format)),
        AnyCommand::Export => Ok(Request::Export),
        AnyCommand::Print(command) => Ok(Request::Print(command, format)),
        AnyCommand::Plain { game } if format == Format::Text => Ok(Request::Plain(game)),
        AnyCommand::Plain { .. } => Err(CommandError::Usage(
            "`plain` is for people, and has no --json. `bot` plays in JSON.".into(),
        )),
        AnyCommand::Bot { mode } => Ok(Request::Bot(mode.unwrap_or_default())),
        AnyCommand::Screen(ScreenCommand::Replay { id, vrs: true }) => match format {
            Format::Text => Ok(Request::ReplayFile { id }),
            Format::Json => Err(CommandError::Usage(
                "Give --vrs or --json, not both.".into(),
            )),
        },
        AnyCommand::Screen(ScreenCommand::Review { id }) if id == STANDARD_INPUT => {
            Ok(Request::Review(ReviewSubject::File, format))
        }
        AnyCommand::Screen(command) if format == Format::Text => {
            Ok(Request::Screen(command.route()?))
        }
        AnyCommand::Screen(ScreenCommand::Replay { id, .. }) => Ok(Request::ReplayJson { id }),
        AnyCommand::Screen(ScreenCommand::Review { id }) => {
            let id = history::game_id(&id)?;
            Ok(Request::Review(ReviewSubject::Game(id), format))
        }
        AnyCommand::Screen(_) => Err(CommandError::Usage(
            "That command opens a screen, and has no --json. `help` lists those that do.".into(),
        )),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn help_names_every_command_but_admin() {
        let help = include_str!("help.txt");
        let line = CommandLine::command();
        let names = line.get_subcommands().map(clap::Command::get_name);
        for name in names.filter(|&name| name != "admin") {
            assert!(
                help.contains(&format!("  {name}")) || help.contains(&format!(", {name}")),
                "help.txt lacks {name}"
            );
        }
        line.debug_assert();
    }

    proptest! {
        #![proptest_config(crate::seeded(512))]

        #[test]
        fn no_command_line_panics_or_echoes_control_characters(
            start in "(|play |top |practice --board |admin ban x --for |admin hide |admin kick x --reason |race |race x --time |league x --from |help |name |hint --board )",
            rest in prop_oneof![
                proptest::collection::vec(any::<u8>(), 0..40),
                "[-0-9a-z,/ \x1b\x07é]{0,40}".prop_map(Vec::from),
            ],
        ) {
            if let Err(error) = parse(&[start.as_bytes(), &rest].concat()) {
                let error = error.text().to_string();
                prop_assert!(error.len() < 2000, "{error:?}");
                prop_assert!(!error.contains(|c: char| c.is_control() && c != '\n'), "{error:?}");
            }
        }
    }
}
