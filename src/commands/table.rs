//! Text in columns.

use crate::model::plain_text::width;

/// Rows under their headings, or `empty` if there are none. A `>` before a heading aligns it right.
pub(super) fn table<const N: usize>(
    headings: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
    empty: &str,
) -> String {
    let mut lines = vec![headings.map(|heading| heading.trim_start_matches('>').to_owned())];
    lines.extend(rows);
    if lines.len() == 1 {
        return empty.to_owned();
    }
    let widest = |column: usize| {
        lines
            .iter()
            .map(|cells| width(&cells[column]))
            .max()
            .unwrap_or(0)
    };
    let widths: [usize; N] = std::array::from_fn(widest);
    let pad = |(column, text): (usize, &String)| {
        let padding = " ".repeat(widths[column] - width(text));
        if headings[column].starts_with('>') {
            padding + text
        } else {
            text.clone() + &padding
        }
    };
    let join = |cells: &[String; N]| {
        let padded: Vec<_> = cells.iter().enumerate().map(pad).collect();
        padded.join("  ").trim_end().to_owned()
    };
    lines.iter().map(join).collect::<Vec<_>>().join("\n")
}
