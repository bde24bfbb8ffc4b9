//! What follows the `?` in an address, and the table that an address names. Names are in any case,
//! and unknown parameters are ignored.

use jiff::civil::Date;
use url::form_urlencoded;

use super::reply::WebError;
use crate::commands::number_in;
use crate::model::races::LeagueSpan;
use crate::model::rankings::{Among, MAX_ROWS, RankTable, TableChoice, TableQuery, parse_tile};
use crate::service::{Viewer, rankings};
use crate::text::{Language, Message, Text};

pub(super) const TABLE_PARAMETERS: &[&str] =
    &["week", "bots", "tile", "day", "limit", "page", "friends"];
pub(super) const LEAGUE_PARAMETERS: &[&str] = &["evening", "month", "last-month", "from", "to"];
const MAX_PAGES: u16 = 10_000;

/// The parameters of all pages. Those that a page does not take stay at their defaults.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct PageQuery {
    /// The options of `top`. The subject is in the path.
    pub table: TableChoice,
    pub limit: Option<u16>,
    pub page: Option<u16>,
    pub move_number: Option<u32>,
    /// Whether to watch a player's bot.
    pub bot: bool,
    pub span: LeagueSpan,
}

impl PageQuery {
    pub fn parse(query: &str, taken: &[&str]) -> Result<PageQuery, WebError> {
        let mut parsed = PageQuery::default();
        for (name, value) in form_urlencoded::parse(query.as_bytes()) {
            let name = name.to_ascii_lowercase();
            if !taken.contains(&name.as_str()) {
                continue;
            }
            let set = parsed.set(&name, value.trim());
            set.map_err(|cure| WebError::BadParameter(cure.with("name", name)))?;
        }
        Ok(parsed)
    }

    /// Sets one parameter. The error says what its value should be.
    fn set(&mut self, name: &str, value: &str) -> Result<(), Text> {
        match name {
            "week" => self.table.week = switch(value)?,
            "bots" => self.table.bots = switch(value)?,
            "tile" => self.table.exponent = Some(parse_tile(value).or(Err(Message::WebBadTile))?),
            "day" => self.table.day = Some(value.parse().or(Err(Message::WebBadDay))?),
            "limit" => self.limit = Some(count::<MAX_ROWS>(value)?),
            "page" => self.page = Some(count::<MAX_PAGES>(value)?),
            "move" => self.move_number = Some(value.parse().or(Err(Message::WebBadNumber))?),
            "bot" => self.bot = switch(value)?,
            "evening" if switch(value)? => self.set_span(LeagueSpan::Evening)?,
            "month" if switch(value)? => self.set_span(LeagueSpan::ThisMonth)?,
            "last-month" if switch(value)? => self.set_span(LeagueSpan::LastMonth)?,
            "from" => self.set_span(LeagueSpan::Days(Some(date(value)?), None))?,
            "to" => self.set_span(LeagueSpan::Days(None, Some(date(value)?)))?,
            "friends" => return Err(Message::WebBadFriends.into()),
            _ => {}
        }
        Ok(())
    }

    fn set_span(&mut self, span: LeagueSpan) -> Result<(), Message> {
        self.span = self.span.and(span).ok_or(Message::WebBadSpan)?;
        Ok(())
    }
}

fn date(value: &str) -> Result<Date, Message> {
    Date::strptime("%Y-%m-%d", value).or(Err(Message::WebBadDay))
}

/// Returns the same query in another language, without the parameters that no page takes.
pub(super) fn in_language(query: &str, language: Language) -> String {
    let is_known = |name: &str| {
        [TABLE_PARAMETERS, LEAGUE_PARAMETERS, &["move", "bot"]]
            .concat()
            .contains(&name)
    };
    let parameters = form_urlencoded::parse(query.as_bytes());
    form_urlencoded::Serializer::new(String::new())
        .extend_pairs(parameters.filter(|(name, _)| is_known(&name.to_ascii_lowercase())))
        .append_pair("lang", &language.to_string())
        .finish()
}

/// Returns the language that `lang` names, if the game speaks it.
pub(super) fn chosen_language(query: &str) -> Option<Language> {
    let mut parameters = form_urlencoded::parse(query.as_bytes());
    let (_, tag) = parameters.find(|(name, _)| name.eq_ignore_ascii_case("lang"))?;
    tag.parse().ok()
}

fn count<const MAX: u16>(value: &str) -> Result<u16, Text> {
    number_in::<1, MAX>(value).map_err(|_| Message::WebBadCount.with("max", MAX.to_string()))
}

fn switch(value: &str) -> Result<bool, Message> {
    match value.to_ascii_lowercase().as_str() {
        "" | "1" | "true" | "yes" | "on" => Ok(true),
        "0" | "false" | "no" | "off" => Ok(false),
        _ => Err(Message::WebBadSwitch),
    }
}

/// Returns the table that an address names.
pub(super) fn table_choice(mode: &str, query: PageQuery) -> Result<TableChoice, WebError> {
    let named = Some(mode).filter(|mode| !mode.is_empty());
    let subject = named.map(str::parse).transpose();
    let subject = subject.or(Err(WebError::UnknownTable))?;
    Ok(TableChoice {
        subject,
        ..query.table
    })
}

/// Reads one page of a table. Pages count from 1, and each has `rows` places.
pub(super) async fn read_table(
    viewer: Viewer<'_>,
    choice: TableChoice,
    rows: u16,
    page: u16,
) -> Result<RankTable, WebError> {
    let id = choice
        .table(viewer.services().now().day())
        .map_err(|conflict| {
            let options = format!("?{}", conflict.options().join(", ?"));
            WebError::BadParameter(Message::WebBadOptions.with("options", options))
        })?;
    let query = TableQuery {
        id,
        among: Among::Everyone,
        skip: usize::from(rows) * usize::from(page - 1),
        limit: rows.into(),
    };
    Ok(rankings::read(viewer, query).await?)
}
