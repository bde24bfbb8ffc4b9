//! `admin remove`.

use crate::commands::command::{Answer, Command, CommandContext, CommandError};
use crate::service::RequestError;
use crate::service::moderate::{self, Admin};

/// Take a game off the leaderboards
#[derive(clap::Args)]
pub(crate) struct RemoveCommand {
    id: String,
}

impl Command for RemoveCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let admin = Admin::check(cx.session)?;
        let game = self.id.parse().map_err(|_| RequestError::UnknownGame)?;
        let name = moderate::remove_game(admin, game).await?;
        Ok(Answer::done(format!(
            "Game {game} by {name} is off the leaderboards for good."
        )))
    }
}
