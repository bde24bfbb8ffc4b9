//! `admin announce` and `admin unpin`.

use super::{AdminContext, ReasonOption, RunAsAdmin};
use crate::commands::command::{Answer, CommandError};
use crate::model::announcement::MAX_WIDTH;
use crate::model::plain_text::plain_line;
use crate::model::time::{Millis, parse_span};
use crate::service::moderate::announcements::{self, Delivery};

/// Show a line on every screen for 15 seconds, or pin it there
#[derive(clap::Args)]
pub(crate) struct AnnounceCommand {
    /// The line; put `--` before it if a word starts with a dash
    #[arg(required = true)]
    text: Vec<String>,
    /// Keep it there, for those who come later too, until `admin unpin`
    #[arg(long)]
    pin: bool,
    /// Pin it for this long, like 30m, 12h or 7d
    #[arg(long = "for", value_name = "TIME", value_parser = parse_span)]
    span: Option<Millis>,
    #[command(flatten)]
    reason: ReasonOption,
}

impl RunAsAdmin for AnnounceCommand {
    async fn run(self, cx: &AdminContext) -> Result<Answer, CommandError> {
        let reason = self.reason.read()?;
        let text = plain_line(&self.text.join(" "), MAX_WIDTH)?;
        if !self.pin && self.span.is_none() {
            let delivery = announcements::announce(&cx.admin, &text, &reason).await?;
            return Ok(answer("Announced.".to_owned(), delivery));
        }
        let (line, delivery) = announcements::pin(&cx.admin, &text, self.span, &reason).await?;
        let text = match line.until {
            Some(until) => format!("Pinned until {until} UTC. `admin unpin` takes it down sooner."),
            None => "Pinned. `admin unpin` takes it down.".to_owned(),
        };
        Ok(answer(text, delivery))
    }
}

/// Take the pinned line down
#[derive(clap::Args)]
pub(crate) struct UnpinCommand {
    #[command(flatten)]
    reason: ReasonOption,
}

impl RunAsAdmin for UnpinCommand {
    async fn run(self, cx: &AdminContext) -> Result<Answer, CommandError> {
        let reason = self.reason.read()?;
        let (line, delivery) = announcements::unpin(&cx.admin, &reason).await?;
        Ok(answer(format!("Unpinned: {}", line.text), delivery))
    }
}

fn answer(mut text: String, delivery: Delivery) -> Answer {
    if delivery == Delivery::InMemory {
        text += "\nThe database is away, so other servers have this only if they share NATS.";
    }
    Answer::done(text)
}
