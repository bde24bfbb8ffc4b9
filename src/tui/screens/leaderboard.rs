//! The full leaderboard, with a tab for each mode.

use ratatui::layout::{Alignment, Rect};
use ratatui::widgets::Tabs;

use super::prelude::*;
use crate::game::Mode;
use crate::model::leaderboard::{Category, LeaderboardId, LeaderboardPage, LeaderboardRow};
use crate::model::player::WatchTarget;
use crate::service::leaderboard;
use crate::text::format::count;
use crate::tui::components::{Selection, neighbour};
use crate::tui::layout::{below, row, split_at};
use crate::tui::widgets::RankLine;

const KEYS: KeyHints = &[
    ("←→", "mode"),
    ("↑↓", "scroll"),
    ("b", "bots"),
    ("Tab", "week or all"),
    ("Enter", "view"),
    ("Esc", "back"),
];
const DAILY_KEYS: KeyHints = &[
    ("←→", "mode"),
    ("↑↓", "scroll"),
    ("b", "bots"),
    ("Enter", "view"),
    ("Esc", "back"),
];
const HEADINGS: &str = "SCORE   LARGEST      MOVES";
/// The tabs, a gap and the headings.
const ROWS_ABOVE_LIST: u16 = 3;
/// A narrower page shows only the chosen tab, and fewer columns.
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
                cx.inform("The daily is ranked by day only.");
                return Some(Action::Stay);
            }
            (Key::Tab, _) => self.is_weekly = !self.is_weekly,
            (_, Some(side)) => self.category = neighbour(&self.tabs(), self.category, side),
            _ => return None,
        }
        self.selection = Selection::default();
        self.page = LeaderboardPage::empty(self.id(cx));
        Some(Action::Stay)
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

    fn view(&self, frame: &mut Frame) {
        let title = if self.is_for_bots() {
            "leaderboard of bots"
        } else {
            "leaderboard"
        };
        let keys = match self.category {
            Category::Daily => DAILY_KEYS,
            _ => KEYS,
        };
        let area = frame.page(Labels::new(title, keys));
        self.view_tabs(frame, row(area, 0));

        let headings_width = if area.width >= WIDE_PAGE {
            HEADINGS.len() as u16
        } else {
            0
        };
        let (total_area, headings_area) = split_at(row(area, 2), area.width - headings_width);
        let total = count(self.page.total as u64, "player");
        frame.text(total_area, StyleRole::Faint, format!("{total}   ● playing"));
        frame.text(headings_area, StyleRole::Faint, HEADINGS);
        self.view_rows(frame, below(area, ROWS_ABOVE_LIST));
    }
}

impl LeaderboardScreen {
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
        let categories = if area.width >= WIDE_PAGE {
            self.tabs()
        } else {
            vec![self.category]
        };
        let titles: Vec<_> = categories
            .iter()
            .map(|category| format!(" {} ", category.name()))
            .collect();
        let (tabs_area, rest) = split_at(area, titles.concat().len() as u16);
        let tabs = Tabs::new(titles)
            .select(
                categories
                    .iter()
                    .position(|&category| category == self.category),
            )
            .style(frame.style(StyleRole::Faint))
            .highlight_style(frame.style(StyleRole::Badge))
            .padding("", "")
            .divider("");
        frame.render_widget(tabs, tabs_area);
        frame.aligned_text(
            rest,
            Alignment::Right,
            StyleRole::Strong,
            self.page.id.period.name(),
        );
    }

    fn view_rows(&self, frame: &mut Frame, area: Rect) {
        if self.page.rows.is_empty() {
            frame.paragraph(
                below(area, 1),
                StyleRole::Plain,
                "Nobody has a score here yet.",
            );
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
    }
}

fn with_bots_toggled(category: Category) -> Category {
    match category {
        Category::Bots(mode) => Category::Solo(mode),
        Category::Solo(mode) => Category::Bots(mode),
        Category::Daily | Category::Race => Category::Bots(Mode::Classic),
    }
}
