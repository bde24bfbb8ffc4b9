//! `join`.

use serde_json::json;

use super::command::{Answer, Command, CommandContext, CommandError};
use crate::model::credential::SecretCode;
use crate::service::{account, members};

/// Become a member, by an invitation
#[derive(clap::Args)]
pub(crate) struct JoinCommand {
    code: String,
}

impl Command for JoinCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        members::join(cx.session, &SecretCode::typed(&self.code)).await?;
        let name = account::profile(cx.session).name;
        let settings = cx.session.services().settings();
        let text = format!(
            "You are a member of {}, as {name}. To play, run:\n\n    {}\n",
            settings.site().name_or_default(),
            cx.connect.own()
        );
        Ok(Answer::new(text, json!({ "name": name })))
    }
}
