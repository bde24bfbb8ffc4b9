//! `admin drain`.

use serde_json::json;

use crate::commands::command::{Answer, Command, CommandContext, CommandError};
use crate::service::moderate::{self, Admin};

/// Stop this server once its races have ended
#[derive(clap::Args)]
pub(crate) struct DrainCommand;

impl Command for DrainCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let server = moderate::drain_server(Admin::check(cx.session)?).0;
        let text = format!(
            "Draining server {server}. It stops once its races have ended, within 4 minutes."
        );
        Ok(Answer::new(text, json!({ "server": server })))
    }
}
