//! The full leaderboard, with a tab for each mode.

use ratatui::layout::{Alignment, Rect};
use ratatui::widgets::Tabs;

use super::prelude::*;
use crate::game::{Direction, Mode};
use crate::model::leaderboard::{
    Category, LeaderboardId, LeaderboardPage, LeaderboardRow, ShownScores,
};
use crate::model::player::WatchTarget;
use crate::service::leaderboard;
use crate::text::names;
use crate::tui::components::{Selection, neighbour};
use crate::tui::layout::{below, row, split_at};
use crate::tui::target::MouseTarget;
use crate::tui::widgets::{RankLine, width};

const MODE: KeyHint = KeyHint::several("←→", Message::KeyMode);
const SCROLL: KeyHint = KeyHint::several("↑↓", Message::KeyScroll);
const BOTS: KeyHint = KeyHint::letter("b", Message::KeyBots);
const PERIOD: KeyHint = KeyHint::new("Tab", Key::Tab, Message::KeyPeriod);
const VIEW: KeyHint = KeyHint::enter(Message::KeyView);
const KEYS: KeyHints = &[MODE, SCROLL, PERIOD, BOTS, VIEW, hint::BACK];
const DAILY_KEYS: KeyHints = &[MODE, SCROLL, BOTS, VIEW, hint::BACK];
/// The tabs, a gap and the headings.
const ROWS_ABOVE_LIST: u16 = 3;
/// A narrower page has fewer columns.
const WIDE_PAGE: u16 = 60;

struct LeaderboardScreen {
    category: Category,
    is_weekly: bool,
    selection: Selection,
    /// What is on the screen, so that Enter opens the row that the player sees.
    page: LeaderboardPage,
}

pub(crate) fn open(cx: &Context) -> impl Screen + use<> {
    let category = cx.category();
    let page = LeaderboardPage::empty(category.main(cx.now().day()));
    LeaderboardScreen {
        category,
        is_weekly: false,
        selection: Selection::default(),
        page,
    }
}

impl Screen for LeaderboardScreen {
    fn input(&mut self, key: Key, cx: &mut Context) -> Option<Action> {
        let total = leaderboard::own_rank(cx.viewer(), self.id(cx)).total;
        if self.selection.input(key, total) {
            return Some(Action::Stay);
        }
        match (key.lowercase(), key.direction()) {
            (Key::Enter, _) => return self.route_to_chosen(cx).map(Action::Open),
            (Key::Char('t'), _) => return Some(Action::Back),
            (Key::Char('b'), _) => self.category = with_bots_toggled(self.category),
            (Key::Tab, _) if self.category == Category::Daily => {
                cx.inform(Message::LeaderboardDailyOnly);
                return Some(Action::Stay);
            }
            (Key::Tab, _) => self.is_weekly = !self.is_weekly,
            (_, Some(side)) => self.category = neighbour(&self.tabs(), self.category, side),
            _ => return None,
        }
        self.go_to_top(cx);
        Some(Action::Stay)
    }

    fn choose_row(&mut self, index: usize) {
        self.selection.choose(index);
    }

    fn choose_tab(&mut self, index: usize, cx: &mut Context) {
        self.category = self.tabs()[index];
        self.go_to_top(cx);
    }

    fn update(&mut self, cx: &mut Context) {
        let id = self.id(cx);
        let total = leaderboard::own_rank(cx.viewer(), id).total;
        // The last row is for the viewer's own rank.
        self.selection
            .scroll(total, cx.page_body().height - ROWS_ABOVE_LIST - 1);
        let visible = self.selection.visible(total);
        self.page = leaderboard::page(cx.viewer(), id, visible.start, visible.len());
    }

    fn shown_scores(&self) -> ShownScores {
        self.page.shown()
    }

    fn view(&self, frame: &mut Frame) {
        let title = if self.is_for_bots() {
            Message::TitleLeaderboardOfBots
        } else {
            Message::TitleLeaderboard
        };
        let keys = match self.category {
            Category::Daily => DAILY_KEYS,
            _ => KEYS,
        };
        let area = frame.page(Labels::new(title, keys));
        self.view_tabs(frame, row(area, 0));
        self.view_headings(frame, row(area, 2));
        self.view_rows(frame, below(area, ROWS_ABOVE_LIST));
        frame.scroll_with_wheel();
    }
}

impl LeaderboardScreen {
    fn go_to_top(&mut self, cx: &Context) {
        self.selection = Selection::default();
        self.page = LeaderboardPage::empty(self.id(cx));
    }

    fn is_for_bots(&self) -> bool {
        matches!(self.category, Category::Bots(_))
    }

    fn tabs(&self) -> Vec<Category> {
        let modes = Mode::ALL.iter().copied();
        if self.is_for_bots() {
            modes.map(Category::Bots).collect()
        } else {
            modes
                .map(Category::Solo)
                .chain([Category::Daily, Category::Race])
                .collect()
        }
    }

