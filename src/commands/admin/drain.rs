//! `admin drain`.

use serde_json::json;

use super::{AdminContext, ReasonOption, RunAsAdmin};
use crate::commands::command::{Answer, CommandError};
use crate::service::moderate;

/// Stop this server once its races have ended
#[derive(clap::Args)]
pub(crate) struct DrainCommand {
    #[command(flatten)]
    reason: ReasonOption,
}

impl RunAsAdmin for DrainCommand {
    async fn run(self, cx: &AdminContext) -> Result<Answer, CommandError> {
        let reason = self.reason.read()?;
        let server = moderate::drain_server(&cx.admin, &reason).await.0;
        let text = format!(
            "Draining server {server}. It stops once its races have ended, within 4 minutes."
        );
        Ok(Answer::new(text, json!({ "server": server })))
    }
}
