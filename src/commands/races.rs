//! `races` and `results`.

use serde_json::{Value, json};

use super::command::{Answer, Command, CommandContext, CommandError, answer_list};
use super::usage::number_in;
use crate::model::races::{Race, RaceEntry, Room, RunnerRole, Standing, standings};
use crate::model::site::WebPath;
use crate::service::races::results::{self, SettledRace};
use crate::text::table::Medium;
use crate::text::{names, race, tables};

/// List your past races, or another player's
#[derive(clap::Args)]
pub(crate) struct RacesCommand {
    name: Option<String>,
    /// How many
    #[arg(long, value_name = "N", default_value_t = 100)]
    #[arg(value_parser = number_in::<1, 1000>)]
    limit: u16,
}

impl Command for RacesCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let player = cx.player_or_own(self.name.as_deref()).await?;
        let races = results::races_of(cx.session.viewer(), player, self.limit.into()).await?;
        Ok(answer_list(cx.session.services(), races, races_answer).await)
    }
}

fn races_answer(races: &[RaceEntry]) -> Answer {
    let table = tables::races(Medium::Command, races).or_else("No finished races yet.");
    Answer::list(table, races, race_json)
}

pub(super) fn race_json(race: &RaceEntry) -> Value {
    json!({
        "code": race.race.to_string(),
        "room": race.room.as_ref().map(Room::to_string),
        "at": race.started_at.rfc_3339(),
        "outcome": race.outcome.name(),
        "rank": race.result.place,
        "score": race.result.score,
        "rating_change": race.result.rating_change.map(|change| change.points()),
    })
}

/// Show how a race ended
#[derive(clap::Args)]
pub(crate) struct ResultsCommand {
    /// As `races` lists it
    code: String,
}

impl Command for ResultsCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let id = results::race_id(&self.code)?;
        let settled = results::of_race(cx.session.viewer(), id).await?;
        let mut text = results_text(&settled);
        if let Some(link) = cx.session.services().settings().link_to(WebPath::Race(id)) {
            text += &format!("\n{link}");
        }
        Ok(Answer::new(text, results_json(&settled)))
    }
}

/// Lists the standings of the entrants who still exist, and of the house bot.
fn ranked(settled: &SettledRace) -> impl Iterator<Item = &Standing> {
    let rows = settled.standings.iter();
    rows.filter(|row| row.place.is_some() && row.runner.role != RunnerRole::Erased)
}

fn results_text(settled: &SettledRace) -> String {
    let rows: Vec<_> = ranked(settled).cloned().collect();
    let table = tables::standings(Medium::Command, &settled.race, &rows);
    let mut text = table.or_else("Nobody scored in that race.").to_string();
    let verdict = standings::verdict(&settled.race, &settled.standings, None);
    if let Some(reason) = race::reason(&verdict) {
        text += &format!("\n{} {reason}", race::headline(&verdict));
    }
    if standings::has_missing_places(&rows) {
        text += "\nA missing rank is that of a player who has been banned or deleted.";
    }
    text
}

pub(crate) fn results_json(settled: &SettledRace) -> Value {
    ranked(settled)
        .map(|row| standing_json(&settled.race, row))
        .collect()
}

fn standing_json(race: &Race, row: &Standing) -> Value {
    json!({
        "rank": row.place,
        "name": names::runner(row.runner.role, &row.runner.name).to_string(),
        "score": row.score,
        "game": row.runner.game_id.map(|game| game.to_string()),
        "series_wins": row.series_wins(race),
        "bot": matches!(row.runner.role, RunnerRole::HouseBot(_)),
        "rating_change": row.rating_change.map(|change| change.points()),
        "resigned": row.runner.has_resigned(),
        "outcome": race.outcome.map(|outcome| outcome.name()),
    })
}
