//! `admin unban`.

use crate::commands::command::{Answer, Command, CommandContext, CommandError};
use crate::service::moderate::{Admin, bans};

/// Lift a ban
#[derive(clap::Args)]
pub(crate) struct UnbanCommand {
    target: String,
}

impl Command for UnbanCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let target = bans::unban(Admin::check(cx.session)?, &self.target).await?;
        Ok(Answer::done(format!("Unbanned {target}.")))
    }
}
