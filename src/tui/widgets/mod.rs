//! Ratatui widgets of our own, and functions that set up stock ones. All own their data and can be
//! compared, so that a frame renders only those that changed.

mod card;
mod header;
mod key_row;
mod rank_line;
mod tile;

use std::borrow::Cow;

use ratatui::buffer::{Buffer, CellWidth};
use ratatui::layout::{Alignment, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Sparkline, Widget};
use textwrap::{Options, WordSplitter};

use super::theme::{StyleRole, Theme};
use crate::text::{Describe, Language};

pub(super) use self::card::Card;
pub(super) use self::header::{Banner, Header};
pub(super) use self::key_row::KeyRow;
pub(super) use self::rank_line::RankLine;
pub(super) use self::tile::TileStyler;

/// Returns how many cells ratatui gives the text. Screens must measure as it does, and not as a
/// terminal would: it gives the half-width kana marks `ﾞ` and `ﾟ` two cells, and terminals give
/// them one.
pub(crate) fn width(text: &str) -> usize {
    if text.is_ascii() {
        return text.len();
    }
    let span = Span::raw(text);
    let graphemes = span.styled_graphemes(Style::new());
    graphemes
        .map(|grapheme| usize::from(grapheme.symbol.cell_width()))
        .sum()
}

/// Makes text exactly `cells` wide, by padding it with spaces or cutting it with an ellipsis.
pub(crate) fn fit(text: &str, cells: usize) -> String {
    let mut fitted = text.to_owned();
    if width(text) > cells {
        while !fitted.is_empty() && width(&fitted) >= cells {
            fitted.pop();
        }
        if cells > 0 {
            fitted.push('…');
        }
    }
    fitted.extend(std::iter::repeat_n(' ', cells - width(&fitted)));
    fitted
}

/// Cuts text with an ellipsis if it is wider than `columns`.
pub(crate) fn shorten(text: Cow<'static, str>, columns: u16) -> Cow<'static, str> {
    // Text has no more cells than bytes, which spares measuring most of it.
    if text.len() <= columns.into() || width(&text) <= columns.into() {
        return text;
    }
    fit(&text, columns.into()).into()
}

/// Wraps text at spaces and between Chinese characters, but not at the hyphen in a name or a
/// command.
///
/// `Paragraph` can wrap too, but then only it knows how many rows the text takes.
pub(crate) fn wrap(text: &str, columns: u16) -> Vec<Line<'static>> {
    let options = Options::new(columns.into()).word_splitter(WordSplitter::NoHyphenation);
    let lines = textwrap::wrap(text, options);
    lines
        .into_iter()
        .map(|line| Line::raw(line.into_owned()))
        .collect()
}

/// Makes an aligned line. Text that is too wide loses its end, and never its start.
pub(crate) fn aligned_line(
    text: Cow<'static, str>,
    alignment: Alignment,
    columns: u16,
) -> Line<'static> {
    Line::from(Span::raw(shorten(text, columns))).alignment(alignment)
}

#[derive(PartialEq)]
pub(crate) struct Sentence<T> {
    pub subject: T,
    pub style: Style,
    pub language: Language,
}

impl<T: Describe> Widget for &Sentence<T> {
    fn render(self, area: Rect, buffer: &mut Buffer) {
        let text = self.subject.describe().translate(self.language);
        Span::styled(shorten(text, area.width), self.style).render(area, buffer);
    }
}

/// A writer that fills one row from both ends. Text that does not fit between them is cut short.
/// It sets the cells of ASCII text directly, since splitting a leaderboard's rows into graphemes
/// would add a few per cent to the cost of a move.
struct RowWriter<'a> {
    buffer: &'a mut Buffer,
    y: u16,
    /// The first free column. It is never beyond `end`.
    start: u16,
    /// The column after the last free one.
    end: u16,
}

impl<'a> RowWriter<'a> {
    /// Starts on the first row of an area that lies within the buffer.
    pub fn new(area: Rect, buffer: &'a mut Buffer) -> RowWriter<'a> {
        RowWriter {
            buffer,
            y: area.y,
            start: area.left(),
            end: area.right(),
        }
    }

    /// Returns how many columns are free.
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

    /// Writes text at a column, and returns the column after it.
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

/// A cell of a `Sparkline` can be filled to this many levels.
const LEVELS_PER_ROW: u64 = 8;

/// Makes a bar that is `done` out of `total` full. `LineGauge` would leave a column for its label.
pub(crate) fn progress_bar(
    done: u64,
    total: u64,
    columns: u16,
    role: StyleRole,
    theme: Theme,
) -> Line<'static> {
    let full = (u64::from(columns) * done.min(total) / total.max(1)) as usize;
    let empty = usize::from(columns) - full;
    Line::from(vec![
        Span::styled("━".repeat(full), theme.style(role)),
        Span::styled("─".repeat(empty), theme.style(StyleRole::Faint)),
    ])
}

/// Makes a chart with a bar of 0 to 100 for each column of the area. `None` is a gap.
pub(crate) fn bar_chart(
    percentages: impl Iterator<Item = Option<u8>>,
    area: Rect,
    theme: Theme,
) -> Sparkline<'static> {
    // The shortest bar still shows, so that it is not mistaken for a gap.
    let shortest = 100u64.div_ceil(LEVELS_PER_ROW * u64::from(area.height.max(1)));
    let height =
        |percentage: Option<u8>| percentage.map_or(0, |percentage| shortest.max(percentage.into()));
    let heights = percentages.take(area.width.into()).map(height);
    Sparkline::default()
        .max(100)
        .data(heights)
        .style(theme.style(StyleRole::Good))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_padded_or_cut_to_a_width() {
        assert_eq!(
            [0, 1, 2, 3, 4, 5].map(|cells| fit("小明", cells)),
            ["", "…", "… ", "小…", "小明", "小明 "]
        );
    }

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
