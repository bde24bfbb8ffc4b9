//! `admin status`.

use std::net::IpAddr;

use serde_json::{Value, json};

use crate::commands::command::{Answer, Command, CommandContext, CommandError};
use crate::model::credential::Credential;
use crate::service::{Services, moderate, status};

/// Show how the server is doing
#[derive(clap::Args)]
pub(crate) struct StatusCommand;

impl Command for StatusCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        answer(
            cx.session.services(),
            cx.session.credential(),
            cx.session.address(),
        )
    }
}

/// It needs no login, and so no database.
pub(crate) fn answer(
    services: &Services,
    credential: &Credential,
    address: IpAddr,
) -> Result<Answer, CommandError> {
    moderate::check_key(services, credential, address)?;
    let json = json!(status::status(services));
    let line = |(name, value): (&String, &Value)| {
        format!(
            "{:<17}{}",
            name.replace('_', " "),
            value.to_string().trim_matches('"')
        )
    };
    let lines: Vec<_> = json.as_object().into_iter().flatten().map(line).collect();
    Ok(Answer::new(lines.join("\n"), json))
}
