//! The top row: the logo, the screen's title, and who is here.

use std::borrow::Cow;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::Span;
use ratatui::widgets::Widget;

use super::text::{fit, width};
use crate::model::name::Name;
use crate::text::format::roughly;
use crate::tui::layout::split_at;
use crate::tui::theme::{StyleRole, Theme};

const LOGO: &str = " 2048 ";

#[derive(PartialEq)]
pub(crate) struct Header {
    pub title: Cow<'static, str>,
    pub name: Name,
    pub watchers: usize,
    pub playing: usize,
    pub theme: Theme,
}

impl Header {
    /// The player's name, and as many of the counts as fit.
    fn status(&self, columns: usize) -> String {
        let mut status = self.name.to_string();
        for (count, activity) in [(self.watchers, "watching"), (self.playing, "playing")] {
            let longer = format!("{status} · {} {activity}", roughly(count));
            if count > 0 && width(&longer) <= columns {
                status = longer;
            }
        }
        if width(&status) > columns {
            fit(&status, columns)
        } else {
            status
        }
    }
}

impl Widget for &Header {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let (logo, rest) = split_at(area, LOGO.len() as u16 + 1);
        let (title, rest) = split_at(rest, width(&self.title) as u16 + 1);
        let status = self.status(rest.width.into());
        let (_, right) = split_at(rest, rest.width - width(&status) as u16);
        Span::styled(LOGO, self.theme.style(StyleRole::Badge)).render(logo, buffer);
        Span::styled(&*self.title, self.theme.style(StyleRole::Strong)).render(title, buffer);
        Span::styled(status, self.theme.style(StyleRole::Faint)).render(right, buffer);
    }
}
