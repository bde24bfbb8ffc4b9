//! `admin remove`, `admin restore` and `admin erased`.

use serde_json::{Value, json};

use super::{AdminContext, ReasonOption, RunAsAdmin};
use crate::commands::command::{Answer, CommandError, answer_list, table};
use crate::commands::usage::number_in;
use crate::model::record::ErasedPlace;
use crate::service::RequestError;
use crate::service::moderate::games::{self, NamedGame};
use crate::text::table::Cell;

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

/// List the places that erased players hold in past races and dailies, newest first
#[derive(clap::Args)]
pub(crate) struct ErasedCommand {
    /// How many
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = number_in::<1, 10_000>)]
    limit: u16,
}

impl RunAsAdmin for ErasedCommand {
    async fn run(self, cx: &AdminContext) -> Result<Answer, CommandError> {
        let places = games::erased_places(&cx.admin, self.limit.into()).await?;
        Ok(answer_list(cx.admin.services(), places, list_erased).await)
    }
}

fn list_erased(places: &[ErasedPlace]) -> Answer {
    let race = |place: &ErasedPlace| place.slot.kind.race().map(|race| race.to_string());

    let object = |place: &ErasedPlace| {
        json!({
            "game": place.game.to_string(),
            "kind": place.slot.kind.name(),
            "race": race(place),
            "at": place.started_at.rfc_3339(),
            "score": place.score,
            "removed": place.is_removed,
        })
    };
    let table = table(places)
        .text("GAME", |it| it.game.to_string())
        .text("WHEN (UTC)", |it| it.started_at.to_string())
        .text("IN", |it| {
            race(it).map_or("daily".to_owned(), |code| format!("race {code}"))
        })
        .number("SCORE", |it| it.score)
        .text("", |it| Cell::optional(it.is_removed.then_some("removed")))
        .or_else("No erased player holds a place.");
    Answer::list(table, places, object)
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
