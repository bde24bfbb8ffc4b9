//! The addresses of the web site's pages.

use std::fmt;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::id::{GameId, RaceId};
use super::name::Name;
use super::table_choice::TableChoice;
use crate::game::value_of;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

/// It is shown as a path, with a query if it needs one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum WebPath {
    Front,
    Table(TableChoice),
    /// Its pages count from 1.
    TablePage(TableChoice, u16),
    Player(Name),
    Game(GameId),
    Position(GameId, u32),
    Race(RaceId),
    LiveGames,
    Watch {
        name: Name,
        bot: bool,
    },
}

impl WebPath {
    fn write_path(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            WebPath::Front => f.write_str("/"),
            WebPath::Table(choice) | WebPath::TablePage(choice, _) => {
                write!(f, "/top/{}", choice.subject())
            }
            WebPath::Player(name) => write!(f, "/player/{}", segment(name)),
            WebPath::Game(id) | WebPath::Position(id, _) => write!(f, "/game/{id}"),
            WebPath::Race(id) => write!(f, "/race/{id}"),
            WebPath::LiveGames => f.write_str("/watch"),
            WebPath::Watch { name, .. } => write!(f, "/watch/{}", segment(name)),
        }
    }

    fn parameters(&self) -> Vec<String> {
        let mut parameters = Vec::new();
        match self {
            WebPath::Table(choice) => {
                parameters.extend(choice.bots.then(|| "bots".to_owned()));
                parameters.extend(choice.week.then(|| "week".to_owned()));
                let tile = choice.exponent.map(value_of);
                parameters.extend(tile.map(|tile| format!("tile={tile}")));
                parameters.extend(choice.day.map(|day| format!("day={day}")));
            }
            WebPath::TablePage(choice, page) => {
                parameters = WebPath::Table(*choice).parameters();
                parameters.extend((*page > 1).then(|| format!("page={page}")));
            }
            WebPath::Position(_, number) => parameters.push(format!("move={number}")),
            WebPath::Watch { bot: true, .. } => parameters.push("bot".to_owned()),
            _ => {}
        }
        parameters
    }

    /// The address of something that belongs to this page. `suffix` starts with a slash.
    pub fn with_suffix(&self, suffix: &str) -> String {
        self.join(suffix, self.parameters())
    }

    pub fn with_parameter(&self, parameter: String) -> String {
        let mut parameters = self.parameters();
        parameters.push(parameter);
        self.join("", parameters)
    }

    fn join(&self, suffix: &str, parameters: Vec<String>) -> String {
        let path = fmt::from_fn(|f| self.write_path(f));
        if parameters.is_empty() {
            format!("{path}{suffix}")
        } else {
            format!("{path}{suffix}?{}", parameters.join("&"))
        }
    }
}

impl fmt::Display for WebPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.with_suffix(""))
    }
}

/// Browsers take two dots for the parent folder, even when they are escaped. Full-width dots find
/// the same player.
fn segment(name: &Name) -> impl fmt::Display {
    let name = match name.as_str() {
        ".." => "．．",
        other => other,
    };
    utf8_percent_encode(name, ESCAPED)
}
