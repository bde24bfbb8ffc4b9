//! The admin commands about members and invitations.

use serde_json::{Value, json};

use super::{AdminContext, RunAsAdmin};
use crate::commands::command::{Answer, CommandError, answer_list, table};
use crate::commands::usage::number_in;
use crate::model::accounts::Name;
use crate::model::moderation::{Invitation, MemberKind, Membership};
use crate::model::time::{Millis, parse_span};
use crate::service::moderation::members::{self, Admitted, MemberLine, Revoked};
use crate::text::format::count;

/// List the keys that are members, and those that are revoked
#[derive(clap::Args)]
pub(crate) struct MembersCommand;

impl RunAsAdmin for MembersCommand {
    async fn run(self, cx: AdminContext) -> Result<Answer, CommandError> {
        let lines = members::list(&cx.admin).await?;
        Ok(answer_list(cx.admin.services(), lines, members_answer).await)
    }
}

/// Make a player or a key a member, with no invitation
#[derive(clap::Args)]
pub(crate) struct AdmitCommand {
    /// A name, for all that player's keys, or a key's fingerprint or comment
    #[arg(required = true)]
    who: Vec<String>,
}

impl RunAsAdmin for AdmitCommand {
    async fn run(self, cx: AdminContext) -> Result<Answer, CommandError> {
        let typed = self.who.join(" ");
        let Admitted { who, is_known } = members::admit(&cx.admin, &typed).await?;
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
}

impl RunAsAdmin for RevokeCommand {
    async fn run(self, cx: AdminContext) -> Result<Answer, CommandError> {
        let typed = self.who.join(" ");
        let Revoked {
            who,
            open_invitations,
        } = members::revoke(&cx.admin, &typed).await?;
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

fn members_answer(lines: &[MemberLine]) -> Answer {
    let table = table(lines)
        .player(|it| it.name.as_ref().map_or("-".to_owned(), Name::to_string))
        .text("STATUS", status)
        .text("FINGERPRINT", |it| it.credential.label().to_owned())
        .text("NOTE", note)
        .or_else("Nobody is a member. `admin invite` makes a code.");
    Answer::list(table, lines, member_json)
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

fn member_json(line: &MemberLine) -> Value {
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

/// Make a code by which others become members
#[derive(clap::Args)]
pub(crate) struct InviteCommand {
    /// How many keys may join by it
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = number_in::<1, 10_000>)]
    uses: u16,
    /// How long it is good, like 30m, 12h or 7d
    #[arg(long = "for", value_name = "TIME", default_value = "7d", value_parser = parse_span)]
    span: Millis,
}

impl RunAsAdmin for InviteCommand {
    async fn run(self, cx: AdminContext) -> Result<Answer, CommandError> {
        let (invitation, code) = members::invite(&cx.admin, self.uses.into(), self.span).await?;
        let mut text = format!(
            "Invitation {} is good for {}, until {} UTC.\n\
             Pass this on now, since it is not shown again:\n\n    {} join {code}\n",
            invitation.id,
            count(self.uses.into(), "use"),
            invitation.expires_at,
            cx.address.command(None, None),
        );
        if !cx.admin.services().settings().is_members_only() {
            text += "\nThe site is open to all, until you set `access = \"members\"`.";
        }
        let mut json = invitation_json(&invitation);
        json["code"] = code.to_string().into();
        Ok(Answer::new(text, json))
    }
}

/// Withdraw an invitation; those who have joined by it stay
#[derive(clap::Args)]
pub(crate) struct UninviteCommand {
    /// Its code, or its id in `admin invites`
    code: String,
}

impl RunAsAdmin for UninviteCommand {
    async fn run(self, cx: AdminContext) -> Result<Answer, CommandError> {
        let id = members::uninvite(&cx.admin, &self.code).await?;
        Ok(Answer::done(format!(
            "Withdrew invitation {id}. Those who have joined by it stay."
        )))
    }
}

/// List the invitations that can still be used
#[derive(clap::Args)]
pub(crate) struct InvitesCommand;

impl RunAsAdmin for InvitesCommand {
    async fn run(self, cx: AdminContext) -> Result<Answer, CommandError> {
        let all = members::invitations(&cx.admin).await?;
        Ok(answer_list(cx.admin.services(), all, invites_answer).await)
    }
}

fn invites_answer(all: &[Invitation]) -> Answer {
    let table = table(all)
        .text("ID", |it| it.id.to_string())
        .number("USED", |it| format!("{} of {}", it.used, it.uses))
        .text("UNTIL (UTC)", |it| it.expires_at.to_string())
        .text("REASON", |it| it.reason.as_str().to_owned())
        .or_else("No invitation is open. `admin invite` makes one.");
    Answer::list(table, all, invitation_json)
}

fn invitation_json(invitation: &Invitation) -> Value {
    json!({
        "id": invitation.id.to_string(),
        "uses": invitation.uses,
        "used": invitation.used,
        "expires": invitation.expires_at.rfc_3339(),
        "reason": invitation.reason,
    })
}
