//! Every table of players: scores, times and ratings, among everyone or among friends.

mod tables;

use ratatui::layout::Rect;

use self::tables::{LiveTable, StoredTable};
use super::prelude::*;
use crate::game::{Direction, Mode, value_of};
use crate::model::accounts::WatchTarget;
use crate::model::rankings::{
    Achievement, Among, Category, FIRST_OPENED_EXPONENT, FIRST_TIMED_EXPONENT, Period,
    RankedPlayer, TableChoice, TableId, TableSubject,
};
use crate::model::time::Day;
use crate::service::rankings;
use crate::text::names;
use crate::tui::components::{list, neighbour};
use crate::tui::frame::MouseTarget;
use crate::tui::layout::{below, row, split_at};

const KEYS: KeyHints = &[
    KeyHint::several("←→", Message::KeyMode),
    KeyHint::several("↑↓", Message::KeyScroll),
    KeyHint::enter(Message::KeyView),
    keys::PROFILE,
    keys::BACK,
];
/// Above the table are the tabs, and a gap.
const ROWS_ABOVE_TABLE: u16 = 2;

struct LeaderboardScreen {
    choice: TablePicker,
    /// The table that is shown, if it is in memory and changes with each move.
    live: Option<LiveTable>,
    /// Any other table. There is one of these for the screen, so that only one table is ever being
    /// read.
    stored: StoredTable,
}

pub(crate) fn open(cx: &Context) -> impl Screen + use<> {
    LeaderboardScreen::new(TablePicker::new(cx.category(), None, cx))
}

pub(crate) fn open_daily(day: Day, cx: &Context) -> impl Screen + use<> {
    LeaderboardScreen::new(TablePicker::new(Category::Daily, Some(day), cx))
}

impl Screen for LeaderboardScreen {
    fn input(&mut self, key: Key, cx: &mut Context) -> Option<Action> {
        if self.choice.input(key, cx) {
            self.update(cx);
            return Some(Action::Stay);
        }
        match (key.lowercase(), &mut self.live) {
            (Key::Enter, _) => Some(Action::Open(self.route_to(self.chosen()?, cx))),
            (Key::Char('t'), _) => Some(Action::Back),
            (_, Some(live)) => live.input(key, cx),
            (_, None) => self.stored.input(key),
        }
    }

    fn chosen_player(&self) -> Option<PlayerId> {
        Some(self.chosen()?.player)
    }

    fn update(&mut self, cx: &mut Context) {
        let today = cx.now().day();
        let area = below(cx.page_body(), ROWS_ABOVE_TABLE);
        match (self.choice.table(today), self.choice.among()) {
            (TableId::Scores(id), Among::Everyone) if !matches!(id.period, Period::Day(day) if day < today) =>
            {
                self.live.take_if(|live| live.id() != id);
                self.live
                    .get_or_insert_with(|| LiveTable::new(id))
                    .update(area, cx);
                self.stored.forget();
            }
            (id, among) => {
                self.live = None;
                self.stored.update(id, among, area, cx);
            }
        }
    }

    fn view(&self, frame: &mut Frame) {
        let area = frame.page(Labels::new(self.choice.title(), KEYS));
        self.view_tabs(frame, row(area, 0));
        match &self.live {
            Some(live) => live.view(frame),
            None => self.stored.view(frame),
        }
        frame.keys(frame.layout().notice, self.choice.keys());
    }
}

impl LeaderboardScreen {
    fn new(choice: TablePicker) -> LeaderboardScreen {
        LeaderboardScreen {
            choice,
            live: None,
            stored: StoredTable::new(),
        }
    }

    fn chosen(&self) -> Option<RankedPlayer> {
        match &self.live {
            Some(live) => live.chosen(),
            None => self.stored.chosen().cloned(),
        }
    }

    /// Returns where a row leads. Someone else's game in progress is watched, and any other game is
    /// replayed.
    fn route_to(&self, chosen: RankedPlayer, cx: &Context) -> Route {
        let target = WatchTarget {
            player: chosen.player,
            bot: self.choice.is_for_bots(),
        };
        let is_own = target.player == cx.player() && !target.bot;
        match chosen.achievement {
            Achievement::Rating(_) => Route::Profile(chosen.player),
            Achievement::Game {
                live: true,
                ms: None,
                ..
            } if !is_own => Route::Watch(target),
            Achievement::Game { entry, .. } => Route::Replay(entry.game),
        }
    }

    fn view_tabs(&self, frame: &mut Frame, area: Rect) {
        let (scope, key) = self.choice.scope(frame.now().day());
        let (rest, scope_area) = split_at(area, area.width - frame.width_of(scope.clone()));
        frame.text(scope_area, StyleRole::Strong, scope);
        frame.add_target(scope_area, MouseTarget::Key(key));
        let (names, chosen) = self.choice.tab_names();
        list::view_tabs(frame, rest, &names, chosen);
    }
}

const PERIOD: KeyHint = KeyHint::new("Tab", Key::Tab, Message::KeyPeriod);
const FRIENDS: KeyHint = KeyHint::letter("f", Message::KeyFriends);
const FASTEST: KeyHint = KeyHint::letter("e", Message::KeyFastest);
const SCORES: KeyHint = KeyHint::letter("e", Message::KeyScores);
const BOTS: KeyHint = KeyHint::letter("b", Message::KeyBots);
const EARLIER: KeyHint = KeyHint::letter("-", Message::KeyEarlier);
const LATER: KeyHint = KeyHint::letter("+", Message::KeyLater);
const SMALLER: KeyHint = KeyHint::letter("-", Message::KeySmaller);
const LARGER: KeyHint = KeyHint::letter("+", Message::KeyLarger);
/// The exponent of 131072, the largest tile that a classic board can hold.
const LAST_EXPONENT: u8 = 17;

