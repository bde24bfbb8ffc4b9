//! `admin ban`, `admin unban` and `admin bans`.

use super::{AdminContext, RunAsAdmin};
use crate::commands::command::{Answer, CommandError, answer_list, table};
use crate::commands::export;
use crate::model::time::{Millis, parse_span};
use crate::service::moderation::bans::{self, NamedBan};

/// Keep out a player, a key, an address or a range
#[derive(clap::Args)]
pub(crate) struct BanCommand {
    /// A name, a fingerprint, an address, or a range like 203.0.113.0/24
    target: String,
    /// How long, like 30m, 12h or 7d; for good if left out
    #[arg(long = "for", value_name = "TIME", value_parser = parse_span)]
    span: Option<Millis>,
}

impl RunAsAdmin for BanCommand {
    async fn run(self, cx: AdminContext) -> Result<Answer, CommandError> {
        let (NamedBan { target, ban }, replaced) =
            bans::ban(&cx.admin, &self.target, self.span).await?;
        let mut text = format!("Banned {target} {}.", ban.expiry);
        if let Some(replaced) = replaced {
            text += &format!(" This replaces a ban {}.", replaced.expiry);
        }
        Ok(Answer::done(text))
    }
}

/// Lift a ban
#[derive(clap::Args)]
pub(crate) struct UnbanCommand {
    /// As `admin bans` lists it
    target: String,
}

impl RunAsAdmin for UnbanCommand {
    async fn run(self, cx: AdminContext) -> Result<Answer, CommandError> {
        let target = bans::unban(&cx.admin, &self.target).await?;
        Ok(Answer::done(format!("Unbanned {target}.")))
    }
}

/// List the bans
#[derive(clap::Args)]
pub(crate) struct BansCommand;

impl RunAsAdmin for BansCommand {
    async fn run(self, cx: AdminContext) -> Result<Answer, CommandError> {
        let all = bans::list(&cx.admin).await;
        Ok(answer_list(cx.admin.services(), all, answer).await)
    }
}

fn answer(all: &[NamedBan]) -> Answer {
    let table = table(all)
        .text("BANNED", |it| it.target.clone())
        .text("HOW LONG", |it| it.ban.expiry.to_string())
        .text("REASON", |it| it.ban.reason.as_str().to_owned())
        .or_else("Nobody is banned.");
    Answer::list(table, all, |it| export::ban_json(&it.target, &it.ban))
}
