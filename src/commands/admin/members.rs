//! `admin members`, `admin admit` and `admin revoke`.

use serde_json::{Value, json};

use super::{AdminContext, ReasonOption, RunAsAdmin};
use crate::commands::command::table;
use crate::commands::command::{Answer, CommandError, answer_list};
use crate::model::membership::{MemberKind, Membership};
use crate::model::name::Name;
use crate::service::moderate::members::{self, Admitted, MemberLine, Revoked};

/// List the keys that are members, and those that are revoked
#[derive(clap::Args)]
pub(crate) struct MembersCommand;

impl RunAsAdmin for MembersCommand {
    async fn run(self, cx: &AdminContext) -> Result<Answer, CommandError> {
        let lines = members::list(&cx.admin).await?;
        Ok(answer_list(cx.admin.services(), lines, answer).await)
    }
}

/// Make a player or a key a member, with no invitation
#[derive(clap::Args)]
pub(crate) struct AdmitCommand {
    /// A name, for all that player's keys, or a key's fingerprint or comment
    #[arg(required = true)]
    who: Vec<String>,
    #[command(flatten)]
    reason: ReasonOption,
}

impl RunAsAdmin for AdmitCommand {
    async fn run(self, cx: &AdminContext) -> Result<Answer, CommandError> {
        let reason = self.reason.read()?;
        let typed = self.who.join(" ");
        let Admitted { who, is_known } = members::admit(&cx.admin, &typed, &reason).await?;
        let mut text = format!("Admitted {who}.");
        if !is_known {
            text += " That key is new here, so check it against `ssh-keygen -lf KEY.pub`.";
        }
        Ok(Answer::done(text))
    }
}

/// End a membership, and its sessions; no game is lost
#[derive(clap::Args)]
pub(crate) struct RevokeCommand {
    /// A name, for all that player's keys, or a key's fingerprint or comment
    #[arg(required = true)]
    who: Vec<String>,
    #[command(flatten)]
    reason: ReasonOption,
}

impl RunAsAdmin for RevokeCommand {
    async fn run(self, cx: &AdminContext) -> Result<Answer, CommandError> {
        let reason = self.reason.read()?;
        let typed = self.who.join(" ");
        let Revoked {
            who,
            open_invitations,
        } = members::revoke(&cx.admin, &typed, &reason).await?;
        let effect = if cx.admin.services().settings().is_members_only() {
            "Their games are kept, and `admin admit` undoes this."
        } else {
            "The site is open to all, so they can still play; `admin ban` keeps them out."
        };
        let mut text = format!("Revoked {who}. {effect}");
        for id in open_invitations {
            text += &format!(
                "\nTheir invitation would still let them in with a new key. \
                 `admin uninvite {id}` withdraws it."
            );
        }
        Ok(Answer::done(text))
    }
}

fn answer(lines: &[MemberLine]) -> Answer {
    let table = table(lines)
        .player(|it| it.name.as_ref().map_or("-".to_owned(), Name::to_string))
        .text("STATUS", status)
        .text("FINGERPRINT", |it| it.credential.label().to_owned())
        .text("NOTE", note)
        .or_else("Nobody is a member. `admin invite` makes a code.");
    Answer::list(table, lines, object)
}

fn status(line: &MemberLine) -> &'static str {
    match line.kind {
        Some(MemberKind::Admin) => "admin",
        Some(MemberKind::Admitted) => "admitted",
        Some(MemberKind::InFile) => "in file",
        None => "revoked",
    }
}

fn note(line: &MemberLine) -> String {
    let Some(stored) = &line.stored else {
        return line.comment.clone();
    };
    let day = stored.since.day();
    match (&stored.membership, stored.invitation) {
        (Membership::Admitted, Some(id)) => format!("{day}, by invitation {id}"),
        (Membership::Revoked(reason), _) if reason.text().is_some() => {
            format!("{day}: {}", reason.as_str())
        }
        _ => day.to_string(),
    }
}

fn object(line: &MemberLine) -> Value {
    let stored = line.stored.as_ref();
    json!({
        "name": line.name,
        "fingerprint": line.credential.label(),
        "status": status(line).replace(' ', "_"),
        "since": stored.map(|stored| stored.since.rfc_3339()),
        "invitation": stored.and_then(|stored| stored.invitation).map(|id| id.to_string()),
        "comment": line.comment,
    })
}
