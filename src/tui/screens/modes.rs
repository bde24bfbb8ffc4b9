//! The list of modes.

use super::prelude::*;
use crate::game::{Direction, Game, Mode, Seed};
use crate::model::leaderboard::Category;
use crate::service::account;
use crate::text::names;
use crate::text::table::{Medium, Table};
use crate::tui::components::{SelectList, view_preview};
use crate::tui::layout::below;

const KEYS: KeyHints = &[hint::CHOOSE, KeyHint::enter(Message::KeyPlay), hint::BACK];
/// The note and the list, with their gaps.
const ROWS_ABOVE_PREVIEW: u16 = 9;
const ROWS_FOR_RULES: u16 = 3;
/// A narrower page has the rules below the list, and not in it.
const WIDE_PAGE: u16 = 64;

struct ModesScreen {
    modes: SelectList<Mode>,
}

pub(crate) fn open(cx: &Context) -> impl Screen + use<> {
    let last_played = account::preferences(cx.session()).mode;
    let mut modes = SelectList::new(Mode::ALL.to_vec());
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
        self.modes.view(frame, |modes| {
            Table::of(Medium::Screen, modes)
                .text("", |&mode| names::mode(mode))
                .at_least(8)
                .description(|&mode| names::rules(Category::Solo(mode)))
                .build()
        });
        if let Some(&mode) = self.modes.chosen() {
            let rules = if area.width < WIDE_PAGE {
                ROWS_FOR_RULES
            } else {
                0
            };
            view_preview(
                frame,
                below(area, ROWS_ABOVE_PREVIEW + rules),
                &sample_game(mode),
            );
        }
    }
}

/// The same few moves each time, to show what the mode looks like.
fn sample_game(mode: Mode) -> Game {
    use Direction::{Down, Left, Right};
    let mut game = Game::new(mode, Seed::from([0; 32]));
    let moves = [Down, Left, Down, Right].into_iter().cycle();
    for direction in moves.take(mode.size().pow(3)) {
        game.play(direction);
    }
    game
}
