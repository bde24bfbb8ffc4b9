//! What follows the `?` in an address. Names are in any case, and unknown ones are ignored.

use url::form_urlencoded;

use super::error::WebError;
use crate::commands::number_in;
use crate::model::table_choice::{MAX_ROWS, TableChoice, parse_tile};
use crate::text::Language;

pub(super) const TABLE_PARAMETERS: &[&str] = &["week", "bots", "tile", "day", "limit", "friends"];

/// The parameters of all pages. Those that a page does not take stay at their defaults.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct PageQuery {
    /// The options of `top`. The subject is in the path.
    pub table: TableChoice,
    pub limit: Option<u16>,
    pub move_number: Option<u32>,
    /// Whether to watch a player's bot.
    pub bot: bool,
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
            set.map_err(|cure| WebError::BadParameter(format!("For ?{name}, {cure}.")))?;
        }
        Ok(parsed)
    }

    fn set(&mut self, name: &str, value: &str) -> Result<(), String> {
        match name {
            "week" => self.table.week = switch(value)?,
            "bots" => self.table.bots = switch(value)?,
            "tile" => self.table.exponent = Some(parse_tile(value)?),
            "day" => self.table.day = Some(value.parse()?),
            "limit" => self.limit = Some(number_in::<1, MAX_ROWS>(value)?),
            "move" => self.move_number = Some(value.parse().or(Err("give a whole number"))?),
            "bot" => self.bot = switch(value)?,
            "friends" => return Err("use the command, since the web site has no accounts".into()),
            _ => {}
        }
        Ok(())
    }
}

/// The language that `lang` names, if the game speaks it.
pub(super) fn chosen_language(query: &str) -> Option<Language> {
    let mut parameters = form_urlencoded::parse(query.as_bytes());
    let (_, tag) = parameters.find(|(name, _)| name.eq_ignore_ascii_case("lang"))?;
    tag.parse().ok()
}

fn switch(value: &str) -> Result<bool, &'static str> {
    match value.to_ascii_lowercase().as_str() {
        "" | "1" | "true" | "yes" | "on" => Ok(true),
        "0" | "false" | "no" | "off" => Ok(false),
        _ => Err("give true or false"),
    }
}
