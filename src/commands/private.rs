//! `private`.

use serde_json::json;

use super::command::{Answer, Command, CommandContext, CommandError};
use crate::service::account;

/// Show or set whether your games in progress are hidden from others
#[derive(clap::Args)]
pub(crate) struct PrivateCommand {
    #[arg(ignore_case = true, value_name = "on|off")]
    setting: Option<Switch>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Switch {
    On,
    Off,
}

impl Command for PrivateCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        if let Some(setting) = self.setting {
            account::set_private(cx.session, setting == Switch::On).await?;
        }
        let private = account::profile(cx.session).private;
        let text = if private {
            "Your play is private: nobody can watch it."
        } else {
            "Your play is public: others can watch it."
        };
        Ok(Answer::new(text, json!({ "private": private })))
    }
}
