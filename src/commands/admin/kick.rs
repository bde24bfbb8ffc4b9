//! `admin kick`.

use crate::commands::command::{Answer, Command, CommandContext, CommandError};
use crate::service::moderate::{self, Admin};

/// End a player's sessions
#[derive(clap::Args)]
pub(crate) struct KickCommand {
    name: String,
}

impl Command for KickCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let name = moderate::kick(Admin::check(cx.session)?, &self.name).await?;
        Ok(Answer::done(format!("Kicked {name}.")))
    }
}
