//! Digits that are larger than a cell.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Size};
use ratatui::style::Modifier;

/// What the fonts can draw.
const CHARACTERS: &[u8] = b"0123456789k";
/// The characters side by side, with a column between them.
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
    /// The terminal's own.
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
    /// The cells that this many digits take.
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

    /// The columns from one digit to the next.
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
