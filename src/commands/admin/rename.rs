//! `admin rename`.

use super::{AdminContext, ReasonOption, RunAsAdmin};
use crate::commands::command::{Answer, CommandError};
use crate::model::name::Name;
use crate::model::player::NameLock;
use crate::service::RequestError;
use crate::service::moderate::players;

/// Rename a player, who cannot change it back; renaming them back undoes it
#[derive(clap::Args)]
pub(crate) struct RenameCommand {
    name: String,
    new: String,
    /// Let the player choose their name again
    #[arg(long)]
    unlock: bool,
    #[command(flatten)]
    reason: ReasonOption,
}

impl RunAsAdmin for RenameCommand {
    async fn run(self, cx: &AdminContext) -> Result<Answer, CommandError> {
        let reason = self.reason.read()?;
        let player = players::find(&cx.admin, &self.name).await?;
        let new: Name = self.new.parse().map_err(RequestError::refused)?;
        let lock = if self.unlock {
            NameLock::Unlocked
        } else {
            NameLock::Locked
        };
        let may = match players::rename(&cx.admin, &player, &new, lock, &reason).await? {
            NameLock::Unlocked => "may",
            NameLock::Locked => "cannot",
        };
        Ok(Answer::done(format!(
            "Renamed {} to {new}. They {may} change it.",
            player.name
        )))
    }
}
