//! `admin suspects`.

use serde_json::Value;

use super::{AdminContext, RunAsAdmin, remove};
use crate::commands::command::{Answer, CommandError};
use crate::commands::usage::number_in;
use crate::game::value_of;
use crate::model::leaderboard::Period;
use crate::model::rank_table::TableId;
use crate::model::suspicion::Suspicion;
use crate::service::moderate::suspects::{self, Suspect, SuspectList};
use crate::text::format::{count, number};
use crate::text::{Text, names};

/// List the ranked games that look scripted; nothing is done to them
#[derive(clap::Args)]
pub(crate) struct SuspectsCommand {
    /// How many places of each table to look at
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = number_in::<1, 100>)]
    limit: u16,
}

impl RunAsAdmin for SuspectsCommand {
    async fn run(self, cx: &AdminContext) -> Result<Answer, CommandError> {
        let list = suspects::list(&cx.admin, self.limit.into()).await?;
        let objects = list.suspects.iter().map(object);
        Ok(Answer::new(text(&list), Value::from_iter(objects)))
    }
}

fn text(list: &SuspectList) -> String {
    let checked = count(list.games_checked as u64, "leading game");
    if list.suspects.is_empty() {
        return format!("Looked at {checked}, and found nothing that is beyond a person.");
    }
    let mut text = String::new();
    for Suspect {
        game,
        place,
        suspicions,
    } in &list.suspects
    {
        let table = describe_table(place.table);
        text += &format!(
            "Game {} ({game}): rank {} in {table}\n",
            game.id, place.rank
        );
        for &suspicion in suspicions {
            text += &format!("  {}\n", describe(suspicion));
        }
    }
    text + &format!(
        "\nLooked at {checked}. This is advice, and no proof: see `replay ID` and\n\
         `admin player NAME` before you `admin remove ID`."
    )
}

fn object(suspect: &Suspect) -> Value {
    let reasons: Vec<_> = suspect.suspicions.iter().copied().map(describe).collect();
    let mut object = remove::object(&suspect.game);
    object["rank"] = suspect.place.rank.into();
    object["table"] = describe_table(suspect.place.table).into();
    object["reason"] = reasons.join(" ").into();
    object
}

fn describe(suspicion: Suspicion) -> String {
    match suspicion {
        Suspicion::Pace { moves, ms } => format!(
            "Pace: {} moves in {:.1} s, which is faster than a hand can change keys.",
            number(moves as u64),
            ms as f64 / 1000.0
        ),
        Suspicion::Rhythm {
            on_beat,
            of,
            beat_ms,
        } => format!(
            "Rhythm: {} of {} changes of direction came on a beat of {beat_ms} ms.",
            number(on_beat as u64),
            number(of as u64)
        ),
        Suspicion::Agreement { agreed, of } => {
            format!("Agreement: {agreed} of {of} choices that were checked are the coach's.")
        }
    }
}

fn describe_table(table: TableId) -> String {
    match table {
        TableId::Scores(id) => {
            let category = Text::from(names::category(id.category));
            match id.period {
                Period::AllTime => category.to_string(),
                Period::Week(_) => format!("{category} this week"),
                Period::Day(day) => format!("the daily of {day}"),
            }
        }
        TableId::Fastest { mode, exponent } => {
            format!("the times to {} in {mode}", value_of(exponent))
        }
        TableId::Ratings => "ratings".to_owned(),
    }
}
