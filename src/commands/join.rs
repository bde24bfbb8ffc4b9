//! `join`.

use serde_json::json;

use super::command::{Answer, Command, CommandContext, CommandError};
use crate::model::credential::SecretCode;
use crate::service::{account, members};

/// Become a member, by an invitation
#[derive(clap::Args)]
pub(crate) struct JoinCommand {
    #[arg(required = true)]
    code: Vec<String>,
}

impl Command for JoinCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let code = SecretCode::typed(&self.code.concat());
        members::join(cx.session, &code).await?;
        let name = account::profile(cx.session).name;
        let settings = cx.session.services().settings();
        let advice = if cx.connect.has_pass() {
            "You came with no key, so keep this command. It is your only way in"
        } else {
            "To play, run"
        };
        let text = format!(
            "You are a member of {}, as {name}.\n{advice}:\n\n    {}\n",
            settings.site().name_or_default(),
            cx.connect.own()
        );
        Ok(Answer::new(text, json!({ "name": name })))
    }
}
