//! The top of every screen: the header, an admin's pinned line, and the site's welcome.

use std::sync::Arc;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use super::{shorten, width, wrap};
use crate::model::accounts::Name;
use crate::text::format::roughly;
use crate::text::{Language, Message, Text, site};
use crate::tui::layout::{below, split_at, top};
use crate::tui::theme::{StyleRole, Theme};

const LOGO: &str = " 2048 ";
const AFTER_SITE: &str = " · ";
/// The gap between the title and the status.
const GAP: usize = 2;
/// A site's name is left out if less than this of it would fit.
const MIN_SITE_WIDTH: usize = 8;

#[derive(PartialEq)]
pub(crate) struct Header {
    pub site: Option<Arc<str>>,
    pub title: Text,
    pub name: Name,
    pub watchers: usize,
    pub playing: usize,
    pub theme: Theme,
    pub language: Language,
}

impl Header {
    /// Returns the site's name, cut to the room that the title and the player's name leave.
    fn site(&self, columns: usize, title: &str) -> Option<String> {
        let site = self.site.as_ref()?;
        let needed = width(AFTER_SITE) + width(title) + GAP + width(self.name.as_str());
        let room = columns.checked_sub(needed)?;
        let is_worth_it = room >= width(site).min(MIN_SITE_WIDTH);
        is_worth_it.then(|| shorten(site.to_string().into(), room as u16).into_owned())
    }

    /// Returns the player's name, and as many of the counts as fit. A name is never cut.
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
        let (logo, mut rest) = split_at(area, LOGO.len() as u16 + 1);
        let text = shorten(self.title.clone().translate(self.language), rest.width);
        if let Some(site) = self.site(rest.width.into(), &text) {
            let line = Line::from(vec![
                Span::styled(site, self.theme.style(StyleRole::Strong)),
                Span::styled(AFTER_SITE, self.theme.style(StyleRole::Faint)),
            ]);
            let (place, after) = split_at(rest, line.width() as u16);
            line.render(place, buffer);
            rest = after;
        }
        let (title, rest) = split_at(rest, (width(&text) + GAP) as u16);
        let status = self.status(rest.width.into());
        let (_, right) = split_at(rest, rest.width - width(&status) as u16);
        Span::styled(LOGO, self.theme.style(StyleRole::Badge)).render(logo, buffer);
        Span::styled(text, self.theme.style(StyleRole::Strong)).render(title, buffer);
        Span::styled(status, self.theme.style(StyleRole::Faint)).render(right, buffer);
    }
}

#[derive(PartialEq)]
pub(crate) struct Banner {
    pub pinned: Option<Arc<str>>,
    pub welcome: Option<Arc<str>>,
    pub theme: Theme,
    pub language: Language,
}

impl Banner {
    /// Lists the banner's texts, from the top down.
    pub(in crate::tui) fn texts(&self) -> Vec<(StyleRole, Text)> {
        let pinned = self.pinned.iter();
        let pinned = pinned.map(|text| (StyleRole::Accent, site::announcement(text)));
        let welcome = self.welcome.iter();
        let welcome = welcome.map(|text| (StyleRole::Good, text.to_string().into()));
        pinned.chain(welcome).collect()
    }

    /// Returns how many rows the whole banner takes.
    pub fn rows(&self, columns: u16) -> u16 {
        let rows_of = |(_, text): (_, Text)| wrap(&text.translate(self.language), columns).len();
        self.texts().into_iter().map(rows_of).sum::<usize>() as u16
    }

    /// Renders one text, and returns how many rows it has used. Text that is cut ends with the key
    /// that shows the rest.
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
