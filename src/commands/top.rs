//! `top`.

use serde_json::{Value, json};

use super::command::{Answer, Command, CommandContext, CommandError, answer_list};
use super::usage::number_in;
use crate::game::value_of;
use crate::model::rank_table::{Achievement, Among, RankedPlayer, TableQuery};
use crate::model::rating::points;
use crate::model::table_choice::{DEFAULT_ROWS, MAX_ROWS, TableChoice, TableSubject, parse_tile};
use crate::model::time::Day;
use crate::service::rankings;
use crate::text::Message;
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
        Ok(answer_list(cx.session.services(), rows, move |rows| answer(query, rows)).await)
    }
}

fn answer(query: TableQuery, rows: &[RankedPlayer]) -> Answer {
    let table = tables::ranks(Medium::Command, rows, RankContext::new(query.id));
    match query.among {
        Among::Everyone => Answer::list(table, rows, object),
        Among::Friends => Answer::list(table.or_else(Message::FriendsTableEmpty), rows, object),
    }
}

pub(crate) fn json(rows: &[RankedPlayer]) -> Value {
    rows.iter().map(object).collect()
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
