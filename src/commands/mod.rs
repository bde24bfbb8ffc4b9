//! `ssh host COMMAND`.
//!
//! A command that prints is a file with its arguments and its [`Command`], and a variant in
//! [`PrintCommand`]. `name.rs` is a short one to start from. List it in `help.txt` too.

mod admin;
pub(crate) mod bot;
mod command;
pub(crate) mod export;
mod follow;
mod forget;
mod game_json;
mod games;
mod hint;
mod join;
mod keys;
mod link;
mod live;
mod long_json;
mod me;
mod name;
mod news;
mod other_tools;
mod parse;
mod player_json;
mod private;
pub(crate) mod profile;
mod races;
pub(crate) mod replay;
pub(crate) mod results;
pub(crate) mod review;
mod screens;
mod settings;
pub(crate) mod top;
mod unlink;
mod usage;

pub(crate) use admin::{AdminCommand, AdminContext, RunAsAdmin};
pub(crate) use command::{Answer, Command, CommandContext, CommandError};
pub(crate) use parse::{PlainChoice, Request, parse};
pub(crate) use usage::number_in;

use self::command::subcommands;

subcommands! {
    /// The commands that print text, or JSON with `--json`.
    PrintCommand: Command(CommandContext<'_>) {
        Me(me::MeCommand),
        Profile(profile::ProfileCommand),
        Top(top::TopCommand),
        Games(games::GamesCommand),
        Races(races::RacesCommand),
        Results(results::ResultsCommand),
        Live(live::LiveCommand),
        Follow(follow::FollowCommand),
        Unfollow(follow::UnfollowCommand),
        Block(follow::BlockCommand),
        Unblock(follow::UnblockCommand),
        News(news::NewsCommand),
        Hint(hint::HintCommand),
        Name(name::NameCommand),
        Private(private::PrivateCommand),
        Settings(settings::SettingsCommand),
        Link(link::LinkCommand),
        Keys(keys::KeysCommand),
        Unlink(unlink::UnlinkCommand),
        Forget(forget::ForgetCommand),
        Join(join::JoinCommand),
    }
}
