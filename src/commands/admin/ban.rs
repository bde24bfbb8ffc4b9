//! `admin ban`.

use crate::commands::command::{Answer, Command, CommandContext, CommandError};
use crate::model::time::{Millis, parse_span};
use crate::service::moderate::{Admin, bans};

/// Keep out a player, an address or a range
#[derive(clap::Args)]
pub(crate) struct BanCommand {
    /// A name, an address, or a range like 203.0.113.0/24
    target: String,
    /// How long, like 30m, 12h or 7d; for good if left out
    #[arg(long = "for", value_name = "TIME", value_parser = parse_span)]
    span: Option<Millis>,
}

impl Command for BanCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let ban = bans::ban(Admin::check(cx.session)?, &self.target, self.span).await?;
        Ok(Answer::done(format!(
            "Banned {} {}.",
            ban.target, ban.expiry
        )))
    }
}
