//! Moving through a list, and drawing one.

use std::ops::Range;

use ratatui::layout::Rect;

use super::format::fit;
use super::frame::{below, line, split};
use super::{Key, Scene, StyleRole};
use crate::game::Direction;

/// The chosen line of a list, and the part of the list that is in view.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Selection {
    pub chosen: usize,
    first: usize,
    height: usize,
}

impl Selection {
    pub fn at(chosen: usize) -> Selection {
        Selection { chosen, ..Selection::default() }
    }

    /// Says whether the key was one that moves it.
    pub fn key(&mut self, key: Key, length: usize) -> bool {
        let chosen = match (key, key.direction()) {
            (_, Some(Direction::Up)) => self.chosen.saturating_sub(1),
            (_, Some(Direction::Down)) => self.chosen + 1,
            (Key::PageUp, _) => self.chosen.saturating_sub(self.height),
            (Key::PageDown, _) => self.chosen + self.height,
            (Key::Home, _) => 0,
            (Key::End, _) => length,
            _ => return false,
        };
        self.chosen = chosen.min(length.saturating_sub(1));
        true
    }

    /// Scrolls as little as keeps the chosen line in view, and gives the lines to show.
    pub fn view(&mut self, length: usize, height: u16) -> Range<usize> {
        self.height = usize::from(height).max(1);
        self.chosen = self.chosen.min(length.saturating_sub(1));
        let first = self.first.clamp((self.chosen + 1).saturating_sub(self.height), self.chosen);
        self.first = first.min(length.saturating_sub(self.height));
        self.first..length.min(self.first + self.height)
    }
}

/// A line of a list: what it is, and what there is to know about it.
pub(crate) struct Item {
    pub label: String,
    pub detail: String,
}

impl Scene {
    /// Headings for a list's two columns. Gives the area below them.
    pub fn headings(
        &mut self,
        area: Rect,
        label_width: u16,
        (label, detail): (&'static str, &'static str),
    ) -> Rect {
        let (left, right) = split(area, label_width + 2);
        self.text(split(left, 1).1, StyleRole::Faint, label);
        self.text(right, StyleRole::Faint, detail);
        below(area, 1)
    }

    pub fn list(
        &mut self,
        area: Rect,
        cursor: &mut Selection,
        length: usize,
        label_width: u16,
        item: impl Fn(usize) -> Item,
    ) {
        let view = cursor.view(length, area.height);
        for (index, at) in view.clone().zip(0..) {
            let Item { label, detail } = item(index);
            let (left, right) = split(line(area, at), label_width + 2);
            let more_above = index == view.start && index > 0;
            let mark = if more_above {
                '↑'
            } else if index + 1 == view.end && view.end < length {
                '↓'
            } else {
                ' '
            };
            let tones = if index == cursor.chosen {
                (StyleRole::Badge, StyleRole::Badge)
            } else {
                (StyleRole::Plain, StyleRole::Faint)
            };
            self.text(left, tones.0, format!(" {label}"));
            self.text(
                right,
                tones.1,
                format!("{}{mark}", fit(&detail, usize::from(right.width.saturating_sub(1)))),
            );
        }
    }
}
