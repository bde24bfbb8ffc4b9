//! `admin hide`, `admin unhide` and `admin hidden`.

use serde_json::json;

use super::{AdminContext, ReasonOption, RunAsAdmin};
use crate::commands::command::{Answer, CommandError, table};
use crate::model::room::Room;
use crate::service::moderate::rooms;

/// Close a room, and take its races out of every list
#[derive(clap::Args)]
pub(crate) struct HideCommand {
    room: Room,
    #[command(flatten)]
    reason: ReasonOption,
}

impl RunAsAdmin for HideCommand {
    async fn run(self, cx: &AdminContext) -> Result<Answer, CommandError> {
        let reason = self.reason.read()?;
        let room = self.room;
        rooms::hide(&cx.admin, &room, &reason).await?;
        Ok(Answer::done(format!(
            "Hid the room {room}. `admin unhide {room}` brings it back."
        )))
    }
}

/// Bring a hidden room back
#[derive(clap::Args)]
pub(crate) struct UnhideCommand {
    room: Room,
    #[command(flatten)]
    reason: ReasonOption,
}

impl RunAsAdmin for UnhideCommand {
    async fn run(self, cx: &AdminContext) -> Result<Answer, CommandError> {
        let reason = self.reason.read()?;
        rooms::unhide(&cx.admin, &self.room, &reason).await?;
        Ok(Answer::done(format!("The room {} is back.", self.room)))
    }
}

/// List the hidden rooms
#[derive(clap::Args)]
pub(crate) struct HiddenCommand;

impl RunAsAdmin for HiddenCommand {
    async fn run(self, cx: &AdminContext) -> Result<Answer, CommandError> {
        let all = rooms::hidden(&cx.admin);
        let table = table(&all).text("ROOM", Room::to_string);
        let object = |room: &Room| json!({ "room": room.to_string() });
        Ok(Answer::list(
            table.or_else("No room is hidden."),
            &all,
            object,
        ))
    }
}
