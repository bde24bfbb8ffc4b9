//! The top row: the logo, the screen's title, and who is here.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Span;
use ratatui::widgets::Widget;

use super::text::{shorten, width};
use crate::model::name::Name;
use crate::text::format::roughly;
use crate::text::{Language, Message, Text};
use crate::tui::layout::split_at;
use crate::tui::theme::{StyleRole, Theme};

const LOGO: &str = " 2048 ";

#[derive(PartialEq)]
pub(crate) struct Header {
    pub title: Text,
    pub name: Name,
    pub watchers: usize,
    pub playing: usize,
    pub theme: Theme,
    pub language: Language,
}

impl Header {
    /// The player's name, and as many of the counts as fit. A name is never cut.
    fn status(&self, columns: usize) -> String {
        let mut status = self.name.to_string();
        if width(&status) > columns {
            return String::new();
        }
        let counts = [
            (self.watchers, Message::HeaderWatching),
            (self.playing, Message::HeaderPlaying),
        ];
        for (count, message) in counts.into_iter().filter(|(count, _)| *count > 0) {
            let count = message.with("count", roughly(count));
            let longer = format!("{status} · {}", count.translate(self.language));
            if width(&longer) <= columns {
                status = longer;
            }
        }
        status
    }
}

impl Widget for &Header {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let (logo, rest) = split_at(area, LOGO.len() as u16 + 1);
        let text = shorten(self.title.clone().translate(self.language), rest.width);
        let (title, rest) = split_at(rest, width(&text) as u16 + 2);
        let status = self.status(rest.width.into());
        let (_, right) = split_at(rest, rest.width - width(&status) as u16);
        Span::styled(LOGO, self.theme.style(StyleRole::Badge)).render(logo, buffer);
        Span::styled(text, self.theme.style(StyleRole::Strong)).render(title, buffer);
        Span::styled(status, self.theme.style(StyleRole::Faint)).render(right, buffer);
    }
}