    fn id(&self, cx: &Context) -> LeaderboardId {
        let today = cx.now().day();
        if self.is_weekly {
            self.category.weekly(today)
        } else {
            self.category.main(today)
        }
    }

    fn is_chosen(&self, line: &LeaderboardRow) -> bool {
        line.rank == self.selection.chosen() + 1
    }

    /// Someone else's game in progress is watched, and any other game is replayed.
    fn route_to_chosen(&self, cx: &Context) -> Option<Route> {
        let chosen = match self.page.rows.iter().find(|line| self.is_chosen(line)) {
            Some(shown) => shown.clone(),
            // Keys that arrive together can choose a row before it has been drawn.
            None => leaderboard::page(cx.viewer(), self.id(cx), self.selection.chosen(), 1)
                .rows
                .pop()?,
        };
        let target = WatchTarget {
            player: chosen.entry.player,
            bot: self.is_for_bots(),
        };
        let is_own = target.player == cx.player() && !target.bot;
        Some(if chosen.live && !is_own {
            Route::Watch(target)
        } else {
            Route::Replay(chosen.entry.game)
        })
    }

    fn view_tabs(&self, frame: &mut Frame, area: Rect) {
        let period = names::period(self.page.id.period);
        let (mut rest, period_area) = split_at(area, area.width - frame.width_of(period));
        frame.text(period_area, StyleRole::Strong, period);
        frame.add_target(period_area, MouseTarget::Key(Key::Tab));

        let (titles, targets): (Vec<_>, Vec<_>) =
            self.tabs_in(frame, rest.width).into_iter().unzip();
        let chosen = tab_title(frame, self.category);
        let tabs = Tabs::new(titles.clone())
            .select(titles.iter().position(|title| *title == chosen))
            .style(frame.style(StyleRole::Faint))
            .highlight_style(frame.style(StyleRole::Badge))
            .padding("", "")
            .divider("");
        frame.render_widget(tabs, rest);
        for (title, target) in titles.iter().zip(targets) {
            let (tab, after) = split_at(rest, width(title) as u16);
            frame.add_target(tab, target);
            rest = after;
        }
    }

    /// All tabs if they fit. Otherwise the chosen one, between arrows that lead to the others.
    fn tabs_in(&self, frame: &Frame, columns: u16) -> Vec<(String, MouseTarget)> {
        let tab = |(index, category)| (tab_title(frame, category), MouseTarget::Tab(index));
        let all: Vec<_> = self.tabs().into_iter().enumerate().map(tab).collect();
        if all.iter().map(|(title, _)| width(title)).sum::<usize>() < columns.into() {
            return all;
        }
        let press = |direction| MouseTarget::Key(Key::Arrow(direction));
        vec![
            ("← ".to_owned(), press(Direction::Left)),
            (tab_title(frame, self.category), press(Direction::Right)),
            (" → ".to_owned(), press(Direction::Right)),
        ]
    }

    fn view_headings(&self, frame: &mut Frame, mut area: Rect) {
        if area.width >= WIDE_PAGE {
            let labels = [Message::LabelMoves, Message::LabelTile, Message::LabelScore];
            for (label, columns) in labels.into_iter().zip(RankLine::WIDE_COLUMNS) {
                let (rest, column) = split_at(area, area.width - columns);
                frame.aligned_text(column, Alignment::Right, StyleRole::Faint, label);
                area = rest;
            }
        }
        let total = frame.translate(Message::Players.with("count", self.page.total));
        let with_legend = format!("{total}   {}", frame.translate(Message::LegendPlaying));
        let text = frame.first_that_fits(area.width, [with_legend.into(), total.into()]);
        frame.text(area, StyleRole::Faint, text);
    }

    fn view_rows(&self, frame: &mut Frame, area: Rect) {
        if self.page.rows.is_empty() {
            frame.paragraph(below(area, 1), StyleRole::Plain, Message::LeaderboardEmpty);
        }
        for (line, line_area) in self.page.rows.iter().zip(area.rows()) {
            self.view_row(frame, line_area, line);
        }
        if let Some(own) = &self.page.own
            && !self.page.rows.contains(own)
        {
            self.view_row(frame, row(area, area.height - 1), own);
        }
    }

    fn view_row(&self, frame: &mut Frame, area: Rect, line: &LeaderboardRow) {
        let mut widget = RankLine::new(line, &self.page, frame.theme());
        if area.width >= WIDE_PAGE {
            widget = widget.wide(line.entry.moves);
        }
        if self.is_chosen(line) {
            widget = widget.chosen();
        }
        frame.render_widget(widget, area);
        frame.add_target(area, MouseTarget::RowToOpen(line.rank - 1));
    }
}

fn tab_title(frame: &Frame, category: Category) -> String {
    format!(" {} ", frame.translate(names::category(category)))
}

fn with_bots_toggled(category: Category) -> Category {
    match category {
        Category::Bots(mode) => Category::Solo(mode),
        Category::Solo(mode) => Category::Bots(mode),
        Category::Daily | Category::Race => Category::Bots(Mode::Classic),
    }
}
