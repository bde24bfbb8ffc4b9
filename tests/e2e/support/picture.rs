//! A screen as text for a snapshot: its characters, and then its colours.

use std::fmt::Write;

use vt100::Color;

use super::terminal::Seen;

/// What can be seen of a cell's style. A space has no text style, unless it is reversed.
#[derive(Clone, PartialEq)]
struct Appearance {
    background: String,
    text: Option<String>,
}

fn colour(colour: Color) -> String {
    match colour {
        Color::Default => "-".to_owned(),
        Color::Idx(index) => index.to_string(),
        Color::Rgb(red, green, blue) => format!("#{red:02x}{green:02x}{blue:02x}"),
    }
}

fn appearance(cell: &vt100::Cell) -> Appearance {
    let reversed = if cell.inverse() { "r" } else { "" };
    let bold = if cell.bold() { "b" } else { "" };
    let is_blank = cell.contents().trim().is_empty();
    Appearance {
        background: colour(cell.bgcolor()) + reversed,
        text: (!is_blank).then(|| colour(cell.fgcolor()) + bold),
    }
}

/// Each column at which the style changes, as `column:text/background`.
fn style_changes(screen: &vt100::Screen, row: u16) -> String {
    let mut runs = vec![(
        0,
        Appearance {
            background: "-".to_owned(),
            text: None,
        },
    )];
    for column in 0..screen.size().1.get() {
        let cell = screen.cell(row, column).unwrap();
        if cell.is_wide_continuation() {
            continue;
        }
        let next = appearance(cell);
        let (_, last) = runs.last_mut().unwrap();
        let same_text = next.text.is_none() || last.text.is_none() || next.text == last.text;
        if next.background == last.background && same_text {
            last.text = last.text.take().or(next.text);
        } else {
            runs.push((column, next));
        }
    }
    let describe = |(column, run): &(u16, Appearance)| {
        format!(
            "{column}:{}/{}",
            run.text.as_deref().unwrap_or(""),
            run.background
        )
    };
    runs.iter().map(describe).collect::<Vec<_>>().join(" ")
}

pub fn picture(seen: &Seen) -> String {
    let screen = seen.emulator.screen();
    let (rows, columns) = screen.size();
    let mut picture = format!("==== {columns}x{rows}\n{}\n", seen.text().trim_end());
    picture += "---- from row: column:text/background, where b is bold and r is reversed\n";
    let mut above = String::new();
    for row in 0..rows.get() {
        let styles = style_changes(screen, row);
        if styles != above {
            writeln!(picture, "{row:>2}: {styles}").unwrap();
        }
        above = styles;
    }
    picture
}
