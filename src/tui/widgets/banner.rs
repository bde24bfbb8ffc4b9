//! The rows below the header: an admin's pinned line, and then the site's welcome.

use std::sync::Arc;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Span;
use ratatui::widgets::Widget;

use super::text::{shorten, width, wrap};
use crate::text::{Language, Message, Text, site};
use crate::tui::layout::{below, split_at, top};
use crate::tui::theme::{StyleRole, Theme};

#[derive(PartialEq)]
pub(crate) struct Banner {
    pub pinned: Option<Arc<str>>,
    pub welcome: Option<Arc<str>>,
    pub theme: Theme,
    pub language: Language,
}

impl Banner {
    /// From the top down.
    pub(in crate::tui) fn texts(&self) -> Vec<(StyleRole, Text)> {
        let pinned = self.pinned.iter();
        let pinned = pinned.map(|text| (StyleRole::Accent, site::announcement(text)));
        let welcome = self.welcome.iter();
        let welcome = welcome.map(|text| (StyleRole::Good, text.to_string().into()));
        pinned.chain(welcome).collect()
    }

    /// How many rows it takes to show it all.
    pub fn rows(&self, columns: u16) -> u16 {
        let rows_of = |(_, text): (_, Text)| wrap(&text.translate(self.language), columns).len();
        self.texts().into_iter().map(rows_of).sum::<usize>() as u16
    }

    /// Returns how many rows it has used. Text that is cut ends with the key that shows the rest.
    fn render_text(&self, role: StyleRole, text: Text, area: Rect, buffer: &mut Buffer) -> u16 {
        let lines = wrap(&text.translate(self.language), area.width);
        let is_cut = lines.len() > area.height.into();
        for (line, place) in lines.iter().zip(area.rows()) {
            let mut text = line.to_string().into();
            if is_cut && place.bottom() == area.bottom() {
                let more = Message::BannerMore.translate(self.language);
                let (left, right) = split_at(place, place.width.saturating_sub(width(more) as u16));
                Span::styled(more, self.theme.style(StyleRole::Faint)).render(right, buffer);
                text = shorten(format!("{line}…").into(), left.width.saturating_sub(1));
            }
            Span::styled(text, self.theme.style(role)).render(place, buffer);
        }
        area.height.min(lines.len() as u16)
    }
}

impl Widget for &Banner {
    fn render(self, mut area: Rect, buffer: &mut Buffer) {
        let texts = self.texts();
        let mut later_texts = texts.len() as u16;
        for (role, text) in texts {
            later_texts -= 1;
            // A row is left for each later text, if there are enough.
            let rows = area.height.saturating_sub(later_texts).max(1);
            let used = self.render_text(role, text, top(area, rows), buffer);
            area = below(area, used);
        }
    }
}
