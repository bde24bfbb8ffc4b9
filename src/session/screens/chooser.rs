//! The one screen behind every list: the menu, the modes, live games, past games and races.

use ratatui::layout::Rect;

use super::{Action, Context, Screen};
use crate::ui::list::{Item, Selection};
use crate::ui::{Key, Keys, Scene, StyleRole};

pub(super) trait Choices: Send + 'static {
    type Choice: Send;

    const TITLE: &'static str;
    const KEYS: Keys;
    const LABEL_WIDTH: u16;
    /// Over the labels, and over the details.
    const HEADINGS: Option<(&'static str, &'static str)> = None;
    /// What is shown when there is nothing to choose.
    const EMPTY: &'static str = "";

    /// Brings a list that changes up to date.
    fn refresh(&self, _: &mut Vec<Self::Choice>, _: &mut Selection, _: &Context) {}

    /// Draws what stands above the list, and gives the area that is left.
    fn heading(&self, _: &mut Scene, area: Rect, _: &[Self::Choice]) -> Rect {
        area
    }

    fn item(&self, choice: &Self::Choice, cx: &Context) -> Item;

    fn key(&self, choice: &Self::Choice, key: Key, cx: &mut Context) -> Option<Action>;

    fn screen(self, choices: Vec<Self::Choice>, chosen: usize) -> Box<dyn Screen>
    where
        Self: Sized,
    {
        Box::new(Chooser { kind: self, choices, cursor: Selection::at(chosen) })
    }
}

struct Chooser<C: Choices> {
    kind: C,
    choices: Vec<C::Choice>,
    cursor: Selection,
}

impl<C: Choices> Screen for Chooser<C> {
    fn key(&mut self, key: Key, cx: &mut Context) -> Option<Action> {
        if self.cursor.key(key, self.choices.len()) {
            return Some(Action::Stay);
        }
        self.kind.key(self.choices.get(self.cursor.chosen)?, key, cx)
    }

    fn update(&mut self, cx: &mut Context) -> Action {
        if cx.refreshing {
            self.kind.refresh(&mut self.choices, &mut self.cursor, cx);
        }
        Action::Stay
    }

    fn draw(&mut self, scene: &mut Scene, cx: &Context) {
        let Some(area) = scene.page(&cx.frame(C::TITLE, C::KEYS)) else { return };
        let area = self.kind.heading(scene, area, &self.choices);
        if self.choices.is_empty() {
            scene.paragraph(area, StyleRole::Plain, C::EMPTY);
        }
        let label_width = C::LABEL_WIDTH.min(area.width / 2);
        let headings = C::HEADINGS.filter(|_| !self.choices.is_empty());
        let area = headings.map_or(area, |headings| scene.headings(area, label_width, headings));
        scene.list(area, &mut self.cursor, self.choices.len(), label_width, |index| {
            self.kind.item(&self.choices[index], cx)
        });
    }
}
