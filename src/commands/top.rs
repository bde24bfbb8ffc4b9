//! `top`.

use serde_json::{Value, json};

use super::command::{Answer, Command, CommandContext, CommandError, answer_list};
use super::table::table;
use super::usage::number_in;
use crate::game::{Mode, value_of};
use crate::model::leaderboard::Category;
use crate::model::rank_table::{Achievement, Among, RankedPlayer, TableId, TableQuery};
use crate::model::rating::points;
use crate::model::speed::FIRST_TIMED_EXPONENT;
use crate::model::time::Day;
use crate::service::tables;
use crate::text::format::{number, stopwatch};
use crate::text::{Language, Message};

/// Show a leaderboard
#[derive(clap::Args)]
pub(crate) struct TopCommand {
    /// A mode, daily, race or rating
    #[arg(value_name = "MODE", value_parser = parse_subject)]
    subject: Option<TopSubject>,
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
    #[arg(long, value_name = "N", default_value_t = 10)]
    #[arg(value_parser = number_in::<1, 1000>)]
    limit: u16,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum TopSubject {
    Mode(Mode),
    Daily,
    Race,
    Rating,
}

impl Command for TopCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let id = self.table(cx.session.services().now().day());
        let query = TableQuery {
            id: id.map_err(|cause| CommandError::Usage(cause.into()))?,
            among: if self.friends {
                Among::Friends
            } else {
                Among::Everyone
            },
            limit: self.limit.into(),
        };
        let rows = tables::read(cx.session.viewer(), query).await?.rows;
        Ok(answer_list(cx.session.services(), rows, move |rows| answer(query, rows)).await)
    }
}

impl TopCommand {
    fn subject(&self) -> TopSubject {
        match (self.subject, self.day) {
            (Some(subject), _) => subject,
            (None, Some(_)) => TopSubject::Daily,
            (None, None) => TopSubject::Mode(Mode::Classic),
        }
    }

    fn table(&self, today: Day) -> Result<TableId, &'static str> {
        let subject = self.subject();
        if self.day.is_some() && subject != TopSubject::Daily {
            return Err("Only the daily is ranked by day. Leave out --day, or say `top daily`.");
        }
        let category = match (subject, self.exponent) {
            (TopSubject::Mode(_), Some(_)) if self.week || self.bots => {
                return Err("The fastest are people, of all time. Leave out --week and --bots.");
            }
            (TopSubject::Mode(mode), Some(exponent)) => {
                return Ok(TableId::Fastest { mode, exponent });
            }
            (_, Some(_)) => {
                return Err("Only the modes are timed. Leave out --tile, or name a mode.");
            }
            (TopSubject::Mode(mode), None) if self.bots => Category::Bots(mode),
            (TopSubject::Mode(mode), None) => Category::Solo(mode),
            (TopSubject::Daily, None) if self.week => {
                return Err("The daily is ranked by day. Leave out --week.");
            }
            _ if self.bots => {
                return Err("Bots play only the modes. Leave out --bots, or name a mode.");
            }
            (TopSubject::Rating, None) if self.week => {
                return Err("Ratings are not kept by week. Leave out --week.");
            }
            (TopSubject::Rating, None) => return Ok(TableId::Ratings),
            (TopSubject::Daily, None) => Category::Daily,
            (TopSubject::Race, None) => Category::Race,
        };
        Ok(TableId::Scores(if self.week {
            category.weekly(today)
        } else {
            category.main(self.day.unwrap_or(today))
        }))
    }
}

fn parse_subject(text: &str) -> Result<TopSubject, String> {
    match text.to_ascii_lowercase().as_str() {
        "daily" => Ok(TopSubject::Daily),
        "race" => Ok(TopSubject::Race),
        "rating" | "ratings" => Ok(TopSubject::Rating),
        mode => mode
            .parse()
            .map(TopSubject::Mode)
            .map_err(|error| format!("{error}; there are also daily, race and rating")),
    }
}

/// Gives the tile's exponent.
fn parse_tile(text: &str) -> Result<u8, &'static str> {
    let tile = text
        .parse()
        .ok()
        .filter(|tile: &u64| tile.is_power_of_two());
    let exponent = tile.map(|tile| tile.ilog2() as u8);
    let timed = exponent.filter(|&exponent| exponent >= FIRST_TIMED_EXPONENT);
    timed.ok_or("give a tile from 128 up, like 512 or 2048")
}

fn answer(query: TableQuery, rows: &[RankedPlayer]) -> Answer {
    let text = match query.id {
        _ if rows.is_empty() && query.among == Among::Friends => Message::FriendsTableEmpty
            .translate(Language::ENGLISH)
            .into(),
        TableId::Scores(_) => game_table(">SCORE", rows, "Nobody has a score here yet."),
        TableId::Fastest { .. } => game_table(">TIME", rows, "Nobody has reached that tile yet."),
        TableId::Ratings => table(
            [">RANK", "NAME", ">RATING", ">RACES"],
            rows.iter().filter_map(rating_cells),
            "Nobody has an established rating yet. It takes about ten quick matches.",
        ),
    };
    Answer::new(text, Value::from_iter(rows.iter().map(object)))
}

fn game_table(ranked_by: &str, rows: &[RankedPlayer], empty: &str) -> String {
    let headings = [">RANK", "NAME", ranked_by, ">TILE", ">MOVES", "GAME", ""];
    table(headings, rows.iter().filter_map(game_cells), empty)
}

fn game_cells(row: &RankedPlayer) -> Option<[String; 7]> {
    let Achievement::Game { entry, live, ms } = row.achievement else {
        return None;
    };
    Some([
        row.rank.to_string(),
        row.name.to_string(),
        ms.map_or_else(|| number(entry.score), stopwatch),
        value_of(entry.max_exponent).to_string(),
        number(entry.moves.into()),
        entry.game.to_string(),
        if live { "live" } else { "" }.to_owned(),
    ])
}

fn rating_cells(row: &RankedPlayer) -> Option<[String; 4]> {
    let Achievement::Rating(rating) = row.achievement else {
        return None;
    };
    Some([
        row.rank.to_string(),
        row.name.to_string(),
        points(rating.strength.value).to_string(),
        number(rating.races.into()),
    ])
}

fn object(row: &RankedPlayer) -> Value {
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
