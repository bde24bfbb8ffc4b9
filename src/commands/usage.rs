//! Says what is wrong with a command line, also when another tool such as `scp` has sent it.

use std::error::Error as _;

use clap::error::{ContextKind, Error, ErrorKind};

use crate::game::Mode;
use crate::model::plain_text::safe_to_show;

/// A client's word is quoted up to this many characters.
const MAX_QUOTED: usize = 40;

/// Explains clap's error. `usage` is the form of the command that the line names, if it names one.
pub(super) fn explain(error: &Error, usage: Option<String>) -> String {
    let mut text = problem(error);
    if let Some(guess) = guess(error) {
        text += &format!(" Did you mean `{guess}`?");
    }
    match usage {
        Some(usage) => text + "\n" + &usage,
        None => text + " `help` lists the commands.",
    }
}

fn guess(error: &Error) -> Option<String> {
    let context = |kind| error.get(kind).map(ToString::to_string);
    let command = context(ContextKind::InvalidSubcommand).unwrap_or_default();
    if command.parse::<Mode>().is_ok() {
        return Some(format!("play {command}"));
    }
    let guesses =
        context(ContextKind::SuggestedSubcommand).or(context(ContextKind::SuggestedArg))?;
    // clap lists the best guess last.
    guesses.rsplit(", ").next().map(str::to_owned)
}

fn problem(error: &Error) -> String {
    let context = |kind| error.get(kind).map(ToString::to_string).unwrap_or_default();
    let argument = context(ContextKind::InvalidArg).replace(['[', ']', '<', '>'], "");
    let value = context(ContextKind::InvalidValue);
    match error.kind() {
        ErrorKind::InvalidSubcommand => {
            let command = quoted(&context(ContextKind::InvalidSubcommand));
            format!("There is no command {command}.")
        }
        ErrorKind::UnknownArgument if argument.starts_with('-') => {
            format!("There is no option {} here.", quoted(&argument))
        }
        ErrorKind::UnknownArgument => format!("{} is one word too many.", quoted(&argument)),
        ErrorKind::MissingRequiredArgument => {
            format!("This needs {}.", argument.trim_end_matches('.'))
        }
        ErrorKind::MissingSubcommand | ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            "This needs a command after it.".to_owned()
        }
        ErrorKind::InvalidValue if value.is_empty() => format!("{argument} needs its value."),
        ErrorKind::InvalidValue => {
            let choices = context(ContextKind::ValidValue).replace(", ", " or ");
            format!("{} will not do here: give {choices}.", quoted(&value))
        }
        ErrorKind::ValueValidation => {
            let cause = error.source().map(ToString::to_string).unwrap_or_default();
            format!(
                "{} will not do here: {}.",
                quoted(&value),
                safe_to_show(&cause)
            )
        }
        ErrorKind::ArgumentConflict => format!("Give {argument} only once."),
        ErrorKind::TooManyValues => format!("{argument} takes no value."),
        _ => "That is not how the command is written.".to_owned(),
    }
}

fn quoted(word: &str) -> String {
    let start: String = word.chars().take(MAX_QUOTED).collect();
    format!("`{}`", safe_to_show(&start))
}

/// Reads a whole number, for a `value_parser`.
pub(crate) fn number_in<const MIN: u16, const MAX: u16>(text: &str) -> Result<u16, String> {
    let number = text.parse().ok().filter(|n| (MIN..=MAX).contains(n));
    number.ok_or(format!("give a whole number from {MIN} to {MAX}"))
}

const NO_FILES: &str = "This is a game server, and has no files to copy. Plain `ssh` plays 2048.";
const NO_REPOSITORIES: &str =
    "This is a game server, and has no repositories. Plain `ssh` plays 2048.";
const NO_MOSH: &str = "This game server does not support mosh or et. Plain `ssh` plays 2048.";
const NO_KEY_TO_INSTALL: &str =
    "This game server needs no ssh-copy-id: any key is an account. Plain `ssh` plays 2048.";
const NO_SHELL: &str =
    "This is a game server, and has no shell. Plain `ssh` plays 2048, and `help` lists the rest.";

/// Returns the answer to a command line that is none of ours, if some other tool is known to send
/// it.
pub(super) fn answer_other_tool(line: &str) -> Option<&'static str> {
    // These tools wrap their program in a shell script.
    if line.contains("mosh-server") || line.contains("etterminal") {
        return Some(NO_MOSH);
    }
    if line.contains("authorized_keys") {
        return Some(NO_KEY_TO_INSTALL);
    }
    let first_word = line.split_whitespace().next()?.trim_matches(['\'', '"']);
    let program = first_word.rsplit('/').next()?;
    match program {
        "scp" | "sftp" | "sftp-server" | "rsync" | "rclone" | "unison" | "borg" | "restic"
        | "tar" | "dd" => Some(NO_FILES),
        "git" | "hg" | "svnserve" | "cvs" | "bzr" | "fossil" => Some(NO_REPOSITORIES),
        _ if program.starts_with("git-") => Some(NO_REPOSITORIES),
        "sh" | "bash" | "zsh" | "fish" | "cmd" | "powershell" | "exec" | "env" | "sudo"
        | "tmux" | "screen" | "python" | "python3" | "docker" | "nc" | "ls" | "cat" | "cd"
        | "echo" | "pwd" | "id" | "uname" | "uptime" | "hostname" | "true" | "exit" => {
            Some(NO_SHELL)
        }
        _ if line.contains([';', '|', '&', '$', '`', '\n']) => Some(NO_SHELL),
        _ if first_word.starts_with('/') || first_word.contains('=') => Some(NO_SHELL),
        _ => None,
    }
}
