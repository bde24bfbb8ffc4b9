//! A rectangle of one colour with a short label: a tile, or the board behind the tiles.

use std::borrow::Cow;

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Position, Rect};
use ratatui::style::{Color, Style};
use ratatui::widgets::Widget;

use super::font::Font;

const MARK: char = '+';

/// Most of each frame is these. Unlike text, one can be partly covered or rendered in part.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SolidBox {
    pub style: Style,
    /// ASCII, shown in the middle.
    pub label: Option<Cow<'static, str>>,
    pub font: Font,
    /// Whether it has a mark in its first corner.
    pub is_marked: bool,
    /// With a colour, the box fills only the inner half of its first and last rows. The outer half
    /// has that colour.
    pub half_rows_on: Option<Color>,
}

impl SolidBox {
    pub fn blank(style: Style) -> SolidBox {
        SolidBox {
            style,
            label: None,
            font: Font::Plain,
            is_marked: false,
            half_rows_on: None,
        }
    }

    pub fn labelled(style: Style, label: Cow<'static, str>) -> SolidBox {
        SolidBox {
            label: Some(label),
            ..SolidBox::blank(style)
        }
    }

    fn half_row_cell(&self, symbol: &'static str, behind: Color) -> Cell {
        let mut cell = Cell::new(symbol);
        cell.fg = self.style.bg.unwrap_or_default();
        cell.bg = behind;
        cell
    }

    fn render_label(&self, label: &str, area: Rect, buffer: &mut Buffer) {
        let label = &label[..label.len().min(area.width.into())];
        let size = self.font.size_of(label.len() as u16);
        if size.width > area.width || size.height > area.height {
            return;
        }
        // A spare column goes to the left, so that a mark has room before the label.
        let x = area.x + (area.width - size.width).div_ceil(2);
        let y = area.y + (area.height - size.height).div_ceil(2);
        self.font.draw(label, Position::new(x, y), buffer);
    }
}

impl Widget for &SolidBox {
    /// Sets the cells directly, which is much faster than having ratatui split text into graphemes.
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let mut blank = Cell::EMPTY;
        blank.set_style(self.style);
        fill(area, &blank, buffer);
        let mut corner = area.as_position();
        if let Some(behind) = self.half_rows_on {
            let first = Rect { height: 1, ..area };
            let last = Rect {
                y: area.bottom() - 1,
                ..first
            };
            fill(first, &self.half_row_cell("▄", behind), buffer);
            fill(last, &self.half_row_cell("▀", behind), buffer);
            corner.y += 1;
        }
        if self.is_marked
            && area.contains(corner)
            && let Some(cell) = buffer.cell_mut(corner)
        {
            cell.set_char(MARK);
        }
        if let Some(label) = &self.label {
            self.render_label(label, area, buffer);
        }
    }
}

fn fill(area: Rect, cell: &Cell, buffer: &mut Buffer) {
    let visible = area.intersection(buffer.area);
    if visible.is_empty() {
        return;
    }
    for y in visible.top()..visible.bottom() {
        let start = buffer.index_of(visible.x, y);
        buffer.content[start..][..visible.width.into()].fill(cell.clone());
    }
}
