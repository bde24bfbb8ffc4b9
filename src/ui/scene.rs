//! A screen under construction. Later parts cover earlier ones, and text is never partly covered.

use std::borrow::Cow;

use ratatui::layout::{Alignment, Rect, Size};

use super::StyleRole;
use super::format::wrap;
use super::part::{Content, Part};

pub(crate) struct Scene {
    pub(super) area: Rect,
    pub(super) parts: Vec<Part>,
    /// Where a notice goes, and where a question does. A screen's layout sets them.
    pub(super) notice_at: Rect,
    pub(super) focus: Rect,
}

/// Line `index` of an area, or nothing if it has no such line.
pub(crate) fn line(area: Rect, index: u16) -> Rect {
    Rect { y: area.y.saturating_add(index), height: u16::from(index < area.height), ..area }
}

/// What is left of an area below its first `lines`.
pub(crate) fn below(area: Rect, lines: u16) -> Rect {
    Rect { y: area.y.saturating_add(lines), height: area.height.saturating_sub(lines), ..area }
}

/// An area cut in two after its first `columns`.
pub(crate) fn split(area: Rect, columns: u16) -> (Rect, Rect) {
    let width = columns.min(area.width);
    (Rect { width, ..area }, Rect { x: area.x + width, width: area.width - width, ..area })
}

/// A box of this size in the middle of an area, or as much of it as fits.
pub(crate) fn centred(area: Rect, width: u16, height: u16) -> Rect {
    let (width, height) = (width.min(area.width), height.min(area.height));
    Rect::new(area.x + (area.width - width) / 2, area.y + (area.height - height) / 2, width, height)
}

impl Scene {
    pub fn new(size: Size) -> Scene {
        let area = Rect::new(0, 0, size.width, size.height);
        Scene { area, parts: Vec::with_capacity(48), notice_at: Rect::ZERO, focus: area }
    }

    pub(super) fn add(&mut self, area: Rect, content: Content) {
        let area = area.intersection(self.area);
        if !area.is_empty() {
            self.parts.push(Part { area, content });
        }
    }

    /// Paints over an area. Text that it touches goes altogether: half a wide letter cannot be drawn.
    pub(super) fn cover(&mut self, area: Rect, tone: StyleRole) {
        self.parts.retain(|part| !part.is_text() || !part.area.intersects(area));
        self.add(area, Content::Fill(tone));
    }

    pub(super) fn aligned(
        &mut self,
        area: Rect,
        align: Alignment,
        tone: StyleRole,
        text: impl Into<Cow<'static, str>>,
    ) {
        self.add(line(area, 0), Content::Text { text: text.into(), tone, align });
    }

    /// One line, at the top of the area.
    pub fn text(&mut self, area: Rect, tone: StyleRole, text: impl Into<Cow<'static, str>>) {
        self.aligned(area, Alignment::Left, tone, text);
    }

    /// Wrapped text. Gives what is left of the area below it.
    pub fn paragraph(&mut self, mut area: Rect, tone: StyleRole, text: &str) -> Rect {
        for text in wrap(text, area.width.into()) {
            self.text(area, tone, text);
            area = below(area, 1);
        }
        area
    }
}
