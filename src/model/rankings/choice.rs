//! A table as someone asks for it, in a command or in a link.

use std::fmt;
use std::str::FromStr;

use super::speed::FIRST_TIMED_EXPONENT;
use super::{Category, TableId};
use crate::game::Mode;
use crate::model::play::GameSlot;
use crate::model::time::Day;

pub(crate) const DEFAULT_ROWS: u16 = 10;
pub(crate) const MAX_ROWS: u16 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TableSubject {
    Mode(Mode),
    Daily,
    Race,
    Rating,
}

impl TableSubject {
    pub fn of(slot: GameSlot) -> TableSubject {
        Category::of(slot).into()
    }

    pub fn all() -> impl Iterator<Item = TableSubject> {
        let modes = Mode::ALL.iter().copied().map(TableSubject::Mode);
        modes.chain([
            TableSubject::Daily,
            TableSubject::Race,
            TableSubject::Rating,
        ])
    }
}

impl From<Category> for TableSubject {
    fn from(category: Category) -> TableSubject {
        match category {
            Category::Solo(mode) | Category::Bots(mode) => TableSubject::Mode(mode),
            Category::Daily => TableSubject::Daily,
            Category::Race => TableSubject::Race,
        }
    }
}

impl FromStr for TableSubject {
    type Err = String;

    fn from_str(text: &str) -> Result<TableSubject, String> {
        match text.to_ascii_lowercase().as_str() {
            "daily" => Ok(TableSubject::Daily),
            "race" => Ok(TableSubject::Race),
            "rating" | "ratings" => Ok(TableSubject::Rating),
            mode => mode
                .parse()
                .map(TableSubject::Mode)
                .map_err(|error| format!("{error}; there are also daily, race and rating")),
        }
    }
}

impl fmt::Display for TableSubject {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            TableSubject::Mode(mode) => mode.name(),
            TableSubject::Daily => "daily",
            TableSubject::Race => "race",
            TableSubject::Rating => "rating",
        })
    }
}

/// The options that choose a table, which may contradict each other. The default is the classic
/// table of all time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct TableChoice {
    pub subject: Option<TableSubject>,
    pub week: bool,
    pub bots: bool,
    /// The tile, for a table of the fastest.
    pub exponent: Option<u8>,
    pub day: Option<Day>,
}

/// Options that do not go with the rest of a choice.
pub(crate) struct OptionConflict {
    rule: &'static str,
    options: &'static [&'static str],
    other_cure: Option<&'static str>,
}

impl OptionConflict {
    /// Returns the names of the options to leave out.
    pub fn options(&self) -> &[&str] {
        self.options
    }

    /// Explains the conflict in the words of a command.
    pub fn explain(&self) -> String {
        let options: Vec<_> = self
            .options
            .iter()
            .map(|name| format!("--{name}"))
            .collect();
        let other_cure = self.other_cure.map(|cure| format!(", or {cure}"));
        format!(
            "{} Leave out {}{}.",
            self.rule,
            options.join(" and "),
            other_cure.unwrap_or_default()
        )
    }
}

impl From<TableSubject> for TableChoice {
    fn from(subject: TableSubject) -> TableChoice {
        TableChoice {
            subject: Some(subject),
            ..TableChoice::default()
        }
    }
}

impl TableChoice {
    pub fn subject(self) -> TableSubject {
        match (self.subject, self.day) {
            (Some(subject), _) => subject,
            (None, Some(_)) => TableSubject::Daily,
            (None, None) => TableSubject::Mode(Mode::Classic),
        }
    }

    /// Returns the chosen table, or says which options do not go with the rest.
    pub fn table(self, today: Day) -> Result<TableId, OptionConflict> {
        use TableSubject::{Daily, Mode, Rating};
        let (rule, options, other_cure): (_, &[_], _) = match (self.subject(), self.exponent) {
            (subject, _) if self.day.is_some() && subject != Daily => (
                "Only the daily is ranked by day.",
                &["day"],
                Some("name the daily"),
            ),
            (Mode(_), Some(_)) if self.week || self.bots => (
                "The fastest are people, of all time.",
                &["week", "bots"],
                None,
            ),
            (Mode(_), _) => return Ok(self.nearest_table(today)),
            (_, Some(_)) => ("Only the modes are timed.", &["tile"], Some("name a mode")),
            (Daily, None) if self.week => ("The daily is ranked by day.", &["week"], None),
            _ if self.bots => ("Bots play only the modes.", &["bots"], Some("name a mode")),
            (Rating, None) if self.week => ("Ratings are not kept by week.", &["week"], None),
            _ => return Ok(self.nearest_table(today)),
        };
        Err(OptionConflict {
            rule,
            options,
            other_cure,
        })
    }

    /// Returns the chosen table, ignoring the options that do not apply to its subject.
    pub fn nearest_table(self, today: Day) -> TableId {
        let (category, day) = match (self.subject(), self.exponent) {
            (TableSubject::Rating, _) => return TableId::Ratings,
            (TableSubject::Mode(mode), Some(exponent)) => {
                return TableId::Fastest { mode, exponent };
            }
            (TableSubject::Mode(mode), None) if self.bots => (Category::Bots(mode), today),
            (TableSubject::Mode(mode), None) => (Category::Solo(mode), today),
            (TableSubject::Daily, _) => (Category::Daily, self.day.unwrap_or(today)),
            (TableSubject::Race, _) => (Category::Race, today),
        };
        TableId::Scores(if self.week {
            category.weekly(day)
        } else {
            category.main(day)
        })
    }
}

/// Parses a tile that is timed, and returns its exponent.
pub(crate) fn parse_tile(text: &str) -> Result<u8, &'static str> {
    let tile = text
        .parse()
        .ok()
        .filter(|tile: &u64| tile.is_power_of_two());
    let exponent = tile.map(|tile| tile.ilog2() as u8);
    let timed = exponent.filter(|&exponent| exponent >= FIRST_TIMED_EXPONENT);
    timed.ok_or("give a tile from 128 up, like 512 or 2048")
}
