//! `admin status`.

use serde_json::{Value, json};

use super::{AdminContext, RunAsAdmin};
use crate::commands::command::{Answer, CommandError};
use crate::service::status;

/// Show how the server is doing
#[derive(clap::Args)]
pub(crate) struct StatusCommand;

impl RunAsAdmin for StatusCommand {
    async fn run(self, cx: &AdminContext) -> Result<Answer, CommandError> {
        let json = json!(status::status(cx.admin.services()));
        let line = |(name, value): (&String, &Value)| {
            let value = value.as_str().map_or(value.to_string(), str::to_owned);
            format!("{:<17}{value}", name.replace('_', " "))
        };
        let lines: Vec<_> = json.as_object().into_iter().flatten().map(line).collect();
        Ok(Answer::new(lines.join("\n"), json))
    }
}
