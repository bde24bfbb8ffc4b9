//! Fitting text to a width.

use std::borrow::Cow;

use ratatui::layout::Alignment;
use ratatui::text::{Line, Span};
use textwrap::{Options, WordSplitter};

use crate::model::name::width;

/// Breaks at spaces only, so that a command or a name with a hyphen stays whole if it can.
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
    let fits = width(&text) <= columns.into();
    Line::from(Span::raw(text)).alignment(if fits { alignment } else { Alignment::Left })
}
