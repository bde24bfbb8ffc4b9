//! Which table the player has chosen, and how keys change that.

use crate::game::{Direction, Mode, value_of};
use crate::model::leaderboard::{Category, Period};
use crate::model::rank_table::{Among, TableId};
use crate::model::speed::{FIRST_OPENED_EXPONENT, FIRST_TIMED_EXPONENT};
use crate::model::table_choice::TableSubject;
use crate::model::time::Day;
use crate::service::leaderboard;
use crate::text::names;
use crate::tui::components::neighbour;
use crate::tui::screens::prelude::*;

const PERIOD: KeyHint = KeyHint::new("Tab", Key::Tab, Message::KeyPeriod);
const FRIENDS: KeyHint = KeyHint::letter("f", Message::KeyFriends);
const FASTEST: KeyHint = KeyHint::letter("e", Message::KeyFastest);
const SCORES: KeyHint = KeyHint::letter("e", Message::KeyScores);
const BOTS: KeyHint = KeyHint::letter("b", Message::KeyBots);
const EARLIER: KeyHint = KeyHint::letter("-", Message::KeyEarlier);
const LATER: KeyHint = KeyHint::letter("+", Message::KeyLater);
const SMALLER: KeyHint = KeyHint::letter("-", Message::KeySmaller);
const LARGER: KeyHint = KeyHint::letter("+", Message::KeyLarger);
/// That of 131072, the largest tile that a classic board can hold.
const LAST_EXPONENT: u8 = 17;

/// What the tabs of the modes rank.
#[derive(Clone, Copy, PartialEq)]
enum Measure {
    Scores,
    BotScores,
    Times,
}

pub(super) struct TablePicker {
    /// In the order that they had when the screen opened, so that no tab moves under the player.
    subjects: Vec<TableSubject>,
    tab: TableSubject,
    measure: Measure,
    is_weekly: bool,
    among: Among,
    /// Of the tile that the times are to.
    exponent: u8,
    /// Which daily is shown. 0 is today's.
    days_back: u16,
}

impl TablePicker {
    pub fn new(category: Category, cx: &Context) -> TablePicker {
        let measure = match category {
            Category::Bots(_) => Measure::BotScores,
            _ => Measure::Scores,
        };
        TablePicker {
            subjects: leaderboard::subjects(cx.viewer()),
            tab: category.into(),
            measure,
            is_weekly: false,
            among: Among::Everyone,
            exponent: FIRST_OPENED_EXPONENT,
            days_back: 0,
        }
    }

    pub fn daily(day: Day, cx: &Context) -> TablePicker {
        TablePicker {
            days_back: (cx.now().day().0 - day.0).try_into().unwrap_or(0),
            ..TablePicker::new(Category::Daily, cx)
        }
    }

    pub fn table(&self, today: Day) -> TableId {
        let category = match (self.tab, self.measure) {
            (TableSubject::Rating, _) => return TableId::Ratings,
            (TableSubject::Mode(mode), Measure::Times) => {
                let exponent = self.exponent;
                return TableId::Fastest { mode, exponent };
            }
            (TableSubject::Daily, _) => {
                let day = Day(today.0 - i64::from(self.days_back));
                return TableId::Scores(Category::Daily.main(day));
            }
            (TableSubject::Mode(mode), Measure::Scores) => Category::Solo(mode),
            (TableSubject::Mode(mode), Measure::BotScores) => Category::Bots(mode),
            (TableSubject::Race, _) => Category::Race,
        };
        TableId::Scores(match self.is_weekly {
            true => category.weekly(today),
            false => category.main(today),
        })
    }

    pub fn among(&self) -> Among {
        self.among
    }

    pub fn is_for_bots(&self) -> bool {
        self.measure == Measure::BotScores
    }

