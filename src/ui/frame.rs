//! What screens have in common: the header, the footer, notices and cards.

use ratatui::layout::{Alignment, Rect, Size};

use super::format::{fit, roughly, wrap};
use super::part::Content;
pub(crate) use super::scene::{below, centred, line, split};
use super::{Keys, Scene, StyleRole};
use crate::model::name::{Name, width};

/// Nothing is drawn on a terminal smaller than this.
const MIN_SIZE: Size = Size::new(24, 12);
const PAGE_SIZE: Size = Size::new(76, 30);

/// What surrounds a screen's own content.
pub(crate) struct Frame<'a> {
    pub title: &'a str,
    pub name: &'a Name,
    pub playing: usize,
    pub watching: usize,
    pub keys: Keys,
}

/// A few lines that stand out: a question, or a result.
pub(crate) struct Card {
    pub title: String,
    pub lines: Vec<String>,
}

impl Card {
    pub fn new(title: impl Into<String>, lines: impl IntoIterator<Item = impl Into<String>>) -> Card {
        Card { title: title.into(), lines: lines.into_iter().map(Into::into).collect() }
    }
}

impl Scene {
    /// Draws the header on the area's first line and the footer on its last.
    pub(super) fn frame(&mut self, area: Rect, frame: &Frame) {
        let (logo, rest) = split(line(area, 0), 6);
        self.text(logo, StyleRole::Badge, " 2048 ");
        let (title, rest) = split(split(rest, 1).1, width(frame.title) as u16 + 1);
        self.text(title, StyleRole::Strong, frame.title.to_owned());

        let mut who = String::with_capacity(48) + frame.name.as_str();
        for (count, doing) in [(frame.watching, " watching"), (frame.playing, " playing")] {
            let shorter = who.len();
            if count > 0 {
                who.extend([" · ", &roughly(count), doing]);
            }
            if width(&who) > rest.width.into() {
                who.truncate(shorter);
            }
        }
        if width(&who) > rest.width.into() {
            who = fit(&who, rest.width.into());
        }
        self.aligned(rest, Alignment::Right, StyleRole::Faint, who);
        self.add(line(area, area.height - 1), Content::Keys(frame.keys));
        self.notice_at = line(area, area.height - 2);
    }

    /// Lays out a screen of text, and gives the area for that text.
    pub fn page(&mut self, frame: &Frame) -> Option<Rect> {
        let height = self.usable_area()?.height;
        let margin = if height >= 20 { 2 } else { 0 };
        let area = centred(self.area, PAGE_SIZE.width, PAGE_SIZE.height.min(height - margin));
        self.frame(area, frame);
        self.focus = Rect { y: area.y + 2, height: area.height - 4, ..area };
        Some(self.focus)
    }

    /// The whole screen. `None` if the terminal is too small, which it then says.
    pub(super) fn usable_area(&mut self) -> Option<Rect> {
        if self.area.width < MIN_SIZE.width || self.area.height < MIN_SIZE.height {
            self.too_small();
            return None;
        }
        Some(self.area)
    }

    fn too_small(&mut self) {
        let text = format!("Terminal too small. It needs {}x{}.", MIN_SIZE.width, MIN_SIZE.height);
        let lines = if self.area.width < 20 {
            vec!["too small".to_owned()]
        } else {
            wrap(&text, self.area.width.into())
        };
        let area = centred(self.area, self.area.width, lines.len() as u16);
        for (index, text) in (0..).zip(lines) {
            self.aligned(line(area, index), Alignment::Center, StyleRole::Plain, text);
        }
    }

    /// A sentence above the footer. A long one takes the footer's line too, and then grows upwards.
    pub fn notice(&mut self, tone: StyleRole, text: &str) {
        if self.notice_at.is_empty() {
            return;
        }
        let height = wrap(text, self.notice_at.width.into()).len() as u16;
        let area =
            Rect { y: self.notice_at.y.saturating_sub(height.saturating_sub(2)), height, ..self.notice_at };
        self.cover(area, StyleRole::Plain);
        self.paragraph(area, tone, text);
    }

    /// Tells a newcomer their name, in as many words as fit on one line.
    pub fn welcome(&mut self, name: &Name) {
        let forms = [
            format!("You appear as {name}. Press m to change your name."),
            format!("You are {name}; m renames"),
        ];
        let fitting = forms.into_iter().find(|text| width(text) <= self.notice_at.width.into());
        self.notice(StyleRole::Plain, fitting.as_deref().unwrap_or("Press m to rename."));
    }

    /// A card in the middle of the board, or of the page.
    pub fn card(&mut self, card: &Card) {
        if self.notice_at.is_empty() {
            return;
        }
        let widest = card.lines.iter().chain([&card.title]).map(|text| width(text)).max().unwrap_or(0) as u16;
        let columns = (widest + 6).max(20).min(self.area.width);
        let lines: Vec<_> = card.lines.iter().flat_map(|text| wrap(text, columns.into())).collect();
        let rows = (lines.len() as u16 + if lines.is_empty() { 3 } else { 4 }).min(self.area.height);
        let x = (self.focus.x + self.focus.width / 2).saturating_sub(columns / 2);
        let y = (self.focus.y + self.focus.height / 2).saturating_sub(rows / 2);
        self.card_in(
            Rect::new(x, y, columns, rows).clamp(self.area),
            &Card { title: card.title.clone(), lines },
        );
    }

    pub(super) fn card_in(&mut self, area: Rect, card: &Card) {
        self.cover(area, StyleRole::Card);
        let gap = u16::from(!card.lines.is_empty() && area.height >= card.lines.len() as u16 + 4);
        let inner = centred(area, area.width, 1 + gap + card.lines.len() as u16);
        self.aligned(inner, Alignment::Center, StyleRole::CardTitle, card.title.clone());
        for (index, text) in (1 + gap..).zip(&card.lines) {
            self.aligned(line(inner, index), Alignment::Center, StyleRole::Card, text.clone());
        }
    }

    /// A bar that is `done` out of `total` full.
    pub fn bar(&mut self, area: Rect, tone: StyleRole, done: u64, total: u64) {
        let (full, rest) = split(area, (u64::from(area.width) * done.min(total) / total.max(1)) as u16);
        self.text(full, tone, "━".repeat(full.width.into()));
        self.text(rest, StyleRole::Faint, "─".repeat(rest.width.into()));
    }

    /// Bars of 0 to 100, or gaps, one a column.
    pub fn chart(&mut self, area: Rect, tone: StyleRole, bars: impl Iterator<Item = Option<u8>>) {
        // The smallest bar still shows, so that a low is not mistaken for a gap.
        let least = 100u16.div_ceil(8 * area.height.max(1)) as u8;
        self.add(
            area,
            Content::Chart(
                bars.take(area.width.into()).map(|bar| bar.map_or(0, |bar| bar.max(least))).collect(),
                tone,
            ),
        );
    }
}
