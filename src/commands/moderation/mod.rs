//! `admin …`, over SSH and on the server's own host.
//!
//! An admin command is a struct of its arguments that implements [`RunAsAdmin`], and a variant of
//! [`AdminCommand`]. If it changes anything, that variant wraps it in [`WithReason`].

mod bans;
mod events;
mod games;
pub(super) mod keys;
mod members;
mod players;
mod site;

use futures_util::FutureExt;
use serde_json::{Value, json};

use super::command::{Answer, CommandError, Format, answer_list, subcommands, table};
use super::export;
use super::progress::with_progress;
use super::usage::number_in;
use crate::client::{ClientIo, Output, Stream};
use crate::config::PublicAddress;
use crate::model::moderation::{AdminAction, LogEntry};
use crate::service::Viewer;
use crate::service::moderation::{self, Admin};
use crate::text::table::Table;

/// An admin command. It is like a [`Command`](super::Command), with an admin in place of a player's
/// session.
pub(crate) trait RunAsAdmin {
    async fn run(self, cx: AdminContext) -> Result<Answer, CommandError>;
}

pub(crate) struct AdminContext {
    pub admin: Admin,
    /// The address by which anyone reaches the site.
    pub address: PublicAddress,
}

/// Moderate the site
#[derive(clap::Subcommand)]
pub(crate) enum AdminRequest {
    #[command(flatten)]
    Answering(AdminCommand),
    Add(WithReason<keys::AddCommand>),
    Export(WithReason<ExportCommand>),
}

/// Print all that is stored about a player, as their own `export` does
#[derive(clap::Args)]
pub(crate) struct ExportCommand {
    name: String,
}

impl AdminRequest {
    pub fn reads_input(&self) -> bool {
        matches!(self, AdminRequest::Add(add) if add.command.reads_input())
    }

    /// Whether the command acts only on the server that it reaches.
    pub fn is_for_one_server(&self) -> bool {
        use AdminCommand::{Drain, Reload};
        matches!(self, AdminRequest::Answering(Drain(_) | Reload(_)))
    }

    /// Runs the command, and prints its answer.
    pub async fn serve(
        self,
        mut cx: AdminContext,
        format: Format,
        io: &mut ClientIo<impl Output>,
    ) -> Result<(), CommandError> {
        let answering = match self {
            AdminRequest::Answering(command) => command.run(cx).boxed(),
            AdminRequest::Add(add) => {
                let add = add.give_reason_to(&mut cx.admin)?;
                let keys = add.read_keys(cx.admin.services(), io).await?;
                async move { add.run(&cx.admin, &keys).await }.boxed()
            }
            AdminRequest::Export(command) => {
                let name = command.give_reason_to(&mut cx.admin)?.name;
                let reading = moderation::players::export(&cx.admin, &name);
                return export::print(reading, Viewer::new(cx.admin.services(), None), io).await;
            }
        };
        let tell = |text| io.print(Stream::Errors, text);
        let answer = with_progress(answering, format == Format::Text, tell).await?;
        Ok(io
            .print(Stream::Output, &answer.into_output(format))
            .await?)
    }
}

subcommands! {
    /// The admin commands that read no input, and whose whole answer is held in memory.
    AdminCommand: RunAsAdmin(AdminContext) {
        Status(site::StatusCommand),
        Who(players::WhoCommand),
        Player(players::PlayerCommand),
        Suspects(games::SuspectsCommand),
        Log(LogCommand),
        Kick(WithReason<players::KickCommand>),
        Ban(WithReason<bans::BanCommand>),
        Unban(WithReason<bans::UnbanCommand>),
        Bans(bans::BansCommand),
        Rename(WithReason<players::RenameCommand>),
        Remove(WithReason<games::RemoveCommand>),
        Restore(WithReason<games::RestoreCommand>),
        Erased(games::ErasedCommand),
        Event(events::EventCommand),
        Hide(WithReason<site::HideCommand>),
        Unhide(WithReason<site::UnhideCommand>),
        Hidden(site::HiddenCommand),
        Forget(WithReason<players::ForgetPlayerCommand>),
        Prune(WithReason<players::PruneCommand>),
        Invite(WithReason<members::InviteCommand>),
        Uninvite(WithReason<members::UninviteCommand>),
        Invites(members::InvitesCommand),
        Members(members::MembersCommand),
        Admit(WithReason<members::AdmitCommand>),
        Revoke(WithReason<members::RevokeCommand>),
        Announce(WithReason<site::AnnounceCommand>),
        Unpin(WithReason<site::UnpinCommand>),
        Reload(WithReason<site::ReloadCommand>),
        Drain(WithReason<site::DrainCommand>),
    }
}

// This adds `--reason` to a command that changes something. A doc comment here would be its help.
#[derive(clap::Args)]
pub(crate) struct WithReason<C: clap::Args> {
    #[command(flatten)]
    command: C,
    /// Why; it goes into the log, and a player whom it concerns is told
    #[arg(long, value_name = "WORDS", num_args = 1.., allow_negative_numbers = true)]
    reason: Vec<String>,
}

impl<C: clap::Args> WithReason<C> {
    /// Has the admin act for this reason, and returns the command.
    fn give_reason_to(self, admin: &mut Admin) -> Result<C, CommandError> {
        admin.set_reason(self.reason.join(" ").parse()?);
        Ok(self.command)
    }
}

impl<C: clap::Args + RunAsAdmin> RunAsAdmin for WithReason<C> {
    async fn run(self, mut cx: AdminContext) -> Result<Answer, CommandError> {
        self.give_reason_to(&mut cx.admin)?.run(cx).await
    }
}

const KEY_CHARS: usize = 6;

/// List what admins have done, newest first
#[derive(clap::Args)]
pub(crate) struct LogCommand {
    /// How many
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = number_in::<1, 10_000>)]
    limit: u16,
}

impl RunAsAdmin for LogCommand {
    async fn run(self, cx: AdminContext) -> Result<Answer, CommandError> {
        let entries = moderation::log(&cx.admin, self.limit.into()).await?;
        let answer = |entries: &[LogEntry]| Answer::list(log_table(entries), entries, log_json);
        Ok(answer_list(cx.admin.services(), entries, answer).await)
    }
}

fn log_table(entries: &[LogEntry]) -> Table {
    table(entries)
        .text("WHEN (UTC)", |it| it.at.to_string())
        .text("ADMIN", |it| it.admin.clone())
        .text("KEY", |it| it.key.as_deref().map(short_key))
        .text("ACTION", |it| describe(&it.action))
        .or_else("No admin has done anything yet.")
}

/// Shortens a fingerprint. An admin chooses their own name, so only their key tells them apart.
fn short_key(fingerprint: &str) -> String {
    let hash = fingerprint.trim_start_matches("SHA256:");
    hash.chars().take(KEY_CHARS).collect()
}

/// Describes an action, as in `ban ada (until further notice). Reason: spam`.
fn describe(action: &AdminAction) -> String {
    let mut text = format!("{} {}", action.command, action.target);
    if !action.detail.is_empty() {
        text += &format!(" ({})", action.detail);
    }
    if let Some(reason) = action.reason.text() {
        text += &format!(". Reason: {reason}");
    }
    text
}

fn log_json(entry: &LogEntry) -> Value {
    let mut object = export::action_json(entry);
    object["admin"] = json!(entry.admin);
    object["key"] = json!(entry.key);
    object
}
