//! `races`.

use serde_json::{Value, json};

use super::command::{Answer, Command, CommandContext, CommandError, answer_list};
use super::usage::number_in;
use crate::model::race_result::RaceEntry;
use crate::model::room::Room;
use crate::service::race::results;
use crate::text::table::Medium;
use crate::text::tables;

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
        Ok(answer_list(cx.session.services(), races, answer).await)
    }
}

fn answer(races: &[RaceEntry]) -> Answer {
    let table = tables::races(Medium::Command, races).or_else("No finished races yet.");
    Answer::list(table, races, object)
}

pub(super) fn object(race: &RaceEntry) -> Value {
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
