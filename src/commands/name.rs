//! `name`.

use serde_json::json;

use super::command::{Answer, Command, CommandContext, CommandError};
use crate::service::account;

/// Change your name
#[derive(clap::Args)]
pub(crate) struct NameCommand {
    /// The new name
    #[arg(required = true)]
    new: Vec<String>,
}

impl Command for NameCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let name = account::rename(cx.session, &self.new.join(" ")).await?;
        Ok(Answer::new(
            format!("You are now {name}."),
            json!({ "name": name }),
        ))
    }
}
