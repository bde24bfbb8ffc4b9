//! `admin rename`.

use crate::commands::command::{Answer, Command, CommandContext, CommandError};
use crate::model::player::NameLock;
use crate::service::moderate::{self, Admin};

/// Rename a player, who cannot change it back
#[derive(clap::Args)]
pub(crate) struct RenameCommand {
    name: String,
    new: String,
    /// Let the player choose their name again
    #[arg(long)]
    unlock: bool,
}

impl Command for RenameCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let admin = Admin::check(cx.session)?;
        let lock = if self.unlock {
            NameLock::Unlocked
        } else {
            NameLock::Locked
        };
        let name = moderate::rename(admin, &self.name, &self.new, lock).await?;
        let may = if self.unlock { "may" } else { "cannot" };
        Ok(Answer::done(format!(
            "Renamed to {name}. They {may} change it."
        )))
    }
}