    /// Says whether the key is one that chooses a table.
    pub fn input(&mut self, key: Key, cx: &mut Context) -> bool {
        match (key.lowercase(), key.direction()) {
            (Key::Char('b'), _) => self.toggle(Measure::BotScores),
            (Key::Char('e'), _) => self.toggle(Measure::Times),
            (Key::Char('f'), _) if self.among == Among::Everyone => self.among = Among::Friends,
            (Key::Char('f'), _) => self.among = Among::Everyone,
            (Key::Char('-' | '[' | ',' | '<'), _) => self.step(-1),
            (Key::Char('+' | ']' | '.' | '>' | '='), _) => self.step(1),
            (Key::Tab, _) if self.has_weeks() => self.is_weekly = !self.is_weekly,
            (Key::Tab, _) if self.tab == TableSubject::Daily => {
                cx.inform(Message::LeaderboardDailyOnly)
            }
            (Key::Tab, _) => cx.inform(Message::LeaderboardNoWeeks),
            (_, Some(side @ (Direction::Left | Direction::Right))) => {
                self.tab = neighbour(&self.tabs(), self.tab, side)
            }
            _ => return false,
        }
        true
    }

    pub fn choose_tab(&mut self, index: usize) {
        self.tab = self.tabs()[index];
    }

    /// The names of the tabs, and the index of the chosen one.
    pub fn tab_names(&self) -> (Vec<Message>, usize) {
        let name = |tab: &TableSubject| names::table(*tab);
        let tabs = self.tabs();
        let chosen = tabs.iter().position(|&tab| tab == self.tab).unwrap_or(0);
        (tabs.iter().map(name).collect(), chosen)
    }

    pub fn title(&self) -> Text {
        let title = match self.measure {
            Measure::Scores => Message::TitleLeaderboard,
            Measure::BotScores => Message::TitleLeaderboardOfBots,
            Measure::Times => Message::TitleFastest,
        };
        match self.among {
            Among::Everyone => title.into(),
            Among::Friends => Message::TitleAmongFriends.with("title", title),
        }
    }

    /// The period, the day or the tile, and the key that a click on it presses.
    pub fn scope(&self, today: Day) -> (Text, Key) {
        match self.table(today) {
            TableId::Scores(id) => match id.period {
                Period::Day(day) if day < today => (day.to_string().into(), Key::Char('-')),
                Period::Day(_) => (Message::PeriodDay.into(), Key::Char('-')),
                period => (names::period(period).into(), Key::Tab),
            },
            TableId::Fastest { exponent, .. } => {
                let tile = value_of(exponent).to_string();
                (Message::ToTile.with("tile", tile), Key::Char('+'))
            }
            TableId::Ratings => (Text::EMPTY, Key::Tab),
        }
    }

    pub fn keys(&self) -> KeyHints {
        match (self.tab, self.measure) {
            (TableSubject::Daily, _) => &[EARLIER, LATER, FRIENDS, BOTS],
            (TableSubject::Rating, _) => &[FRIENDS],
            (_, Measure::Times) => &[SMALLER, LARGER, FRIENDS, SCORES],
            _ => &[PERIOD, FRIENDS, FASTEST, BOTS],
        }
    }

    fn tabs(&self) -> Vec<TableSubject> {
        let has_measure = |tab: &TableSubject| {
            self.measure == Measure::Scores || matches!(tab, TableSubject::Mode(_))
        };
        self.subjects.iter().copied().filter(has_measure).collect()
    }

    fn has_weeks(&self) -> bool {
        let is_one_table = matches!(self.tab, TableSubject::Daily | TableSubject::Rating);
        !is_one_table && self.measure != Measure::Times
    }

    fn toggle(&mut self, measure: Measure) {
        self.measure = if self.measure == measure {
            Measure::Scores
        } else {
            measure
        };
        if !self.tabs().contains(&self.tab) {
            self.tab = TableSubject::Mode(Mode::Classic);
        }
    }

    /// Goes to the next day or tile, or with -1 to the one before.
    fn step(&mut self, by: i8) {
        if self.tab == TableSubject::Daily {
            self.days_back = self.days_back.saturating_add_signed((-by).into());
        } else if self.measure == Measure::Times {
            let exponent = self.exponent.saturating_add_signed(by);
            self.exponent = exponent.clamp(FIRST_TIMED_EXPONENT, LAST_EXPONENT);
        }
    }
}
