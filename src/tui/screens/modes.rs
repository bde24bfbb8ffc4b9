//! The list of modes.

use super::prelude::*;
use crate::game::Mode;
use crate::service::account;
use crate::text::rules;
use crate::tui::components::{ListFormat, ListRow, SelectList};
use crate::tui::layout::below;

const KEYS: KeyHints = &[("↑↓", "choose"), ("Enter", "play"), ("Esc", "back")];
const LIST: ListFormat = ListFormat {
    label_width: 9,
    headings: None,
    when_empty: "",
};

struct ModesScreen {
    modes: SelectList<Mode>,
}

pub(crate) fn open(cx: &Context) -> impl Screen + use<> {
    let last_played = account::preferences(cx.session()).mode;
    let mut modes = SelectList::new(&LIST, Mode::ALL.to_vec());
    modes.choose(|&mode| mode == last_played);
    ModesScreen { modes }
}

impl Screen for ModesScreen {
    fn input(&mut self, key: Key, _: &mut Context) -> Option<Action> {
        match key {
            Key::Enter => Some(Action::Open(Route::Play(self.modes.chosen().copied()))),
            _ => self.modes.input(key),
        }
    }

    fn update(&mut self, cx: &mut Context) {
        self.modes.place(below(cx.page_body(), 2));
    }

    fn view(&self, frame: &mut Frame) {
        let area = frame.page(Labels::new("modes", KEYS));
        frame.text(area, StyleRole::Faint, "Each keeps its own game.");
        self.modes.view(frame, |&mode| {
            ListRow::new(mode.name(), rules::of_mode(mode))
        });
    }
}
