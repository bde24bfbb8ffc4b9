//! `results`.

use serde_json::{Value, json};

use super::command::{Answer, Command, CommandContext, CommandError, answer_list};
use super::table::table;
use crate::model::runner::RunnerRole;
use crate::model::web_path::WebPath;
use crate::service::race::results::{self, ResultLine};
use crate::text::format::{count, number, signed};
use crate::text::names;

/// Show how a race ended
#[derive(clap::Args)]
pub(crate) struct ResultsCommand {
    /// As `races` lists it
    code: String,
}

impl Command for ResultsCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let race = results::race_id(&self.code)?;
        let lines = results::of_race(cx.session.viewer(), race).await?;
        let services = cx.session.services();
        let link = services.settings().link_to(WebPath::Race(race));
        Ok(answer_list(services, lines, |lines| answer(lines, link)).await)
    }
}

fn answer(lines: &[ResultLine], link: Option<String>) -> Answer {
    let headings = [">RANK", "NAME", ">SCORE", "GAME", ""];
    let mut text = table(
        headings,
        lines.iter().map(cells),
        "Nobody scored in that race.",
    );
    if results::has_missing_places(lines) {
        text += "\nA missing rank is that of a player who has been banned or deleted.";
    }
    if let Some(link) = link {
        text += &format!("\n{link}");
    }
    Answer::new(text, json(lines))
}

pub(crate) fn json(lines: &[ResultLine]) -> Value {
    lines.iter().map(object).collect()
}

fn cells(line: &ResultLine) -> [String; 5] {
    let note = match (line.rating_change, line.series_wins) {
        (Some(change), _) => format!("rating {}", signed(change.points())),
        (None, Some(wins @ 1..)) => format!("{} in the series", count(wins.into(), "win")),
        (None, _) => String::new(),
    };
    [
        line.place.to_string(),
        names::runner(line.role, &line.name).to_string(),
        number(line.score),
        line.game.map(|game| game.to_string()).unwrap_or_default(),
        note,
    ]
}

fn object(line: &ResultLine) -> Value {
    json!({
        "rank": line.place,
        "name": names::runner(line.role, &line.name).to_string(),
        "score": line.score,
        "game": line.game.map(|game| game.to_string()),
        "series_wins": line.series_wins,
        "bot": matches!(line.role, RunnerRole::HouseBot(_)),
        "rating_change": line.rating_change.map(|change| change.points()),
    })
}
