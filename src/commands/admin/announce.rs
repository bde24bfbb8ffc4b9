//! `admin announce`.

use crate::commands::command::{Answer, Command, CommandContext, CommandError};
use crate::model::plain_text::{plain_text, width};
use crate::service::moderate::{self, Admin};
use crate::text::Text;

const MAX_WIDTH: usize = 140;

/// Show a line on every screen
#[derive(clap::Args)]
pub(crate) struct AnnounceCommand {
    /// The line; put `--` before it if a word starts with a dash
    #[arg(required = true)]
    text: Vec<String>,
}

impl Command for AnnounceCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let admin = Admin::check(cx.session)?;
        let text = plain_text(&self.text.join(" "))
            .map_err(|error| CommandError::Message(Text::from(error).to_string()))?;
        if width(&text) > MAX_WIDTH {
            return Err(CommandError::Message(format!(
                "An announcement is at most {MAX_WIDTH} characters. Shorten it."
            )));
        }
        moderate::announce(admin, &text).await?;
        Ok(Answer::done("Announced.".into()))
    }
}
