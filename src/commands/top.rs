//! `top`.

use serde_json::{Value, json};

use super::command::{Answer, Command, CommandContext, CommandError, answer_list};
use super::table::table;
use super::usage::number_in;
use crate::game::value_of;
use crate::model::rank_table::{Achievement, Among, RankedPlayer, TableId, TableQuery};
use crate::model::rating::points;
use crate::model::table_choice::{DEFAULT_ROWS, MAX_ROWS, TableChoice, TableSubject, parse_tile};
use crate::model::time::Day;
use crate::service::tables;
use crate::text::format::{number, stopwatch};
use crate::text::{Language, Message};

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
        let rows = tables::read(cx.session.viewer(), query).await?.rows;
        Ok(answer_list(cx.session.services(), rows, move |rows| answer(query, rows)).await)
    }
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
    Answer::new(text, json(rows))
}

pub(crate) fn json(rows: &[RankedPlayer]) -> Value {
    rows.iter().map(object).collect()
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
