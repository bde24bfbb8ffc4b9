//! The full leaderboard.

use super::{Action, Context, Screen};
use crate::game::{Direction, Mode};
use crate::model::leaderboard::{Category, LeaderboardId, LeaderboardPage};
use crate::model::player::WatchTarget;
use crate::session::destination::Route;
use crate::ui::leaderboard::PAGE_EXTRAS;
use crate::ui::list::Selection;
use crate::ui::{Key, Keys, Scene};

const KEYS: Keys = &[
    ("←→", "mode"),
    ("↑↓", "scroll"),
    ("b", "bots"),
    ("Tab", "week or all"),
    ("Enter", "view"),
    ("Esc", "back"),
];

struct Leaderboard {
    category: Category,
    weekly: bool,
    cursor: Selection,
    /// What is on the screen, so that Enter opens the row that the player sees.
    shown: Option<LeaderboardPage>,
}

pub(in crate::session) fn open(cx: &Context) -> Box<dyn Screen> {
    Box::new(Leaderboard { category: cx.category, weekly: false, cursor: Selection::default(), shown: None })
}

impl Leaderboard {
    fn is_bots(&self) -> bool {
        matches!(self.category, Category::Bots(_))
    }

    fn tabs(&self) -> Vec<Category> {
        let modes = Mode::ALL.iter().copied();
        if self.is_bots() {
            modes.map(Category::Bots).collect()
        } else {
            modes.map(Category::Solo).chain([Category::Daily, Category::Race]).collect()
        }
    }

    fn leaderboard(&self, cx: &Context) -> LeaderboardId {
        if self.weekly { self.category.weekly(cx.now.day()) } else { self.category.main(cx.now.day()) }
    }

    fn view_chosen(&self, cx: &Context) -> Option<Route> {
        let seen =
            self.shown.iter().flat_map(|shown| &shown.rows).find(|row| row.rank == self.cursor.chosen + 1);
        let row = seen.cloned().or_else(|| {
            crate::service::leaderboard::page(cx.visit.viewer(), self.leaderboard(cx), self.cursor.chosen, 1)
                .rows
                .pop()
        })?;
        let watch_target = WatchTarget { player: row.entry.player, bot: self.is_bots() };
        let is_own = watch_target == WatchTarget { player: cx.visit.player(), bot: false };
        Some(if row.live && !is_own { Route::Watch(watch_target) } else { Route::Replay(row.entry.game) })
    }
}

impl Screen for Leaderboard {
    fn key(&mut self, key: Key, cx: &mut Context) -> Option<Action> {
        if self
            .cursor
            .key(key, crate::service::leaderboard::page(cx.visit.viewer(), self.leaderboard(cx), 0, 0).total)
        {
            return Some(Action::Stay);
        }
        let tabs = self.tabs();
        let place = tabs.iter().position(|&tab| tab == self.category).unwrap_or(0);
        match (key, key.direction(), key.letter()) {
            (_, Some(Direction::Left), _) => self.category = tabs[(place + tabs.len() - 1) % tabs.len()],
            (_, Some(Direction::Right), _) => self.category = tabs[(place + 1) % tabs.len()],
            (Key::Tab, ..) => self.weekly = !self.weekly,
            (.., Some('b')) => {
                self.category = match self.category {
                    Category::Bots(mode) => Category::Solo(mode),
                    Category::Solo(mode) => Category::Bots(mode),
                    Category::Daily | Category::Race => Category::Bots(Mode::Classic),
                }
            }
            (.., Some('t')) => return Some(Action::Back),
            (Key::Enter, ..) => return self.view_chosen(cx).map(Action::Open),
            _ => return None,
        }
        (self.cursor, self.shown) = (Selection::default(), None);
        Some(Action::Stay)
    }

    fn draw(&mut self, scene: &mut Scene, cx: &Context) {
        let title = if self.is_bots() { "leaderboard of bots" } else { "leaderboard" };
        let Some(area) = scene.page(&cx.frame(title, KEYS)) else { return };
        let leaderboard = self.leaderboard(cx);
        let view = self.cursor.view(
            crate::service::leaderboard::page(cx.visit.viewer(), leaderboard, 0, 0).total,
            area.height - PAGE_EXTRAS,
        );
        let page = crate::service::leaderboard::page(cx.visit.viewer(), leaderboard, view.start, view.len());
        scene.ranking_page(area, &self.tabs(), &page, self.cursor.chosen);
        self.shown = Some(page);
    }
}
