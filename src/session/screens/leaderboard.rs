//! The full leaderboard.

use super::{Context, Screen, Step};
use crate::game::{Direction, Mode};
use crate::model::player::Performer;
use crate::model::ranking::{Contest, Excerpt, Ladder};
use crate::session::destination::Destination;
use crate::ui::leaderboard::PAGE_EXTRAS;
use crate::ui::list::Cursor;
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
    contest: Contest,
    weekly: bool,
    cursor: Cursor,
    /// What is on the screen, so that Enter opens the row that the player sees.
    shown: Option<Excerpt>,
}

pub(in crate::session) fn open(cx: &Context) -> Box<dyn Screen> {
    Box::new(Leaderboard { contest: cx.contest, weekly: false, cursor: Cursor::default(), shown: None })
}

impl Leaderboard {
    fn is_bots(&self) -> bool {
        matches!(self.contest, Contest::Bots(_))
    }

    fn tabs(&self) -> Vec<Contest> {
        let modes = Mode::ALL.iter().copied();
        if self.is_bots() {
            modes.map(Contest::Bots).collect()
        } else {
            modes.map(Contest::Solo).chain([Contest::Daily, Contest::Race]).collect()
        }
    }

    fn ladder(&self, cx: &Context) -> Ladder {
        self.contest.ladder(self.weekly, cx.now.day())
    }

    fn view_chosen(&self, cx: &Context) -> Option<Destination> {
        let seen =
            self.shown.iter().flat_map(|shown| &shown.rows).find(|row| row.rank == self.cursor.chosen + 1);
        let row =
            seen.cloned().or_else(|| cx.visit.page(self.ladder(cx), self.cursor.chosen, 1).rows.pop())?;
        let performer = Performer { player: row.entry.player, bot: self.is_bots() };
        let is_own = performer == Performer { player: cx.visit.player, bot: false };
        Some(if row.live && !is_own {
            Destination::Watch(performer)
        } else {
            Destination::Replay(Some(row.entry.game))
        })
    }
}

impl Screen for Leaderboard {
    fn key(&mut self, key: Key, cx: &mut Context) -> Option<Step> {
        if self.cursor.key(key, cx.visit.page(self.ladder(cx), 0, 0).total) {
            return Some(Step::Stay);
        }
        let tabs = self.tabs();
        let place = tabs.iter().position(|&tab| tab == self.contest).unwrap_or(0);
        match (key, key.direction(), key.letter()) {
            (_, Some(Direction::Left), _) => self.contest = tabs[(place + tabs.len() - 1) % tabs.len()],
            (_, Some(Direction::Right), _) => self.contest = tabs[(place + 1) % tabs.len()],
            (Key::Tab, ..) => self.weekly = !self.weekly,
            (.., Some('b')) => {
                self.contest = match self.contest {
                    Contest::Bots(mode) => Contest::Solo(mode),
                    Contest::Solo(mode) => Contest::Bots(mode),
                    Contest::Daily | Contest::Race => Contest::Bots(Mode::Classic),
                }
            }
            (.., Some('t')) => return Some(Step::Back),
            (Key::Enter, ..) => return self.view_chosen(cx).map(Step::Open),
            _ => return None,
        }
        (self.cursor, self.shown) = (Cursor::default(), None);
        Some(Step::Stay)
    }

    fn draw(&mut self, scene: &mut Scene, cx: &Context) {
        let title = if self.is_bots() { "leaderboard of bots" } else { "leaderboard" };
        let Some(area) = scene.page(&cx.frame(title, KEYS)) else { return };
        let ladder = self.ladder(cx);
        let view = self.cursor.view(cx.visit.page(ladder, 0, 0).total, area.height - PAGE_EXTRAS);
        let page = cx.visit.page(ladder, view.start, view.len());
        scene.ranking_page(area, &self.tabs(), &page, self.cursor.chosen);
        self.shown = Some(page);
    }
}
