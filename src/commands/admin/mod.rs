//! `admin …`, over SSH and on the server's own host.
//!
//! A command is its arguments and its [`RunAsAdmin`], and a variant in [`AdminCommand`].

mod announce;
mod ban;
mod forget;
mod hide;
mod invite;
mod kick;
mod log;
mod members;
mod player;
mod prune;
mod remove;
mod rename;
mod server;
mod status;
mod suspects;
mod who;

use super::command::{Answer, CommandError, subcommands};
use crate::model::admin_reason::AdminReason;
use crate::service::moderate::Admin;

/// As [`Command`](super::Command), with an admin in place of a player's session.
pub(crate) trait RunAsAdmin {
    async fn run(self, cx: &AdminContext) -> Result<Answer, CommandError>;
}

pub(crate) struct AdminContext {
    pub admin: Admin,
    /// The `ssh` command by which anyone reaches the site.
    pub public_command: String,
}

subcommands! {
    /// Moderate the site
    AdminCommand: RunAsAdmin(AdminContext) {
        Status(status::StatusCommand),
        Who(who::WhoCommand),
        Player(player::PlayerCommand),
        Suspects(suspects::SuspectsCommand),
        Log(log::LogCommand),
        Kick(kick::KickCommand),
        Ban(ban::BanCommand),
        Unban(ban::UnbanCommand),
        Bans(ban::BansCommand),
        Rename(rename::RenameCommand),
        Remove(remove::RemoveCommand),
        Restore(remove::RestoreCommand),
        Erased(remove::ErasedCommand),
        Hide(hide::HideCommand),
        Unhide(hide::UnhideCommand),
        Hidden(hide::HiddenCommand),
        Forget(forget::ForgetPlayerCommand),
        Prune(prune::PruneCommand),
        Invite(invite::InviteCommand),
        Uninvite(invite::UninviteCommand),
        Invites(invite::InvitesCommand),
        Members(members::MembersCommand),
        Admit(members::AdmitCommand),
        Revoke(members::RevokeCommand),
        Announce(announce::AnnounceCommand),
        Unpin(announce::UnpinCommand),
        Reload(server::ReloadCommand),
        Drain(server::DrainCommand),
    }
}

// Every command that changes something has this. A doc comment here would be its help.
#[derive(clap::Args)]
struct ReasonOption {
    /// Why; it goes into the log, and a player whom it concerns is told
    #[arg(long, value_name = "WORDS", num_args = 1.., allow_negative_numbers = true)]
    reason: Vec<String>,
}

impl ReasonOption {
    fn read(&self) -> Result<AdminReason, CommandError> {
        Ok(self.reason.join(" ").parse()?)
    }
}
