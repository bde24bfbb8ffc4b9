//! `admin …`.

mod announce;
mod ban;
mod bans;
mod drain;
mod kick;
mod prune;
mod remove;
mod rename;
pub(crate) mod status;
mod unban;
mod who;

use super::command::subcommands;

subcommands! {
    /// Moderate the server
    AdminCommand {
        Status(status::StatusCommand),
        Who(who::WhoCommand),
        Kick(kick::KickCommand),
        Ban(ban::BanCommand),
        Unban(unban::UnbanCommand),
        Bans(bans::BansCommand),
        Rename(rename::RenameCommand),
        Remove(remove::RemoveCommand),
        Prune(prune::PruneCommand),
        Announce(announce::AnnounceCommand),
        Drain(drain::DrainCommand),
    }
}
