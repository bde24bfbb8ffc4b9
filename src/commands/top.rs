//! `top`.

use serde_json::{Value, json};

use super::command::{Answer, Command, CommandContext, CommandError};
use super::table::table;
use super::usage::number_in;
use crate::game::value_of;
use crate::model::leaderboard::{Category, LeaderboardId, LeaderboardRow};
use crate::model::time::Day;
use crate::service::leaderboard;
use crate::text::format::number;

/// Show a leaderboard
#[derive(clap::Args)]
pub(crate) struct TopCommand {
    /// A mode, daily or race
    #[arg(value_name = "MODE", default_value = "classic", value_parser = parse_category)]
    category: Category,
    /// Only games started this week, from Monday UTC
    #[arg(long)]
    week: bool,
    /// The bots' leaderboard
    #[arg(long)]
    bots: bool,
    /// How many rows
    #[arg(long, value_name = "N", default_value_t = 10)]
    #[arg(value_parser = number_in::<1, 1000>)]
    limit: u16,
}

impl Command for TopCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let id = self.leaderboard(cx.session.services().now().day())?;
        let rows = leaderboard::page(cx.session.viewer(), id, 0, self.limit.into()).rows;
        Ok(cx.answer_list(rows, answer).await)
    }
}

impl TopCommand {
    fn leaderboard(&self, today: Day) -> Result<LeaderboardId, CommandError> {
        if self.week && self.category == Category::Daily {
            return Err(CommandError::Usage(
                "The daily is ranked by day. Leave out --week.".into(),
            ));
        }
        let category = match self.category {
            category if !self.bots => category,
            Category::Solo(mode) => Category::Bots(mode),
            _ => {
                return Err(CommandError::Usage(
                    "Bots play only the modes. Leave out --bots, or name a mode.".into(),
                ));
            }
        };
        Ok(if self.week {
            category.weekly(today)
        } else {
            category.main(today)
        })
    }
}

fn parse_category(text: &str) -> Result<Category, String> {
    match text.to_ascii_lowercase().as_str() {
        "daily" => Ok(Category::Daily),
        "race" => Ok(Category::Race),
        mode => mode
            .parse()
            .map(Category::Solo)
            .map_err(|error| format!("{error}; there are also daily and race")),
    }
}

fn answer(rows: &[LeaderboardRow]) -> Answer {
    let headings = [">RANK", "NAME", ">SCORE", ">TILE", ">MOVES", "GAME", ""];
    let text = table(
        headings,
        rows.iter().map(cells),
        "Nobody has a score here yet.",
    );
    Answer::new(text, Value::from_iter(rows.iter().map(object)))
}

fn cells(row: &LeaderboardRow) -> [String; 7] {
    [
        row.rank.to_string(),
        row.name.to_string(),
        number(row.entry.score),
        value_of(row.entry.max_exponent).to_string(),
        number(row.entry.moves.into()),
        row.entry.game.to_string(),
        if row.live { "live" } else { "" }.to_owned(),
    ]
}

fn object(row: &LeaderboardRow) -> Value {
    json!({
        "rank": row.rank,
        "name": row.name,
        "score": row.entry.score,
        "max_tile": value_of(row.entry.max_exponent),
        "moves": row.entry.moves,
        "game": row.entry.game.to_string(),
        "live": row.live,
    })
}