struct TablePicker {
    /// The tabs, in the order that they had when the screen opened, so that none moves under the player.
    subjects: Vec<TableSubject>,
    /// The choice keeps the options that do not apply to its subject, for when the player goes to
    /// another tab.
    choice: TableChoice,
    among: Among,
    /// The tile of the table of the fastest that was last shown.
    last_exponent: u8,
}

impl TablePicker {
    pub fn new(category: Category, day: Option<Day>, cx: &Context) -> TablePicker {
        TablePicker {
            subjects: rankings::subjects(cx.viewer()),
            choice: TableChoice {
                bots: matches!(category, Category::Bots(_)),
                day,
                ..TableSubject::from(category).into()
            },
            among: Among::Everyone,
            last_exponent: FIRST_OPENED_EXPONENT,
        }
    }

    pub fn table(&self, today: Day) -> TableId {
        self.choice.nearest_table(today)
    }

    pub fn among(&self) -> Among {
        self.among
    }

    pub fn is_for_bots(&self) -> bool {
        self.choice.bots
    }

    /// Handles a key, and returns false if it is not one that chooses a table.
    pub fn input(&mut self, key: Key, cx: &mut Context) -> bool {
        let (subject, is_timed) = (self.choice.subject(), self.choice.exponent.is_some());
        match (key.lowercase(), key.direction()) {
            (Key::Char('b'), _) => self.set_measure(!self.choice.bots, None),
            (Key::Char('e'), _) => {
                self.set_measure(false, (!is_timed).then_some(self.last_exponent))
            }
            (Key::Char('f'), _) if self.among == Among::Everyone => self.among = Among::Friends,
            (Key::Char('f'), _) => self.among = Among::Everyone,
            (Key::Char('-' | '[' | ',' | '<'), _) => self.step(-1, cx.now().day()),
            (Key::Char('+' | ']' | '.' | '>' | '='), _) => self.step(1, cx.now().day()),
            (Key::ClickTab(index), _) => {
                self.choice.subject = self.tabs().get(index as usize).copied()
            }
            (Key::Tab, _) if subject == TableSubject::Daily => {
                cx.inform(Message::LeaderboardDailyOnly)
            }
            (Key::Tab, _) if subject == TableSubject::Rating || is_timed => {
                cx.inform(Message::LeaderboardNoWeeks)
            }
            (Key::Tab, _) => self.choice.week = !self.choice.week,
            (_, Some(side @ (Direction::Left | Direction::Right))) => {
                self.choice.subject = Some(neighbour(&self.tabs(), subject, side))
            }
            _ => return false,
        }
        true
    }

    /// Returns the names of the tabs, and the index of the chosen one.
    pub fn tab_names(&self) -> (Vec<Message>, usize) {
        let name = |tab: &TableSubject| names::table(*tab);
        let tabs = self.tabs();
        let chosen = tabs
            .iter()
            .position(|&tab| tab == self.choice.subject())
            .unwrap_or(0);
        (tabs.iter().map(name).collect(), chosen)
    }

    pub fn title(&self) -> Text {
        let title = match self.choice.exponent {
            Some(_) => Message::TitleFastest,
            None if self.choice.bots => Message::TitleLeaderboardOfBots,
            None => Message::TitleLeaderboard,
        };
        match self.among {
            Among::Everyone => title.into(),
            Among::Friends => Message::TitleAmongFriends.with("title", title),
        }
    }

    /// Returns the period, the day or the tile, and the key that a click on it presses.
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
        match (self.choice.subject(), self.choice.exponent) {
            (TableSubject::Daily, _) => &[EARLIER, LATER, FRIENDS, BOTS],
            (TableSubject::Rating, _) => &[FRIENDS],
            (_, Some(_)) => &[SMALLER, LARGER, FRIENDS, SCORES],
            _ => &[PERIOD, FRIENDS, FASTEST, BOTS],
        }
    }

    fn tabs(&self) -> Vec<TableSubject> {
        let has_measure = |tab: &TableSubject| {
            (!self.choice.bots && self.choice.exponent.is_none())
                || matches!(tab, TableSubject::Mode(_))
        };
        self.subjects.iter().copied().filter(has_measure).collect()
    }

    /// Goes to the next day or tile, or with -1 to the one before.
    fn step(&mut self, by: i8, today: Day) {
        if self.choice.subject() == TableSubject::Daily {
            let day = Day(self.choice.day.unwrap_or(today).0 + i64::from(by));
            self.choice.day = Some(day).filter(|&day| day < today);
        } else if let Some(exponent) = &mut self.choice.exponent {
            *exponent = exponent
                .saturating_add_signed(by)
                .clamp(FIRST_TIMED_EXPONENT, LAST_EXPONENT);
            self.last_exponent = *exponent;
        }
    }

    /// Chooses the bots' scores, or the times to a tile. Only the modes have either.
    fn set_measure(&mut self, bots: bool, exponent: Option<u8>) {
        (self.choice.bots, self.choice.exponent) = (bots, exponent);
        if !self.tabs().contains(&self.choice.subject()) {
            self.choice.subject = Some(TableSubject::Mode(Mode::Classic));
        }
    }
}
