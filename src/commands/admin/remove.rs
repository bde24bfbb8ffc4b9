//! `admin remove` and `admin restore`.

use serde_json::{Value, json};

use super::{AdminContext, ReasonOption, RunAsAdmin};
use crate::commands::command::{Answer, CommandError};
use crate::service::RequestError;
use crate::service::moderate::games::{self, NamedGame};

/// Take a game off the leaderboards
#[derive(clap::Args)]
pub(crate) struct RemoveCommand {
    id: String,
    #[command(flatten)]
    reason: ReasonOption,
}

impl RunAsAdmin for RemoveCommand {
    async fn run(self, cx: &AdminContext) -> Result<Answer, CommandError> {
        let reason = self.reason.read()?;
        let id = self.id.parse().or(Err(RequestError::NoSuchGame))?;
        let game = games::remove(&cx.admin, id, &reason).await?;
        let text = format!(
            "Game {id} ({game}) is off the leaderboards.\n`admin restore {id}` puts it back."
        );
        Ok(Answer::done_with(text, object(&game)))
    }
}

/// Put a removed game back on the leaderboards
#[derive(clap::Args)]
pub(crate) struct RestoreCommand {
    id: String,
    #[command(flatten)]
    reason: ReasonOption,
}

impl RunAsAdmin for RestoreCommand {
    async fn run(self, cx: &AdminContext) -> Result<Answer, CommandError> {
        let reason = self.reason.read()?;
        let id = self.id.parse().or(Err(RequestError::NoSuchGame))?;
        let game = games::restore(&cx.admin, id, &reason).await?;
        let text = format!("Game {id} ({game}) is back on the leaderboards.");
        Ok(Answer::done_with(text, object(&game)))
    }
}

pub(super) fn object(game: &NamedGame) -> Value {
    json!({
        "game": game.id.to_string(),
        "name": game.name,
        "kind": game.slot.kind.name(),
        "mode": game.slot.mode,
        "score": game.score,
    })
}
