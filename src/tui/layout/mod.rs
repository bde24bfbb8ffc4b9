//! Where things go on the screen. Layouts are worked out on a resize, and not for each frame.

mod board;

use ratatui::layout::{Constraint, Layout, Rect, Size};

use super::appearance::Appearance;
use crate::term::{Font, Symbols};

pub(super) use self::board::{BoardLayout, BoardShape, Grid, InfoArea, PanelWidth, digits_on};

/// Returns one row of an area, counted from 0.
pub(crate) fn row(area: Rect, index: u16) -> Rect {
    top(below(area, index), 1)
}

pub(crate) fn top(area: Rect, rows: u16) -> Rect {
    Rect {
        height: rows.min(area.height),
        ..area
    }
}

/// Returns what is left of an area below its first `rows`.
pub(crate) fn below(area: Rect, rows: u16) -> Rect {
    Rect {
        y: area.y.saturating_add(rows),
        height: area.height.saturating_sub(rows),
        ..area
    }
}

/// Splits an area into its first `columns` and the rest.
pub(crate) fn split_at(area: Rect, columns: u16) -> (Rect, Rect) {
    let width = columns.min(area.width);
    (
        Rect { width, ..area },
        Rect {
            x: area.x + width,
            width: area.width - width,
            ..area
        },
    )
}

/// Returns a box of this size in the middle of an area, or as much of it as fits. A spare cell goes
/// right and below.
pub(crate) fn centred(area: Rect, width: u16, height: u16) -> Rect {
    let width = width.min(area.width);
    let height = height.min(area.height);
    Rect::new(
        area.x + (area.width - width) / 2,
        area.y + (area.height - height) / 2,
        width,
        height,
    )
}

/// No screen is drawn on a smaller terminal.
pub(crate) const MIN_SIZE: Size = Size::new(24, 12);
/// A page of text is no larger than this, however large the terminal is.
const MAX_PAGE_SIZE: Size = Size::new(84, 36);
/// A narrower footer has a second row, if the terminal can spare one.
const MIN_ONE_ROW_FOOTER: u16 = 64;
/// The header and the footer are at least this wide, even around a narrow board.
const MIN_HEADER_WIDTH: u16 = 38;
/// A banner takes at most one row in this many. With 24 rows, a board of 4×4 then keeps its size.
const ROWS_PER_BANNER_ROW: u16 = 8;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PageLayout {
    pub header: Rect,
    /// The area for the site's own lines, which is usually empty.
    pub banner: Rect,
    /// The blank row above the body.
    pub gap: Rect,
    pub body: Rect,
    pub notice: Rect,
    pub footer: Rect,
}

impl PageLayout {
    /// Lays out a screen that has no board.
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

    fn within(area: Rect, footer_rows: u16) -> PageLayout {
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
    fn with_banner(self, surface: Surface) -> PageLayout {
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

/// Returns the width that a banner is likely to have on any screen, and the most rows that it may
/// have.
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

/// Returns how many rows a footer of this width would like.
fn footer_rows(width: u16) -> u16 {
    if width < MIN_ONE_ROW_FOOTER { 2 } else { 1 }
}

/// Returns the terminal without the banner's rows. It is at least [`MIN_SIZE`], so that no layout
/// has to allow for less.
fn screen_area(surface: Surface) -> Rect {
    let Size { width, height } = surface.size;
    let height = height.saturating_sub(surface.banner_rows);
    Rect::new(
        0,
        surface.banner_rows,
        width.max(MIN_SIZE.width),
        height.max(MIN_SIZE.height),
    )
}

/// A terminal up to this size has plain digits.
const LARGEST_WITH_PLAIN_DIGITS: Size = Size::new(100, 30);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Surface {
    pub size: Size,
    /// How many of the terminal's rows go to the site's own lines.
    pub banner_rows: u16,
    /// The block digits that the terminal can show, largest first.
    pub fonts: &'static [Font],
    /// Whether a tile can end halfway through a row. That needs a character of certain width.
    pub has_half_rows: bool,
}

impl Surface {
    pub fn new(size: Size, appearance: Appearance) -> Surface {
        let is_small = size.width <= LARGEST_WITH_PLAIN_DIGITS.width
            && size.height <= LARGEST_WITH_PLAIN_DIGITS.height;
        let fonts: &[Font] = match appearance.symbols {
            _ if is_small => &[],
            Symbols::Narrow | Symbols::Unmeasured => &[Font::Large, Font::Small],
            Symbols::Wide | Symbols::Ascii => &[Font::Tall],
        };
        Surface {
            size,
            banner_rows: 0,
            fonts,
            has_half_rows: appearance.symbols == Symbols::Narrow && appearance.theme.has_colours(),
        }
    }

    pub fn smallest_block_font(self) -> Option<Font> {
        self.fonts.last().copied()
    }
}
