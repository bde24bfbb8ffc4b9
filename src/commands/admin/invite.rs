//! `admin invite`, `admin uninvite` and `admin invites`.

use serde_json::{Value, json};

use super::{AdminContext, ReasonOption, RunAsAdmin};
use crate::commands::command::table;
use crate::commands::command::{Answer, CommandError, answer_list};
use crate::commands::usage::number_in;
use crate::model::membership::Invitation;
use crate::model::time::{Millis, parse_span};
use crate::service::moderate::invitations;
use crate::text::format::count;

/// Make a code by which others become members
#[derive(clap::Args)]
pub(crate) struct InviteCommand {
    /// How many keys may join by it
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = number_in::<1, 10_000>)]
    uses: u16,
    /// How long it is good, like 30m, 12h or 7d
    #[arg(long = "for", value_name = "TIME", default_value = "7d", value_parser = parse_span)]
    span: Millis,
    #[command(flatten)]
    reason: ReasonOption,
}

impl RunAsAdmin for InviteCommand {
    async fn run(self, cx: &AdminContext) -> Result<Answer, CommandError> {
        let reason = self.reason.read()?;
        let (invitation, code) =
            invitations::make(&cx.admin, self.uses.into(), self.span, &reason).await?;
        let mut text = format!(
            "Invitation {} is good for {}, until {} UTC.\n\
             Pass this on now, since it is not shown again:\n\n    {} join {code}\n",
            invitation.id,
            count(self.uses.into(), "use"),
            invitation.expires_at,
            cx.public_command,
        );
        if !cx.admin.services().settings().is_members_only() {
            text += "\nThe site is open to all, until you set `access = \"members\"`.";
        }
        let mut json = object(&invitation);
        json["code"] = code.to_string().into();
        Ok(Answer::new(text, json))
    }
}

/// Withdraw an invitation; those who have joined by it stay
#[derive(clap::Args)]
pub(crate) struct UninviteCommand {
    /// Its code, or its id in `admin invites`
    code: String,
    #[command(flatten)]
    reason: ReasonOption,
}

impl RunAsAdmin for UninviteCommand {
    async fn run(self, cx: &AdminContext) -> Result<Answer, CommandError> {
        let reason = self.reason.read()?;
        let id = invitations::withdraw(&cx.admin, &self.code, &reason).await?;
        Ok(Answer::done(format!(
            "Withdrew invitation {id}. Those who have joined by it stay."
        )))
    }
}

/// List the invitations that can still be used
#[derive(clap::Args)]
pub(crate) struct InvitesCommand;

impl RunAsAdmin for InvitesCommand {
    async fn run(self, cx: &AdminContext) -> Result<Answer, CommandError> {
        let all = invitations::list(&cx.admin).await?;
        Ok(answer_list(cx.admin.services(), all, answer).await)
    }
}

fn answer(all: &[Invitation]) -> Answer {
    let table = table(all)
        .text("ID", |it| it.id.to_string())
        .number("USED", |it| format!("{} of {}", it.used, it.uses))
        .text("UNTIL (UTC)", |it| it.expires_at.to_string())
        .text("REASON", |it| it.reason.as_str().to_owned())
        .or_else("No invitation is open. `admin invite` makes one.");
    Answer::list(table, all, object)
}

fn object(invitation: &Invitation) -> Value {
    json!({
        "id": invitation.id.to_string(),
        "uses": invitation.uses,
        "used": invitation.used,
        "expires": invitation.expires_at.rfc_3339(),
        "reason": invitation.reason,
    })
}
