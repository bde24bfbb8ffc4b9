//! `results`.

use serde_json::{Value, json};

use super::command::{Answer, Command, CommandContext, CommandError};
use super::table::table;
use crate::model::runner::RunnerRole;
use crate::service::RequestError;
use crate::service::race::results::{self, ResultLine};
use crate::text::format::{number, signed};
use crate::text::names;

/// Show how a race ended
#[derive(clap::Args)]
pub(crate) struct ResultsCommand {
    /// As `races` lists it
    code: String,
}

impl Command for ResultsCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let race = self.code.parse().or(Err(RequestError::UnknownRace))?;
        let lines = results::of_race(cx.session.viewer(), race).await?;
        Ok(cx.answer_list(lines, answer).await)
    }
}

fn answer(lines: &[ResultLine]) -> Answer {
    let ranked = || (1..).zip(lines);
    let headings = [">RANK", "NAME", ">SCORE", "GAME", ">RATING"];
    let text = table(headings, ranked().map(cells), "Nobody scored in that race.");
    Answer::new(text, Value::from_iter(ranked().map(object)))
}

fn cells((rank, line): (usize, &ResultLine)) -> [String; 5] {
    let change = line.rating_change;
    [
        rank.to_string(),
        names::runner(line.role, &line.name).to_string(),
        number(line.score),
        line.game.map(|game| game.to_string()).unwrap_or_default(),
        change
            .map(|change| signed(change.points()))
            .unwrap_or_default(),
    ]
}

fn object((rank, line): (usize, &ResultLine)) -> Value {
    json!({
        "rank": rank,
        "name": names::runner(line.role, &line.name).to_string(),
        "score": line.score,
        "game": line.game.map(|game| game.to_string()),
        "bot": matches!(line.role, RunnerRole::HouseBot(_)),
        "rating_change": line.rating_change.map(|change| change.points()),
    })
}
