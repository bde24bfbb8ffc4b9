//! `admin kick`.

use super::{AdminContext, ReasonOption, RunAsAdmin};
use crate::commands::command::{Answer, CommandError};
use crate::service::moderate::players;

/// End a player's sessions
#[derive(clap::Args)]
pub(crate) struct KickCommand {
    name: String,
    #[command(flatten)]
    reason: ReasonOption,
}

impl RunAsAdmin for KickCommand {
    async fn run(self, cx: &AdminContext) -> Result<Answer, CommandError> {
        let reason = self.reason.read()?;
        let name = players::kick(&cx.admin, &self.name, &reason).await?;
        Ok(Answer::done(format!("Kicked {name}.")))
    }
}
