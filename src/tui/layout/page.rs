//! The rows that every screen has.

use ratatui::layout::{Constraint, Layout, Rect, Size};

use super::area::{below, centred};
use super::surface::Surface;

/// No screen is drawn on a smaller terminal.
pub(crate) const MIN_SIZE: Size = Size::new(24, 12);
/// A page of text is no larger than this, however large the terminal is.
const MAX_PAGE_SIZE: Size = Size::new(84, 36);
/// A narrower footer has a second row, if the terminal can spare one.
const MIN_ONE_ROW_FOOTER: u16 = 64;
/// The header and the footer are at least this wide, even around a narrow board.
pub(super) const MIN_HEADER_WIDTH: u16 = 38;
/// A banner takes at most one row in this many. With 24 rows, a board of 4×4 then keeps its size.
const ROWS_PER_BANNER_ROW: u16 = 8;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PageLayout {
    pub header: Rect,
    /// For the site's own lines. It is usually empty.
    pub banner: Rect,
    /// The blank row above the body.
    pub gap: Rect,
    pub body: Rect,
    pub notice: Rect,
    pub footer: Rect,
}

impl PageLayout {
    /// For a screen that has no board.
    pub fn new(surface: Surface) -> PageLayout {
        PageLayout::no_larger_than(MAX_PAGE_SIZE, surface)
    }

    pub fn no_larger_than(largest: Size, surface: Surface) -> PageLayout {
        let screen = screen_area(surface);
        let is_tall = screen.height >= 20;
        let width = largest.width.min(width_within_margins(screen.width));
        let height = screen.height - if is_tall { 2 } else { 0 };
        let area = centred(screen, width, height.min(largest.height));
        let page = PageLayout::within(area, if is_tall { footer_rows(width) } else { 1 });
        page.with_banner(surface)
    }

    pub(super) fn within(area: Rect, footer_rows: u16) -> PageLayout {
        let row = Constraint::Length(1);
        let footer = Constraint::Length(footer_rows);
        let [header, gap, body, notice, footer] =
            Layout::vertical([row, row, Constraint::Fill(1), row, footer]).areas(area);
        PageLayout {
            header,
            banner: Rect::ZERO,
            gap,
            body,
            notice,
            footer,
        }
    }

    /// Moves the header up into the rows that [`screen_area`] has left out, and puts the banner
    /// below it.
    pub(super) fn with_banner(self, surface: Surface) -> PageLayout {
        let header = Rect {
            y: self.header.y.saturating_sub(surface.banner_rows),
            ..self.header
        };
        PageLayout {
            header,
            banner: below(header.union(self.header), 1),
            ..self
        }
    }
}

/// The width that a banner is likely to have on any screen, and the most rows that it may have.
pub(crate) fn banner_limits(terminal: Size) -> Size {
    let columns = match terminal.width {
        ..MIN_ONE_ROW_FOOTER => terminal.width.clamp(MIN_SIZE.width, MIN_HEADER_WIDTH),
        wide => width_within_margins(wide.min(80)),
    };
    let spare_rows = terminal.height.saturating_sub(MIN_SIZE.height);
    Size::new(
        columns,
        spare_rows.min(terminal.height / ROWS_PER_BANNER_ROW),
    )
}

fn width_within_margins(width: u16) -> u16 {
    match width {
        ..40 => width,
        40..64 => width - 2,
        64.. => width - 4,
    }
}

/// How many rows a footer of this width would like.
pub(super) fn footer_rows(width: u16) -> u16 {
    if width < MIN_ONE_ROW_FOOTER { 2 } else { 1 }
}

/// All but the banner's rows. It is at least [`MIN_SIZE`], so that no layout has to allow for less.
pub(super) fn screen_area(surface: Surface) -> Rect {
    let Size { width, height } = surface.size;
    let height = height.saturating_sub(surface.banner_rows);
    Rect::new(
        0,
        surface.banner_rows,
        width.max(MIN_SIZE.width),
        height.max(MIN_SIZE.height),
    )
}
