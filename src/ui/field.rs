//! A line of text being typed.

use ratatui::layout::Rect;
use unicode_normalization::char::is_combining_mark;

use super::frame::{below, line, split};
use super::{Key, Scene, StyleRole};
use crate::model::name::{plain_text, width};

const CELLS: u16 = 24;
const MAX_BYTES: usize = 256;

#[derive(Debug, Default)]
pub(crate) struct TextInput {
    pub text: String,
}

impl TextInput {
    pub fn key(&mut self, key: Key) {
        match key {
            Key::Char(c) | Key::Pasted(c)
                if width(&self.text) + 3 < CELLS.into() && self.text.len() < MAX_BYTES =>
            {
                self.text.push(c);
            }
            Key::Backspace => while self.text.pop().is_some_and(is_combining_mark) {},
            Key::Clear => self.text.clear(),
            _ => {}
        }
    }
}

impl Scene {
    pub fn field(&mut self, area: Rect, prompt: &str, field: &TextInput, hint: &str) {
        let area = below(self.paragraph(area, StyleRole::Strong, prompt), 1);
        // What is typed has not been checked yet, so what cannot be shown gets a stand-in.
        let showable = |c: char| plain_text(&format!("a{c}")).is_ok();
        let shown: String = field.text.chars().map(|c| if showable(c) { c } else { '?' }).collect();
        self.text(split(line(area, 0), CELLS).0, StyleRole::Card, format!(" {shown}_"));
        self.paragraph(below(area, 2), StyleRole::Faint, hint);
    }
}
