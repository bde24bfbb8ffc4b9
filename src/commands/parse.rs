//! From a command line to what the client is asking for.

use clap::{Parser, Subcommand};

use super::PrintCommand;
use super::admin::AdminCommand;
use super::command::{CommandError, Format};
use super::screens::{RouteOrError, ScreenCommand};
use crate::game::Mode;
use crate::tui::route::Route;

const MAX_LENGTH: usize = 1024;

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
    /// Play by program: a direction or `new` on each line in, and a game on each line out
    Bot { mode: Option<Mode> },
    #[command(flatten)]
    Print(PrintCommand),
}

pub(crate) enum Request {
    Help(String),
    Screen(RouteOrError),
    Bot(Mode),
    Print(PrintCommand, Format),
    /// `replay ID --json`, whose output can be too long to hold in memory.
    ReplayJson {
        id: String,
    },
    /// `admin status`, which must work when the database does not, and so logs nobody in.
    Status(Format),
}

pub(crate) fn parse(line: &[u8]) -> Result<Request, CommandError> {
    // Most sessions have no command, and building clap's parser would slow their first screen.
    if line.is_empty() {
        return Ok(Request::Screen(Ok(Route::Play(None))));
    }
    let words = as_text(line)?.split(' ').filter(|word| !word.is_empty());
    match CommandLine::try_parse_from(words) {
        Ok(line) => request(line),
        Err(help) if !help.use_stderr() => Ok(Request::Help(help.to_string())),
        Err(error) => {
            // The message quotes the client's own words.
            let text = error
                .to_string()
                .replace(|c: char| c.is_control() && c != '\n', "?");
            let text = text.replace("try '--help'", "try the command `help`");
            Err(CommandError::Usage(text.trim_end().to_owned()))
        }
    }
}

fn as_text(line: &[u8]) -> Result<&str, CommandError> {
    if line.len() > MAX_LENGTH {
        return Err(CommandError::usage(format!(
            "a command is at most {MAX_LENGTH} bytes; `help` lists the commands"
        )));
    }
    let Ok(line) = str::from_utf8(line) else {
        return Err(CommandError::usage(
            "the command is not UTF-8; check your terminal's encoding",
        ));
    };
    if line.starts_with("scp ") || line.starts_with("rsync ") {
        return Err(CommandError::Usage(
            "This is a game server, and has no files to copy. Plain `ssh` plays 2048.".into(),
        ));
    }
    Ok(line)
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
        AnyCommand::Print(PrintCommand::Admin(AdminCommand::Status(_))) => {
            Ok(Request::Status(format))
        }
        AnyCommand::Print(command) => Ok(Request::Print(command, format)),
        AnyCommand::Bot { mode } => Ok(Request::Bot(mode.unwrap_or_default())),
        AnyCommand::Screen(command) if format == Format::Text => {
            Ok(Request::Screen(command.route()?))
        }
        AnyCommand::Screen(ScreenCommand::Replay { id }) => Ok(Request::ReplayJson { id }),
        AnyCommand::Screen(_) => Err(CommandError::usage(
            "that command opens a screen, and has no --json; `help` lists those that do",
        )),
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;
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
            start in "(|play |top |practice --board |admin ban x --for |race |help |name |hint --board )",
            rest in prop_oneof![
                proptest::collection::vec(any::<u8>(), 0..40),
                "[-0-9a-z,/ \x1b\x07é]{0,40}".prop_map(Vec::from),
            ],
        ) {
            if let Err(error) = parse(&[start.as_bytes(), &rest].concat()) {
                let error = error.to_string();
                prop_assert!(error.len() < 2000, "{error:?}");
                prop_assert!(!error.contains(|c: char| c.is_control() && c != '\n'), "{error:?}");
            }
        }
    }
}
