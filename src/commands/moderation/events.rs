//! `admin event add` and `admin event cancel`.

use serde_json::json;

use super::{AdminContext, RunAsAdmin, WithReason};
use crate::commands::command::{Answer, CommandError, subcommands};
use crate::commands::races::{FormatOptions, event_json};
use crate::commands::usage::number_in;
use crate::model::races::schedule::MAX_ROUNDS;
use crate::model::races::{EventPlan, RaceFormat, Repeat, Room};
use crate::service::moderation::events;
use crate::text::events::in_words;

/// Have a room race at a set time, or cancel that
#[derive(clap::Args)]
pub(crate) struct EventCommand {
    #[command(subcommand)]
    action: EventAction,
}

subcommands! {
    EventAction: RunAsAdmin(AdminContext) {
        Add(WithReason<AddEventCommand>),
        Cancel(WithReason<CancelEventCommand>),
    }
}

impl RunAsAdmin for EventCommand {
    async fn run(self, cx: AdminContext) -> Result<Answer, CommandError> {
        self.action.run(cx).await
    }
}

/// Have a room race at a set time: once, daily or weekly
#[derive(clap::Args)]
pub(crate) struct AddEventCommand {
    room: Room,
    /// The start, in the site's time zone, like 2027-01-08 19:00 or friday 19:00
    #[arg(long, value_name = "WHEN", required = true, num_args = 1..)]
    at: Vec<String>,
    /// Hold it again every day or week
    #[arg(long, value_name = "day|week")]
    every: Option<Repeat>,
    /// How many races the evening has
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = number_in::<1, MAX_ROUNDS>)]
    rounds: u16,
    #[command(flatten)]
    format: FormatOptions,
}

impl RunAsAdmin for AddEventCommand {
    async fn run(self, cx: AdminContext) -> Result<Answer, CommandError> {
        let services = cx.admin.services();
        let settings = services.settings();
        let first_at = settings
            .zone()
            .parse_future(&self.at.join(" "), services.now());
        let plan = EventPlan {
            room: self.room.clone(),
            first_at: first_at.map_err(CommandError::Usage)?,
            every: self.every,
            rounds: self.rounds.into(),
            format: self.format.format()?.unwrap_or(RaceFormat::STANDARD),
        };
        let event = events::add(&cx.admin, plan).await?;
        let text = format!(
            "The room {room} races on {}.\nIts lobby opens ten minutes before. Runners join with:\n  {}",
            in_words(&event, settings.zone()),
            cx.address.command(None, Some(&self.room.command())),
            room = self.room,
        );
        Ok(Answer::new(text, event_json(&event)))
    }
}

/// Cancel a room's event, and all its repeats; its league stays
#[derive(clap::Args)]
pub(crate) struct CancelEventCommand {
    room: Room,
}

impl RunAsAdmin for CancelEventCommand {
    async fn run(self, cx: AdminContext) -> Result<Answer, CommandError> {
        events::cancel(&cx.admin, &self.room).await?;
        let text = format!("Cancelled the event in {}. Its league stays.", self.room);
        Ok(Answer::new(
            text,
            json!({ "cancelled": self.room.to_string() }),
        ))
    }
}
