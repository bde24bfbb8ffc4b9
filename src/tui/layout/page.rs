//! The rows that every screen has.

use ratatui::layout::{Constraint, Layout, Rect, Size};

use super::area::centred;

/// No screen is drawn on a smaller terminal.
pub(crate) const MIN_SIZE: Size = Size::new(24, 12);
/// A page is no larger than this, however large the terminal is.
const MAX_PAGE_SIZE: Size = Size::new(76, 30);

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PageLayout {
    pub header: Rect,
    pub body: Rect,
    pub notice: Rect,
    pub footer: Rect,
}

impl PageLayout {
    /// For a screen that has no board.
    pub fn new(terminal: Size) -> PageLayout {
        let screen = screen_area(terminal);
        let margins = if screen.height >= 20 { 2 } else { 0 };
        let height = MAX_PAGE_SIZE.height.min(screen.height - margins);
        PageLayout::within(centred(screen, MAX_PAGE_SIZE.width, height))
    }

    pub(super) fn within(area: Rect) -> PageLayout {
        let row = Constraint::Length(1);
        let [header, _gap, body, notice, footer] =
            Layout::vertical([row, row, Constraint::Fill(1), row, row]).areas(area);
        PageLayout {
            header,
            body,
            notice,
            footer,
        }
    }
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
