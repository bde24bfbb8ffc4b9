//! `top` and `profile`.

use serde_json::{Value, json};

use super::command::{Answer, Command, CommandContext, CommandError, answer_list};
use super::usage::number_in;
use crate::game::value_of;
use crate::model::accounts::Name;
use crate::model::races::{PER_POINT, Rating, points};
use crate::model::rankings::{
    Achievement, Among, DEFAULT_ROWS, MAX_ROWS, ModeStats, PlayerStats, RaceRecord, RankedPlayer,
    TableChoice, TableQuery, TableSubject, parse_tile,
};
use crate::model::time::Day;
use crate::service::rankings;
use crate::text::Message;
use crate::text::format::{count, number};
use crate::text::table::Medium;
use crate::text::tables::{self, RankContext};

/// Show a leaderboard
#[derive(clap::Args)]
pub(crate) struct TopCommand {
    /// A mode, daily, race or rating
    #[arg(value_name = "MODE")]
    subject: Option<TableSubject>,
    /// Only games started this week, from Monday UTC
    #[arg(long)]
    week: bool,
    /// The bots' leaderboard
    #[arg(long)]
    bots: bool,
    /// The fastest to this tile, from 128 up
    #[arg(long = "tile", value_name = "N", value_parser = parse_tile)]
    exponent: Option<u8>,
    /// The daily of this day, like 2026-12-24
    #[arg(long, value_name = "DATE")]
    day: Option<Day>,
    /// Only you and those whom you follow
    #[arg(long)]
    friends: bool,
    /// How many rows
    #[arg(long, value_name = "N", default_value_t = DEFAULT_ROWS)]
    #[arg(value_parser = number_in::<1, MAX_ROWS>)]
    limit: u16,
}

impl Command for TopCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let choice = TableChoice {
            subject: self.subject,
            week: self.week,
            bots: self.bots,
            exponent: self.exponent,
            day: self.day,
        };
        let id = choice.table(cx.session.services().now().day());
        let query = TableQuery {
            id: id.map_err(|cause| CommandError::Usage(cause.explain()))?,
            skip: 0,
            among: if self.friends {
                Among::Friends
            } else {
                Among::Everyone
            },
            limit: self.limit.into(),
        };
        let rows = rankings::read(cx.session.viewer(), query).await?.rows;
        Ok(answer_list(cx.session.services(), rows, move |rows| {
            top_answer(query, rows)
        })
        .await)
    }
}

fn top_answer(query: TableQuery, rows: &[RankedPlayer]) -> Answer {
    let table = tables::ranks(Medium::Command, rows, RankContext::new(query.id));
    match query.among {
        Among::Everyone => Answer::list(table, rows, rank_json),
        Among::Friends => Answer::list(table.or_else(Message::FriendsTableEmpty), rows, rank_json),
    }
}

pub(crate) fn top_json(rows: &[RankedPlayer]) -> Value {
    rows.iter().map(rank_json).collect()
}

fn rank_json(row: &RankedPlayer) -> Value {
    match row.achievement {
        Achievement::Game { entry, live, ms } => {
            let mut object = json!({
                "rank": row.rank,
                "name": row.name,
                "score": entry.score,
                "max_tile": value_of(entry.max_exponent),
                "moves": entry.moves,
                "game": entry.game.to_string(),
                "live": live,
            });
            if let Some(ms) = ms {
                object["ms"] = ms.into();
            }
            object
        }
        Achievement::Rating(rating) => json!({
            "rank": row.rank,
            "name": row.name,
            "rating": points(rating.strength.value),
            "races": rating.races,
        }),
    }
}

/// Show your rating and records, or another player's
#[derive(clap::Args)]
pub(crate) struct ProfileCommand {
    name: Option<String>,
}

impl Command for ProfileCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let viewer = cx.session.viewer();
        let player = cx.player_or_own(self.name.as_deref()).await?;
        let stats = rankings::profile(viewer, player).await?;
        let name = viewer.name_of(player);
        Ok(Answer::new(
            profile_text(&name, &stats),
            profile_json(&name, &stats),
        ))
    }
}

fn profile_text(name: &Name, stats: &PlayerStats) -> String {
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
    if stats.puzzles.is_rated() {
        let rating = points(stats.puzzles.rating.strength.value);
        let solved = number(stats.puzzles.solved.into());
        lines.push(format!("Puzzles {rating}, with {solved} solved"));
    }
    let describe = |mode: &ModeStats| describe_mode(mode, &stats.accuracies_in(mode.mode));
    lines.extend(stats.modes.iter().map(describe));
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

fn describe_mode(stats: &ModeStats, accuracies: &[u32]) -> String {
    let games = count(stats.games, "finished game");
    let mean = stats.mean.map(|mean| format!(", mean {}", number(mean)));
    let tiles = tables::tiles(Medium::Command, stats);
    let best = number(stats.best);
    let latest = &accuracies[accuracies.len().saturating_sub(10)..];
    let trend = match Vec::from_iter(latest.iter().map(u32::to_string)).join(" ") {
        trend if trend.is_empty() => trend,
        trend => format!("Accuracy of the last reviewed games, oldest first: {trend}\n"),
    };
    let text = format!(
        "\n{}: {games}, best {best}{}\n{trend}{tiles}",
        stats.mode,
        mean.unwrap_or_default()
    );
    text.trim_end().to_owned()
}

pub(crate) fn profile_json(name: &Name, stats: &PlayerStats) -> Value {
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
        "puzzles": stats.puzzles.is_rated().then(|| json!({
            "rating": points(stats.puzzles.rating.strength.value),
            "solved": stats.puzzles.solved,
        })),
        "modes": Value::from_iter(stats.modes.iter().map(|it| mode_json(it, stats))),
    })
}

fn mode_json(stats: &ModeStats, all: &PlayerStats) -> Value {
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
        "accuracy": all.accuracies_in(stats.mode),
        "reached": Value::from_iter(reached),
        "fastest": Value::from_iter(fastest),
    })
}
