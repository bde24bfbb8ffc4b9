//! The rows that every screen has.

use ratatui::layout::{Constraint, Layout, Rect, Size};

use super::area::centred;

/// No screen is drawn on a smaller terminal.
pub(crate) const MIN_SIZE: Size = Size::new(24, 12);
/// A page of text is no larger than this, however large the terminal is.
const MAX_PAGE_SIZE: Size = Size::new(84, 36);
/// A narrower footer has a second row, if the terminal can spare one.
const MIN_ONE_ROW_FOOTER: u16 = 64;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PageLayout {
    pub header: Rect,
    /// The row below the header, which is usually blank. It is empty if a screen has taken it.
    pub banner: Rect,
    pub body: Rect,
    pub notice: Rect,
    pub footer: Rect,
}

impl PageLayout {
    /// For a screen that has no board.
    pub fn new(terminal: Size) -> PageLayout {
        PageLayout::no_larger_than(MAX_PAGE_SIZE, terminal)
    }

    pub fn no_larger_than(largest: Size, terminal: Size) -> PageLayout {
        let screen = screen_area(terminal);
        let side_margins = match screen.width {
            ..40 => 0,
            40..64 => 2,
            64.. => 4,
        };
        let is_tall = screen.height >= 20;
        let width = largest.width.min(screen.width - side_margins);
        let height = screen.height - if is_tall { 2 } else { 0 };
        let area = centred(screen, width, height.min(largest.height));
        PageLayout::within(area, if is_tall { footer_rows(width) } else { 1 })
    }

    pub(super) fn within(area: Rect, footer_rows: u16) -> PageLayout {
        let row = Constraint::Length(1);
        let footer = Constraint::Length(footer_rows);
        let [header, banner, body, notice, footer] =
            Layout::vertical([row, row, Constraint::Fill(1), row, footer]).areas(area);
        PageLayout {
            header,
            banner,
            body,
            notice,
            footer,
        }
    }
}

/// How many rows a footer of this width would like.
pub(super) fn footer_rows(width: u16) -> u16 {
    if width < MIN_ONE_ROW_FOOTER { 2 } else { 1 }
}

/// At least [`MIN_SIZE`], so that no layout has to allow for less.
pub(super) fn screen_area(terminal: Size) -> Rect {
    Rect::new(
        0,
        0,
        terminal.width.max(MIN_SIZE.width),
        terminal.height.max(MIN_SIZE.height),
    )
}
