//! Labelled numbers, in plain digits or in block digits.

use ratatui::layout::Rect;

use crate::term::{Font, SolidBox};
use crate::text::format::number;
use crate::text::{Message, Text};
use crate::tui::frame::Frame;
use crate::tui::layout::{below, row, split_at, top};
use crate::tui::theme::StyleRole;

/// What follows a score starts no further left than this, so that it seldom shifts.
const MIN_SCORE_WIDTH: u16 = 7;

/// A label with its value beneath.
pub(crate) fn view_figure(frame: &mut Frame, area: Rect, label: Message, value: impl Into<Text>) {
    frame.text(area, StyleRole::Faint, label);
    frame.text(row(area, 1), StyleRole::Strong, value);
}

/// The rows that a score in block digits takes with a row above it and one below.
pub(super) fn block_score_height(font: Font) -> u16 {
    match font {
        Font::Plain => 0,
        _ => font.size_of(1).height + 2,
    }
}

/// In block digits if they fit. Returns the row to its right.
pub(super) fn view_number(frame: &mut Frame, area: Rect, font: Font, value: u64) -> Rect {
    let size = font.size_of(value.max(1).ilog10() as u16 + 1);
    if font == Font::Plain || size.width > area.width {
        let text = number(value);
        let (left, right) = split_at(area, MIN_SCORE_WIDTH.max(text.len() as u16 + 1));
        frame.text(left, StyleRole::Strong, text);
        return right;
    }
    let (left, right) = split_at(top(area, size.height), size.width);
    let digits = SolidBox::labelled(frame.style(StyleRole::Plain), value.to_string().into());
    frame.render_solid(SolidBox { font, ..digits }, left);
    let (_, right) = split_at(right, 2);
    below(right, size.height - 1)
}
