//! `profile`.

use serde_json::{Value, json};

use super::command::{Answer, Command, CommandContext, CommandError};
use crate::game::value_of;
use crate::model::name::Name;
use crate::model::rating::{PER_POINT, Rating, points};
use crate::model::stats::{ModeStats, PlayerStats, RaceRecord};
use crate::service::stats;
use crate::text::format::{count, number};
use crate::text::table::Medium;
use crate::text::tables;

/// Show your rating and records, or another player's
#[derive(clap::Args)]
pub(crate) struct ProfileCommand {
    name: Option<String>,
}

impl Command for ProfileCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let viewer = cx.session.viewer();
        let player = cx.player_or_own(self.name.as_deref()).await?;
        let stats = stats::of(viewer, player).await?;
        let name = viewer.name_of(player);
        Ok(Answer::new(text(&name, &stats), json(&name, &stats)))
    }
}

fn text(name: &Name, stats: &PlayerStats) -> String {
    let RaceRecord { played, won } = stats.races;
    let mut lines = vec![
        format!("Name    {name}"),
        format!(
            "Rating  {}",
            stats.rating.map_or("none yet".into(), describe_rating)
        ),
        format!("Races   {} won of {}", number(won), number(played)),
    ];
    let RaceRecord { played, won } = stats.against_viewer;
    if played > 0 {
        lines.push(format!(
            "        ahead of you in {won}, and behind in {}",
            played - won
        ));
    }
    lines.push(format!("Streak  {}", count(stats.streak.into(), "day")));
    lines.extend(stats.modes.iter().map(describe_mode));
    lines.join("\n")
}

fn describe_rating(rating: Rating) -> String {
    let note = if rating.strength.is_provisional() {
        " (provisional)"
    } else {
        ""
    };
    let races = count(rating.races.into(), "race");
    format!("{}{note}, from {races}", points(rating.strength.value))
}

fn describe_mode(stats: &ModeStats) -> String {
    let games = count(stats.games, "finished game");
    let mean = stats.mean.map(|mean| format!(", mean {}", number(mean)));
    let tiles = tables::tiles(Medium::Command, stats);
    let best = number(stats.best);
    let text = format!(
        "\n{}: {games}, best {best}{}\n{tiles}",
        stats.mode,
        mean.unwrap_or_default()
    );
    text.trim_end().to_owned()
}

pub(crate) fn json(name: &Name, stats: &PlayerStats) -> Value {
    let record = |record: RaceRecord| json!({ "played": record.played, "won": record.won });
    // The deviation is rounded down, so that it is under 110 exactly when the rating is established.
    let rating = stats.rating.map(|Rating { strength, .. }| {
        json!({
            "value": points(strength.value),
            "deviation": strength.deviation / PER_POINT,
            "provisional": strength.is_provisional(),
        })
    });
    json!({
        "name": name,
        "streak": stats.streak,
        "rating": rating,
        "races": record(stats.races),
        "against_you": record(stats.against_viewer),
        "modes": Value::from_iter(stats.modes.iter().map(mode_object)),
    })
}

fn mode_object(stats: &ModeStats) -> Value {
    let tile = |exponent| value_of(exponent).to_string();
    let reached = stats
        .reached
        .iter()
        .map(|(&exponent, &games)| (tile(exponent), games));
    let fastest = stats
        .fastest
        .iter()
        .map(|time| (tile(time.exponent), time.ms));
    json!({
        "mode": stats.mode,
        "games": stats.games,
        "best": stats.best,
        "mean": stats.mean,
        "reached": Value::from_iter(reached),
        "fastest": Value::from_iter(fastest),
    })
}
