//! The daily's result, as lines to paste into a chat.

use ratatui::layout::Rect;

use super::format::{count, number};
use super::frame::line;
use super::{Scene, StyleRole};
use crate::game::Game;
use crate::model::time::Day;

/// Each square stands for several values, so the grid does not give the board away.
fn square(exponent: u8) -> char {
    match exponent {
        0 => '⬛',
        1..=2 => '⬜',
        3..=4 => '🟦',
        5..=6 => '🟩',
        7..=8 => '🟨',
        9..=10 => '🟧',
        11 => '🟥',
        _ => '🟪',
    }
}

pub(crate) fn share(
    day: Day,
    game: &Game,
    rank: Option<(usize, usize)>,
    streak: u32,
    invitation: &str,
) -> String {
    let rank = rank.map(|(rank, total)| format!(" · rank {rank} of {total}")).unwrap_or_default();
    let streak =
        if streak > 1 { format!(" · {} running", count(streak.into(), "day")) } else { String::new() };
    let mut text = format!("ssh2048 daily {day}\nScore {}{rank}{streak}\n", number(game.score()));
    for row in game.board().exponents().chunks(game.board().size()) {
        text.extend(row.iter().copied().map(square).chain(['\n']));
    }
    text + invitation + "\n"
}

impl Scene {
    /// The share text without its last line, which may not fit here.
    pub fn share(&mut self, area: Rect, text: &str) {
        for (index, text) in (0..6).zip(text.lines()) {
            self.text(line(area, index), StyleRole::Plain, text.to_owned());
        }
        self.text(line(area, 7), StyleRole::Faint, "Quit, and this stays to be pasted.");
    }
}
