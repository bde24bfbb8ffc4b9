//! `unlink`.

use serde_json::json;

use super::command::{Answer, Command, CommandContext, CommandError};
use crate::service::link;

/// Remove one of your keys
#[derive(clap::Args)]
pub(crate) struct UnlinkCommand {
    fingerprint: String,
}

impl Command for UnlinkCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        link::unlink(cx.session, &self.fingerprint).await?;
        let json = json!({ "unlinked": self.fingerprint });
        Ok(Answer::new("Unlinked. It no longer plays as you.", json))
    }
}
