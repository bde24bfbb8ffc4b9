//! `races`, `results` and `events`, and the options that give a race's format.

use serde_json::{Value, json};

use super::command::{Answer, Command, CommandContext, CommandError, answer_list};
use super::usage::number_in;
use crate::game::Mode;
use crate::model::race_format::parse_length;
use crate::model::races::{
    ListedEvent, Race, RaceEntry, RaceFormat, Room, RunnerRole, Standing, standings,
};
use crate::model::site::WebPath;
use crate::model::time::{Millis, SECOND};
use crate::service::races::events;
use crate::service::races::results::{self, SettledRace};
use crate::text::table::Medium;
use crate::text::{self, names, race, tables};

/// List your past races, or another player's
#[derive(clap::Args)]
pub(crate) struct RacesCommand {
    name: Option<String>,
    /// Only those in this room
    #[arg(long)]
    room: Option<Room>,
    /// How many
    #[arg(long, value_name = "N", default_value_t = 100)]
    #[arg(value_parser = number_in::<1, 1000>)]
    limit: u16,
}

impl Command for RacesCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let player = cx.player_or_own(self.name.as_deref()).await?;
        let races = results::races_of(
            cx.session.viewer(),
            player,
            self.room.as_ref(),
            self.limit.into(),
        )
        .await?;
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
    if settled.race.format != RaceFormat::STANDARD || settled.race.round().is_some() {
        text += &format!("\n{}", race::round_and_format(&settled.race));
    }
    let verdict = standings::verdict(&settled.race, &settled.standings, None);
    if let Some(reason) = race::reason(&verdict) {
        text += &format!("\n{} {reason}", race::headline(&verdict));
    }
    if standings::has_missing_places(&rows) {
        text += "\nA missing rank is that of a player who has been banned, deleted or linked.";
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
        "ms": row.goal_ms,
        "game": row.runner.game_id.map(|game| game.to_string()),
        "series_wins": row.series_wins(race),
        "bot": matches!(row.runner.role, RunnerRole::HouseBot(_)),
        "rating_change": row.rating_change.map(|change| change.points()),
        "resigned": row.runner.has_resigned(),
        "outcome": race.outcome.map(|outcome| outcome.name()),
    })
}

/// List the events that are on or coming
#[derive(clap::Args)]
pub(crate) struct EventsCommand;

impl Command for EventsCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let services = cx.session.services();
        let events = events::list(cx.session.viewer());
        let table = text::events::table(
            Medium::Command,
            &events,
            services.settings().zone(),
            services.now(),
        );
        Ok(Answer::list(
            table.or_else("No event is coming."),
            &events,
            event_json,
        ))
    }
}

pub(super) fn event_json(event: &ListedEvent) -> Value {
    let plan = &event.plan;
    json!({
        "room": plan.room.to_string(),
        "at": event.at.rfc_3339(),
        "every": plan.every.map(|repeat| repeat.name()),
        "rounds": plan.rounds,
        "mode": plan.format.mode().name(),
        "seconds": plan.format.length() / SECOND,
        "to": plan.format.goal(),
    })
}

// These options give a race's format. A doc comment here would be the help of their commands.
#[derive(clap::Args)]
pub(crate) struct FormatOptions {
    /// The mode to race in; classic if none is given
    #[arg(long)]
    mode: Option<Mode>,
    /// How long a race lasts, from 30s to 30m; 3m if none is given
    #[arg(long, value_name = "TIME", value_parser = parse_length)]
    time: Option<Millis>,
    /// The first to make this tile wins, like 512
    #[arg(long, value_name = "TILE", value_parser = parse_goal)]
    to: Option<u64>,
}

fn parse_goal(text: &str) -> Result<u64, &'static str> {
    text.replace(',', "")
        .parse()
        .or(Err("give a tile, like 512"))
}

impl FormatOptions {
    /// Returns the format, or `None` if no option was given.
    pub fn format(&self) -> Result<Option<RaceFormat>, CommandError> {
        if (self.mode, self.time, self.to) == (None, None, None) {
            return Ok(None);
        }
        let mode = self.mode.unwrap_or(RaceFormat::STANDARD.mode());
        let length = self.time.unwrap_or(RaceFormat::STANDARD.length());
        let format = RaceFormat::new(mode, length, self.to);
        format.map(Some).map_err(CommandError::Usage)
    }
}
