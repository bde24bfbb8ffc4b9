//! `ssh host COMMAND`, grouped by subject.
//!
//! A command that prints is a struct of its arguments that implements [`Command`], in its subject's
//! file, and a variant of [`PrintCommand`]. `NameCommand` in `accounts.rs` is a short one to start
//! from. List it in `help.txt` too.

mod accounts;
pub(crate) mod bot;
mod coaching;
mod command;
pub(crate) mod export;
mod friends;
pub(crate) mod leagues;
mod long_json;
mod moderation;
mod parse;
pub(crate) mod play;
mod progress;
pub(crate) mod races;
pub(crate) mod rankings;
pub(crate) mod review;
mod screens;
mod upload;
mod usage;

use self::command::subcommands;

pub(crate) use self::command::{Answer, Command, CommandContext, CommandError, Format};
pub(crate) use self::moderation::keys::is_key_file;
pub(crate) use self::moderation::{AdminContext, AdminRequest};
pub(crate) use self::parse::{PlainChoice, Request, file_limit, parse};
pub(crate) use self::progress::with_progress;
pub(crate) use self::usage::number_in;

subcommands! {
    /// The commands that print text, or JSON with `--json`.
    PrintCommand: Command(&CommandContext<'_>) {
        Me(accounts::MeCommand),
        Profile(rankings::ProfileCommand),
        Top(rankings::TopCommand),
        Games(play::GamesCommand),
        Races(races::RacesCommand),
        Results(races::ResultsCommand),
        Events(races::EventsCommand),
        League(leagues::LeagueCommand),
        Live(play::LiveCommand),
        Follow(friends::FollowCommand),
        Unfollow(friends::UnfollowCommand),
        Block(friends::BlockCommand),
        Unblock(friends::UnblockCommand),
        News(friends::NewsCommand),
        Hint(coaching::HintCommand),
        Name(accounts::NameCommand),
        Private(accounts::PrivateCommand),
        Settings(accounts::SettingsCommand),
        Link(accounts::LinkCommand),
        Keys(accounts::KeysCommand),
        Unlink(accounts::UnlinkCommand),
        Forget(accounts::ForgetCommand),
        Join(accounts::JoinCommand),
    }
}
