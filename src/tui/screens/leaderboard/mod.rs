//! Every table of players: scores, times and ratings, among everyone or among friends.

mod choice;
mod live_table;
mod stored_table;

use ratatui::layout::Rect;

use self::choice::TablePicker;
use self::live_table::LiveTable;
use self::stored_table::StoredTable;
use super::prelude::*;
use crate::model::leaderboard::{Category, Period};
use crate::model::player::WatchTarget;
use crate::model::rank_table::{Achievement, Among, RankedPlayer, TableId};
use crate::model::time::Day;
use crate::tui::components::tabs;
use crate::tui::layout::{below, row, split_at};
use crate::tui::target::MouseTarget;

const KEYS: KeyHints = &[
    KeyHint::several("←→", Message::KeyMode),
    KeyHint::several("↑↓", Message::KeyScroll),
    KeyHint::enter(Message::KeyView),
    hint::PROFILE,
    hint::BACK,
];
/// The tabs, and a gap.
const ROWS_ABOVE_TABLE: u16 = 2;

struct LeaderboardScreen {
    choice: TablePicker,
    /// The table that is shown, if memory has it and it follows each move.
    live: Option<LiveTable>,
    /// Any other table. It is kept, so that only one is ever being read.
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

    fn choose_row(&mut self, index: usize) {
        match &mut self.live {
            Some(live) => live.choose_row(index),
            None => self.stored.choose_row(index),
        }
    }

    fn choose_tab(&mut self, index: usize, _: &mut Context) {
        self.choice.choose_tab(index);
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

    /// Someone else's game in progress is watched, and any other game is replayed.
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
        tabs::view(frame, rest, &names, chosen);
    }
}
