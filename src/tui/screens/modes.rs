//! The list of modes.

use super::prelude::*;
use crate::game::Mode;
use crate::model::leaderboard::Category;
use crate::service::account;
use crate::text::names;
use crate::tui::components::{SelectList, TableColumn};
use crate::tui::layout::below;

const KEYS: KeyHints = &[hint::CHOOSE, KeyHint::enter(Message::KeyPlay), hint::BACK];
const COLUMNS: &[TableColumn] = &[TableColumn::TEXT.at_least(8), TableColumn::DESCRIPTION];

struct ModesScreen {
    modes: SelectList<Mode>,
}

pub(crate) fn open(cx: &Context) -> impl Screen + use<> {
    let last_played = account::preferences(cx.session()).mode;
    let mut modes = SelectList::new(COLUMNS, Mode::ALL.to_vec());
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

    fn choose_row(&mut self, index: usize) {
        self.modes.choose_row(index);
    }

    fn update(&mut self, cx: &mut Context) {
        self.modes.place(below(cx.page_body(), 2));
    }

    fn view(&self, frame: &mut Frame) {
        let area = frame.page(Labels::new(Message::TitleModes, KEYS));
        frame.text(area, StyleRole::Faint, Message::ModesNote);
        self.modes.view(frame, |&mode| {
            vec![
                names::mode(mode).into(),
                names::rules(Category::Solo(mode)).into(),
            ]
        });
    }
}
