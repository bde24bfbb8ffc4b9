//! A rectangle of one colour with a short label: a tile, or the board behind the tiles.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Position, Rect, Size};
use ratatui::style::{Color, Modifier, Style};
use ratatui::widgets::Widget;

use super::cells::colour_key;

const MARK: char = '+';

/// A rectangle of one colour, which most of each frame consists of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SolidBox {
    pub style: Style,
    /// An ASCII label, which is shown in the middle.
    pub label: Option<Cow<'static, str>>,
    pub font: Font,
    /// Whether the box has a mark in its first corner.
    pub is_marked: bool,
    /// With a colour, the box fills only the inner half of its first and last rows. The outer half
    /// has that colour.
    pub half_rows_on: Option<Color>,
}

/// Each tile of a frame is looked up by its hash, so that covers only what tells most boxes apart.
impl Hash for SolidBox {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let label = self.label.iter().flat_map(|label| label.bytes());
        let digits = label.fold(0u32, |all, byte| all.rotate_left(4) ^ u32::from(byte));
        (self.style.bg.map_or(0, colour_key), digits).hash(state);
    }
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
    for position in area.intersection(buffer.area).positions() {
        buffer[position] = cell.clone();
    }
}

/// The characters that the fonts can draw.
const CHARACTERS: &[u8] = b"0123456789k";
/// The small font's characters side by side, with a column between them.
const SMALL_DIGITS: &[&str] = &[
    "###  #  ### ### # # ### ### ### ### ### #  ",
    "# # ##    #   # # # #   #     # # # # # # #",
    "# #  #  ### ### ### ### ###   # ### ### ## ",
    "# #  #  #     #   #   # # #   # # #   # # #",
    "### ### ### ###   # ### ###   # ### ### # #",
];
const LARGE_DIGITS: &[&str] = &[
    " ##    #   ##   ##  #  # ####  ##  ####  ##   ##  #   ",
    "#  #  ##  #  # #  # #  # #    #       # #  # #  # #   ",
    "#  #   #     #    # #  # ###  #       # #  # #  # #  #",
    "#  #   #    #   ##  ####    # ###    #   ##   ### # # ",
    "#  #   #   #      #    #    # #  #  #   #  #    # ##  ",
    "#  #   #  #    #  #    # #  # #  #  #   #  #    # # # ",
    " ##   ### ####  ##     #  ##   ##   #    ##   ##  #  #",
];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Font {
    /// The terminal's own font.
    #[default]
    Plain,
    /// Three dots by five, where a dot is half a cell.
    Small,
    /// Four dots by seven, where a dot is half a cell.
    Large,
    /// Three dots by five, where a dot is a reversed space. It needs no block characters.
    Tall,
}

impl Font {
    /// Returns the size in cells of this many digits.
    pub fn size_of(self, digits: u16) -> Size {
        let dots = self.dots().len() as u16;
        let height = match self {
            Font::Plain => return Size::new(digits, 1),
            Font::Small | Font::Large => dots.div_ceil(2),
            Font::Tall => dots,
        };
        Size::new((digits * self.advance()).saturating_sub(1), height)
    }

    /// Draws ASCII digits in the colours that their cells have, as far as the buffer reaches.
    pub(super) fn draw(self, digits: &str, origin: Position, buffer: &mut Buffer) {
        let size = self.size_of(digits.len() as u16);
        for row in 0..size.height {
            for column in 0..size.width {
                let Some(cell) = buffer.cell_mut((origin.x + column, origin.y + row)) else {
                    continue;
                };
                let has_dot = |row: u16| self.has_dot(digits, column, row);
                match self {
                    Font::Plain => {
                        cell.set_char(digits.as_bytes()[usize::from(column)].into());
                    }
                    Font::Small | Font::Large => {
                        cell.set_char(half_blocks(has_dot(2 * row), has_dot(2 * row + 1)));
                    }
                    Font::Tall if has_dot(row) => cell.modifier.toggle(Modifier::REVERSED),
                    Font::Tall => {}
                }
            }
        }
    }

    fn dots(self) -> &'static [&'static str] {
        match self {
            Font::Large => LARGE_DIGITS,
            _ => SMALL_DIGITS,
        }
    }

    /// Returns the columns from one digit to the next.
    fn advance(self) -> u16 {
        self.dots()[0].len().div_ceil(CHARACTERS.len()) as u16
    }

    fn has_dot(self, digits: &str, column: u16, row: u16) -> bool {
        let advance = usize::from(self.advance());
        let column = usize::from(column);
        let character = digits.as_bytes()[column / advance];
        let Some(index) = CHARACTERS.iter().position(|&c| c == character) else {
            return false;
        };
        let dots = self.dots().get(usize::from(row)).unwrap_or(&"").as_bytes();
        dots.get(index * advance + column % advance) == Some(&b'#')
    }
}

fn half_blocks(upper: bool, lower: bool) -> char {
    match (upper, lower) {
        (true, true) => '█',
        (true, false) => '▀',
        (false, true) => '▄',
        (false, false) => ' ',
    }
}

#[cfg(test)]
mod tests {
    use ratatui::layout::Rect;

    use super::*;

    #[test]
    fn digits_are_drawn_in_half_cells() {
        let size = Font::Small.size_of(4);
        let mut buffer = Buffer::empty(Rect::from((Position::ORIGIN, size)));
        Font::Small.draw("2048", Position::ORIGIN, &mut buffer);
        let expected = ["▀▀█ █▀█ █ █ █▀█", "█▀▀ █ █ ▀▀█ █▀█", "▀▀▀ ▀▀▀   ▀ ▀▀▀"];
        assert_eq!(buffer, Buffer::with_lines(expected));
    }
}
