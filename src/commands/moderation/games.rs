//! The admin commands about games: `suspects`, `remove`, `restore` and `erased`.

use serde_json::{Value, json};

use super::{AdminContext, RunAsAdmin};
use crate::commands::command::{Answer, CommandError, answer_list, table};
use crate::commands::usage::number_in;
use crate::game::value_of;
use crate::model::coaching::Suspicion;
use crate::model::play::ErasedPlace;
use crate::model::rankings::{Period, TableId};
use crate::service::moderation::games::{self, NamedGame, Suspect, SuspectList};
use crate::text::format::{count, number};
use crate::text::{Text, names};

/// List the ranked games that look scripted; nothing is done to them
#[derive(clap::Args)]
pub(crate) struct SuspectsCommand {
    /// How many places of each table to look at
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = number_in::<1, 100>)]
    limit: u16,
}

impl RunAsAdmin for SuspectsCommand {
    async fn run(self, cx: AdminContext) -> Result<Answer, CommandError> {
        let list = games::suspects(&cx.admin, self.limit.into()).await?;
        let objects = list.suspects.iter().map(suspect_json);
        Ok(Answer::new(suspects_text(&list), Value::from_iter(objects)))
    }
}

fn suspects_text(list: &SuspectList) -> String {
    let checked = count(list.games_checked as u64, "leading game");
    if list.suspects.is_empty() {
        return format!("Looked at {checked}, and found nothing that is beyond a person.");
    }
    let mut text = String::new();
    for Suspect {
        game,
        place,
        suspicions,
    } in &list.suspects
    {
        let table = describe_table(place.table);
        text += &format!(
            "Game {} ({game}): rank {} in {table}\n",
            game.id, place.rank
        );
        for &suspicion in suspicions {
            text += &format!("  {}\n", describe(suspicion));
        }
    }
    text + &format!(
        "\nLooked at {checked}. This is advice, and no proof: see `replay ID` and\n\
         `admin player NAME` before you `admin remove ID`."
    )
}

fn suspect_json(suspect: &Suspect) -> Value {
    let reasons: Vec<_> = suspect.suspicions.iter().copied().map(describe).collect();
    let mut object = game_json(&suspect.game);
    object["rank"] = suspect.place.rank.into();
    object["table"] = describe_table(suspect.place.table).into();
    object["reason"] = reasons.join(" ").into();
    object
}

fn describe(suspicion: Suspicion) -> String {
    match suspicion {
        Suspicion::Pace { moves, ms } => format!(
            "Pace: {} moves in {:.1} s, which is faster than a hand can change keys.",
            number(moves as u64),
            ms as f64 / 1000.0
        ),
        Suspicion::Rhythm {
            on_beat,
            of,
            beat_ms,
        } => format!(
            "Rhythm: {} of {} changes of direction came on a beat of {beat_ms} ms.",
            number(on_beat as u64),
            number(of as u64)
        ),
        Suspicion::Agreement { agreed, of } => {
            format!("Agreement: {agreed} of {of} choices that were checked are the coach's.")
        }
    }
}

fn describe_table(table: TableId) -> String {
    match table {
        TableId::Scores(id) => {
            let category = Text::from(names::category(id.category));
            match id.period {
                Period::AllTime => category.to_string(),
                Period::Week(_) => format!("{category} this week"),
                Period::Day(day) => format!("the daily of {day}"),
            }
        }
        TableId::Fastest { mode, exponent } => {
            format!("the times to {} in {mode}", value_of(exponent))
        }
        TableId::Ratings => "ratings".to_owned(),
    }
}

/// Take a game off the leaderboards
#[derive(clap::Args)]
pub(crate) struct RemoveCommand {
    id: String,
}

impl RunAsAdmin for RemoveCommand {
    async fn run(self, cx: AdminContext) -> Result<Answer, CommandError> {
        let id = games::parse_id(&self.id)?;
        let game = games::remove(&cx.admin, id).await?;
        let text = format!(
            "Game {id} ({game}) is off the leaderboards.\n`admin restore {id}` puts it back."
        );
        Ok(Answer::done_with(text, game_json(&game)))
    }
}

/// Put a removed game back on the leaderboards
#[derive(clap::Args)]
pub(crate) struct RestoreCommand {
    id: String,
}

impl RunAsAdmin for RestoreCommand {
    async fn run(self, cx: AdminContext) -> Result<Answer, CommandError> {
        let id = games::parse_id(&self.id)?;
        let game = games::restore(&cx.admin, id).await?;
        let text = format!("Game {id} ({game}) is back on the leaderboards.");
        Ok(Answer::done_with(text, game_json(&game)))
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
    async fn run(self, cx: AdminContext) -> Result<Answer, CommandError> {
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
        .text("", |it| it.is_removed.then_some("removed"))
        .or_else("No erased player holds a place.");
    Answer::list(table, places, object)
}

pub(super) fn game_json(game: &NamedGame) -> Value {
    json!({
        "game": game.id.to_string(),
        "name": game.name,
        "kind": game.slot.kind.name(),
        "mode": game.slot.mode,
        "score": game.score,
    })
}
