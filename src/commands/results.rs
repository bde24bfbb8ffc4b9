//! `results`.

use serde_json::{Value, json};

use super::command::{Answer, Command, CommandContext, CommandError};
use crate::model::race::Race;
use crate::model::runner::RunnerRole;
use crate::model::standings::{self, Standing};
use crate::model::web_path::WebPath;
use crate::service::race::results::{self, SettledRace};
use crate::text::table::Medium;
use crate::text::{names, race, tables};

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
        let mut text = text(&settled);
        if let Some(link) = cx.session.services().settings().link_to(WebPath::Race(id)) {
            text += &format!("\n{link}");
        }
        Ok(Answer::new(text, json(&settled)))
    }
}

/// The entrants who still exist, and the house bot.
fn ranked(settled: &SettledRace) -> impl Iterator<Item = &Standing> {
    let rows = settled.standings.iter();
    rows.filter(|row| row.place.is_some() && row.runner.role != RunnerRole::Erased)
}

fn text(settled: &SettledRace) -> String {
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

pub(crate) fn json(settled: &SettledRace) -> Value {
    ranked(settled)
        .map(|row| object(&settled.race, row))
        .collect()
}

fn object(race: &Race, row: &Standing) -> Value {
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
