//! The admin commands about the whole site, and about the one server that the admin has reached.

use serde_json::{Value, json};

use super::{AdminContext, RunAsAdmin};
use crate::commands::command::{Answer, CommandError, table};
use crate::model::plain_text::plain_line;
use crate::model::races::Room;
use crate::model::site::MAX_WIDTH;
use crate::model::time::{Millis, parse_span};
use crate::service::moderation;
use crate::service::moderation::site::{self, Delivery};
use crate::service::site::status;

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
}

impl RunAsAdmin for AnnounceCommand {
    async fn run(self, cx: AdminContext) -> Result<Answer, CommandError> {
        let text = plain_line(&self.text.join(" "), MAX_WIDTH)?;
        if !self.pin && self.span.is_none() {
            let delivery = site::announce(&cx.admin, &text).await?;
            return Ok(announced("Announced.".to_owned(), delivery));
        }
        let (line, delivery) = site::pin(&cx.admin, &text, self.span).await?;
        let text = match line.until {
            Some(until) => format!("Pinned until {until} UTC. `admin unpin` takes it down sooner."),
            None => "Pinned. `admin unpin` takes it down.".to_owned(),
        };
        Ok(announced(text, delivery))
    }
}

/// Take the pinned line down
#[derive(clap::Args)]
pub(crate) struct UnpinCommand;

impl RunAsAdmin for UnpinCommand {
    async fn run(self, cx: AdminContext) -> Result<Answer, CommandError> {
        let (line, delivery) = site::unpin(&cx.admin).await?;
        Ok(announced(format!("Unpinned: {}", line.text), delivery))
    }
}

fn announced(mut text: String, delivery: Delivery) -> Answer {
    if delivery == Delivery::InMemory {
        text += "\nThe database is away, so other servers have this only if they share NATS.";
    }
    Answer::done(text)
}

/// Close a room, and take its races out of every list
#[derive(clap::Args)]
pub(crate) struct HideCommand {
    room: Room,
}

impl RunAsAdmin for HideCommand {
    async fn run(self, cx: AdminContext) -> Result<Answer, CommandError> {
        let room = self.room;
        site::hide_room(&cx.admin, &room).await?;
        Ok(Answer::done(format!(
            "Hid the room {room}. `admin unhide {room}` brings it back."
        )))
    }
}

/// Bring a hidden room back
#[derive(clap::Args)]
pub(crate) struct UnhideCommand {
    room: Room,
}

impl RunAsAdmin for UnhideCommand {
    async fn run(self, cx: AdminContext) -> Result<Answer, CommandError> {
        site::unhide_room(&cx.admin, &self.room).await?;
        Ok(Answer::done(format!("The room {} is back.", self.room)))
    }
}

/// List the hidden rooms
#[derive(clap::Args)]
pub(crate) struct HiddenCommand;

impl RunAsAdmin for HiddenCommand {
    async fn run(self, cx: AdminContext) -> Result<Answer, CommandError> {
        let all = site::hidden_rooms(&cx.admin);
        let table = table(&all).text("ROOM", Room::to_string);
        let object = |room: &Room| json!({ "room": room.to_string() });
        Ok(Answer::list(
            table.or_else("No room is hidden."),
            &all,
            object,
        ))
    }
}

/// Show how the server is doing
#[derive(clap::Args)]
pub(crate) struct StatusCommand;

impl RunAsAdmin for StatusCommand {
    async fn run(self, cx: AdminContext) -> Result<Answer, CommandError> {
        let json = json!(status::status(cx.admin.services()));
        let line = |(name, value): (&String, &Value)| {
            let value = match value {
                Value::String(text) => text.clone(),
                Value::Null => "none".to_owned(),
                other => other.to_string(),
            };
            format!("{:<17}{value}", name.replace('_', " "))
        };
        let lines: Vec<_> = json.as_object().into_iter().flatten().map(line).collect();
        Ok(Answer::new(lines.join("\n"), json))
    }
}

/// Stop this server once its races have ended
#[derive(clap::Args)]
pub(crate) struct DrainCommand;

impl RunAsAdmin for DrainCommand {
    async fn run(self, cx: AdminContext) -> Result<Answer, CommandError> {
        let server = moderation::drain_server(&cx.admin).await?.0;
        let text = format!(
            "Draining server {server}. It stops once its races have ended and all is saved."
        );
        Ok(Answer::new(text, json!({ "server": server })))
    }
}

/// Read this server's settings and members file again, as SIGHUP does
#[derive(clap::Args)]
pub(crate) struct ReloadCommand;

impl RunAsAdmin for ReloadCommand {
    async fn run(self, cx: AdminContext) -> Result<Answer, CommandError> {
        let needing_restart = moderation::reload_server(&cx.admin).await?;
        let services = cx.admin.services();
        let mut text = if services.settings().is_members_only() {
            "Reloaded the settings. The site is for members.".to_owned()
        } else {
            "Reloaded the settings. The site is open to all.".to_owned()
        };
        if !needing_restart.is_empty() {
            let names = needing_restart.join(", ");
            text += &format!("\nThese changes need a restart: {names}.");
        }
        let status = status::status(services);
        if status.servers > 1 {
            let server = status.server;
            text += &format!("\nThat was only server {server}. Reload each of the others too.");
        }
        Ok(Answer::new(text, json!({ "reloaded": true })))
    }
}
