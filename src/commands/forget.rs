//! `forget`.

use serde_json::json;

use super::command::{Answer, Command, CommandContext, CommandError};
use crate::service::{account, erasure};

/// Delete your player and all your games
#[derive(clap::Args)]
pub(crate) struct ForgetCommand {
    /// Confirm it; there is no undoing
    #[arg(long)]
    yes: bool,
}

impl Command for ForgetCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let name = account::profile(cx.session).name;
        if !self.yes {
            let membership = if cx.session.services().settings().is_members_only() {
                "\nIf you joined by an invitation, you will need another to come back."
            } else {
                ""
            };
            return Err(CommandError::refused(format!(
                "This deletes {name} and all of their games, for good. To go ahead, add --yes.\
                 {membership}"
            )));
        }
        if !erasure::forget(cx.session).await? {
            let text = "No player is stored for this key, so nothing was deleted. \
                If you played with another key, or as a guest, connect that way and run this again.";
            return Ok(Answer::new(text, json!({ "forgotten": null })));
        }
        let text = format!("{name} and all of their games are deleted.");
        Ok(Answer::new(text, json!({ "forgotten": name })))
    }
}
