//! Widgets and parts of our own, and functions that set up stock ones. All own their data and can be
//! compared, so that a frame renders only those that changed.

mod card;
mod figures;
mod header;
mod key_row;
mod rank_line;
mod short_leaderboard;
mod tile;

use std::borrow::Cow;

use ratatui::buffer::CellWidth;
use ratatui::layout::{Alignment, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Sparkline;
use textwrap::{Options, WordSplitter};

use super::theme::{StyleRole, Theme};
use crate::term::{Painter, Part};
use crate::text::{Describe, Language};

pub(super) use self::card::Card;
pub(super) use self::figures::{BigNumber, Figures};
pub(super) use self::header::{Banner, Header};
pub(super) use self::key_row::KeyRow;
pub(super) use self::rank_line::RankLine;
pub(super) use self::short_leaderboard::ShortLeaderboard;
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

impl<T: Describe + PartialEq + Send + 'static> Part for Sentence<T> {
    fn paint(&self, area: Rect, painter: &mut dyn Painter) {
        let text = self.subject.clone().describe().translate(self.language);
        painter.text(area, self.style, &shorten(text, area.width));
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
}
