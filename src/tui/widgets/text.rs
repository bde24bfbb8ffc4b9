//! Fitting text to a width.

use std::borrow::Cow;

use ratatui::buffer::CellWidth;
use ratatui::layout::Alignment;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use textwrap::{Options, WordSplitter};

/// How many cells ratatui gives the text. Screens must measure as it does, and not as a terminal
/// would: it gives the half-width kana marks `ﾞ` and `ﾟ` two cells, and terminals give them one.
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

/// Exactly `cells` wide: padded with spaces, or cut with an ellipsis.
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

/// The text, cut with an ellipsis if it is wider than this.
pub(crate) fn shorten(text: Cow<'static, str>, columns: u16) -> Cow<'static, str> {
    // Text has no more cells than bytes, which spares measuring most of it.
    if text.len() <= columns.into() || width(&text) <= columns.into() {
        return text;
    }
    fit(&text, columns.into()).into()
}

/// Breaks at spaces and between Chinese characters, but not at the hyphen in a name or a command.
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

/// Text that is too wide loses its end, and never its start.
pub(crate) fn aligned_line(
    text: Cow<'static, str>,
    alignment: Alignment,
    columns: u16,
) -> Line<'static> {
    Line::from(Span::raw(shorten(text, columns))).alignment(alignment)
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
}
