//! Fills one row of a buffer from both ends.
//!
//! It sets the cells of ASCII text directly. Most moves change a few rows of a leaderboard, and
//! having ratatui split those into graphemes would add a few per cent to the cost of a move.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

/// Text that does not fit between what has been written at either end is cut short.
pub(super) struct RowWriter<'a> {
    buffer: &'a mut Buffer,
    y: u16,
    /// The first free column. It is never beyond `end`.
    start: u16,
    /// The column after the last free one.
    end: u16,
}

impl<'a> RowWriter<'a> {
    /// For the first row of an area that lies within the buffer.
    pub fn new(area: Rect, buffer: &'a mut Buffer) -> RowWriter<'a> {
        RowWriter {
            buffer,
            y: area.y,
            start: area.left(),
            end: area.right(),
        }
    }

    /// How many columns are free.
    pub fn room(&self) -> usize {
        usize::from(self.end - self.start)
    }

    pub fn skip(&mut self, columns: usize) {
        self.start += columns.min(self.room()) as u16;
    }

    pub fn left(&mut self, text: &str, style: Style) {
        self.start = self.write(self.start, text, style);
    }

    /// Writes a character that is one column wide.
    pub fn symbol(&mut self, symbol: &str, style: Style) {
        if self.room() > 0 {
            self.buffer[(self.start, self.y)]
                .set_symbol(symbol)
                .set_style(style);
            self.start += 1;
        }
    }

    /// Writes digits at the right end, in a column that is at least this wide and has a space.
    pub fn right(&mut self, digits: &str, columns: usize, style: Style) {
        self.write(
            self.end - digits.len().min(self.room()) as u16,
            digits,
            style,
        );
        self.end -= columns.max(digits.len() + 1).min(self.room()) as u16;
    }

    /// Returns the column after the text.
    fn write(&mut self, x: u16, text: &str, style: Style) -> u16 {
        let room = usize::from(self.end - x);
        let is_plain_ascii = text.bytes().all(|byte| matches!(byte, b' '..=b'~'));
        if !is_plain_ascii || room == 0 {
            return self.buffer.set_stringn(x, self.y, text, room, style).0;
        }
        let length = text.len().min(room);
        let first = self.buffer.index_of(x, self.y);
        let cells = &mut self.buffer.content[first..first + length];
        for (cell, byte) in cells.iter_mut().zip(text.bytes()) {
            cell.set_char(byte.into()).set_style(style);
        }
        x + length as u16
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(width: u16, name: &str) -> Buffer {
        let mut buffer = Buffer::empty(Rect::new(0, 0, width, 1));
        let mut row = RowWriter::new(buffer.area, &mut buffer);
        row.right("2048", 6, Style::new());
        row.skip(1);
        row.left(name, Style::new());
        row.symbol("●", Style::new());
        buffer
    }

    #[test]
    fn text_is_cut_short_where_the_two_ends_meet() {
        for (width, name, expected) in [
            (13, "ada", " ada●    2048"),
            (13, "小明", " 小明●   2048"),
            (13, "a\x1bb", " ab●     2048"),
            (9, "ada", " ad  2048"),
            (3, "ada", "204"),
        ] {
            assert_eq!(row(width, name), Buffer::with_lines([expected]));
        }
    }
}
