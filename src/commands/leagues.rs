//! `league`: a room's table, as text, JSON or CSV.

use serde_json::{Value, json};

use super::command::{Answer, Command, CommandContext, CommandError};
use crate::model::calendar::parse_date;
use crate::model::plain_text::safe_to_show;
use crate::model::races::{League, LeagueRow, LeagueSpan, Room};
use crate::model::site::WebPath;
use crate::service::races::leagues;
use crate::text::table::Medium;
use crate::text::{Message, Text, events, tables};

/// Show what a room's races add up to, for all time unless a period is given
#[derive(clap::Args)]
pub(crate) struct LeagueCommand {
    room: Room,
    /// Only the room's latest evening
    #[arg(long)]
    evening: bool,
    /// Only this month
    #[arg(long)]
    month: bool,
    /// Only last month
    #[arg(long)]
    last_month: bool,
    /// The first day, like 2027-01-01 or today, in the site's time zone
    #[arg(long, value_name = "DAY")]
    from: Option<String>,
    /// The last day, which counts too
    #[arg(long, value_name = "DAY")]
    to: Option<String>,
    /// Print CSV, for a spreadsheet
    #[arg(long)]
    csv: bool,
}

impl LeagueCommand {
    fn span(&self, cx: &CommandContext) -> Result<LeagueSpan, CommandError> {
        let services = cx.session.services();
        let today = services.settings().zone().local(services.now()).date();
        let day = |text: &Option<String>| {
            let parse = |text: &str| {
                let wrong = |cure| format!("`{}` will not do here: {cure}.", safe_to_show(text));
                parse_date(text, today).map_err(|cure| CommandError::Usage(wrong(cure)))
            };
            text.as_deref().map(parse).transpose()
        };
        let options = [
            self.evening.then_some(LeagueSpan::Evening),
            self.month.then_some(LeagueSpan::ThisMonth),
            self.last_month.then_some(LeagueSpan::LastMonth),
            day(&self.from)?.map(|from| LeagueSpan::Days(Some(from), None)),
            day(&self.to)?.map(|to| LeagueSpan::Days(None, Some(to))),
        ];
        let span = options
            .into_iter()
            .flatten()
            .try_fold(LeagueSpan::AllTime, LeagueSpan::and);
        span.ok_or(CommandError::Usage(
            "Give one period: --evening, --month, --last-month, or days in order, like --from 2027-01-01 --to 2027-01-31.".into(),
        ))
    }
}

impl Command for LeagueCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let span = self.span(cx)?;
        let league = leagues::read(cx.session.viewer(), &self.room, span).await?;
        if self.csv {
            // An answer gets its last newline when it is printed.
            return Ok(Answer::new(
                league_csv(&league).trim_end(),
                league_json(&league),
            ));
        }
        let mut text = format!(
            "{} · {}\n{}\n{}",
            self.room,
            events::days(&league),
            tables::league(Medium::Command, &league.rows),
            Text::from(Message::LeagueRule),
        );
        if league.counts_only_rounds {
            text += &format!("\n{}", Text::from(Message::LeagueOnlyRounds));
        }
        let page = WebPath::Room(self.room, span);
        if let Some(link) = cx.session.services().settings().link_to(page) {
            text += &format!("\n{link}");
        }
        Ok(Answer::new(text, league_json(&league)))
    }
}

pub(crate) fn league_json(league: &League) -> Value {
    let object = |LeagueRow { rank, name, total }: &LeagueRow| {
        json!({
            "rank": rank,
            "name": name.as_str(),
            "points": total.points,
            "races": total.races,
            "wins": total.wins,
            "best": total.best,
        })
    };
    league.rows.iter().map(object).collect()
}

/// Writes a table for a spreadsheet. Excel reads UTF-8 only after a byte-order mark, which other
/// programs may take for text, so only a table that is not ASCII has one.
pub(crate) fn league_csv(league: &League) -> String {
    let write = || -> csv::Result<Vec<u8>> {
        let mut csv = csv::Writer::from_writer(Vec::new());
        csv.write_record(["rank", "name", "points", "races", "wins", "best"])?;
        for LeagueRow { rank, name, total } in &league.rows {
            csv.serialize((
                rank,
                as_text(name.as_str()),
                total.points,
                total.races,
                total.wins,
                total.best,
            ))?;
        }
        csv.into_inner().map_err(|error| error.into_error().into())
    };
    // Writing to memory cannot fail.
    let text = String::from_utf8(write().unwrap_or_default()).unwrap_or_default();
    match text.is_ascii() {
        true => text,
        false => format!("\u{feff}{text}"),
    }
}

/// Puts an apostrophe before a name that a spreadsheet could take for a formula, a number or a date.
fn as_text(name: &str) -> String {
    match name.starts_with(|first: char| first.is_alphabetic() || first == '_') {
        true => name.to_owned(),
        false => format!("'{name}"),
    }
}
