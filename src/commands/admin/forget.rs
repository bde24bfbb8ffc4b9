//! `admin forget`.

use serde_json::json;

use super::{AdminContext, ReasonOption, RunAsAdmin};
use crate::commands::command::{Answer, CommandError};
use crate::service::moderate::players::{self, NamedPlayer};
use crate::text::format::count;

/// Erase a player and all their games; a ban stays on their keys
#[derive(clap::Args)]
pub(crate) struct ForgetPlayerCommand {
    /// A name, or `id:` and an id from the server's log
    name: String,
    /// Confirm it; there is no undoing
    #[arg(long)]
    yes: bool,
    #[command(flatten)]
    reason: ReasonOption,
}

impl RunAsAdmin for ForgetPlayerCommand {
    async fn run(self, cx: &AdminContext) -> Result<Answer, CommandError> {
        let reason = self.reason.read()?;
        let NamedPlayer { id, name } = players::find(&cx.admin, &self.name).await?;
        let games = count(players::count_games(&cx.admin, id).await? as u64, "game");
        if !self.yes {
            return Err(CommandError::refused(format!(
                "This erases {name} and their {games}, for good. To go ahead, add --yes."
            )));
        }
        players::forget(&cx.admin, id, &reason).await?;
        let text = format!("Erased {name} and their {games}.");
        Ok(Answer::done_with(text, json!({ "forgotten": name })))
    }
}
