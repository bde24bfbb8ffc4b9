//! Cells, grouped into runs of one style, and the bytes that draw them.

use std::ops::Range;

use ratatui::buffer::Cell;
use ratatui::layout::Position;

use super::ansi::{self, CellStyle};
use crate::term::symbols::Symbols;

/// How many runs ahead to look for the text colour that a background will need.
const LOOK_AHEAD: usize = 4;

/// Neighbouring cells that can be written in one style.
#[derive(Clone)]
struct CellRun {
    start: Position,
    columns: u16,
    style: CellStyle,
    /// The run's [`CellStyle::background_order`], which a sort would otherwise work out many times.
    order: u32,
    /// The run's bytes in [`CellRuns::text`].
    text: Range<usize>,
    /// Whether the run is all spaces, for which the colour of text does not matter.
    is_blank: bool,
    /// Whether the width of the last character is certain. One whose width is not ends its run.
    has_certain_end: bool,
}

impl CellRun {
    /// Returns where the cursor is after this run, if that is certain.
    fn end(&self) -> Option<Position> {
        self.has_certain_end
            .then_some(Position::new(self.start.x + self.columns, self.start.y))
    }

    /// Returns the one style that suits both this run and another cell, if there is one.
    fn style_with(&self, style: CellStyle, is_blank: bool) -> Option<CellStyle> {
        if !is_blank && !self.is_blank {
            return (self.style == style).then_some(style);
        }
        let shared = if is_blank { self.style } else { style };
        (self.style.on_blank() == style.on_blank()).then_some(shared)
    }
}

/// Cells in runs. No two have the same position, so they can be drawn in any order.
#[derive(Default)]
pub(super) struct CellRuns {
    runs: Vec<CellRun>,
    text: Vec<u8>,
}

impl CellRuns {
    pub fn clear(&mut self) {
        self.runs.clear();
        self.text.clear();
    }

    pub fn add_cell(&mut self, position: Position, cell: &Cell, symbols: Symbols) {
        let symbol = symbols.convert_cell(cell.symbol());
        let style = CellStyle::of(cell);
        let is_blank = symbol == " ";
        let width = symbols.certain_width(symbol);
        let text_start = self.text.len();
        match symbol.as_bytes() {
            &[byte] => self.text.push(byte),
            bytes => self.text.extend(bytes),
        }

        if let Some(run) = self.runs.last_mut()
            && run.end() == Some(position)
            && let Some(shared_style) = run.style_with(style, is_blank)
        {
            run.style = shared_style;
            run.columns += width.unwrap_or(0);
            run.text.end = self.text.len();
            run.is_blank &= is_blank;
            run.has_certain_end = width.is_some();
        } else {
            self.runs.push(CellRun {
                start: position,
                columns: width.unwrap_or(0),
                style,
                order: style.background_order(),
                text: text_start..self.text.len(),
                is_blank,
                has_certain_end: width.is_some(),
            });
        }
    }

    /// Adds other cells, whose positions count from `origin`.
    pub fn append(&mut self, other: &CellRuns, origin: Position) {
        let text_start = self.text.len();
        self.text.extend(&other.text);
        self.runs.extend(other.runs.iter().map(|run| CellRun {
            start: Position::new(origin.x + run.start.x, origin.y + run.start.y),
            text: text_start + run.text.start..text_start + run.text.end,
            ..*run
        }));
    }

    /// Writes the cells and removes them. The terminal's style is reset before and after.
    pub fn encode(&mut self, cursor: &mut Option<Position>, output: &mut Vec<u8>) {
        // A colour takes more bytes than a jump, so runs on one background are written together.
        self.runs.sort_by_key(|run| run.order);
        let mut style = CellStyle::default();
        for (index, run) in self.runs.iter().enumerate() {
            ansi::move_cursor(*cursor, run.start, output);
            let next_style = style_for(&self.runs[index..], style);
            ansi::change_style(style, next_style, output);
            style = next_style;
            output.extend(&self.text[run.text.clone()]);
            *cursor = run.end();
        }
        ansi::change_style(style, CellStyle::default(), output);
        self.clear();
    }
}

/// Chooses the style to write the first of `runs` in, when the terminal is in the `current` one.
fn style_for(runs: &[CellRun], current: CellStyle) -> CellStyle {
    let run = &runs[0];
    if !run.is_blank {
        return run.style;
    }
    let background = run.style.on_blank();
    if current.on_blank() == background {
        return current;
    }
    // A tile starts with a blank row. Choosing its label's style now saves a second sequence.
    let mut on_same_background = runs
        .iter()
        .take(LOOK_AHEAD)
        .take_while(|run| run.style.on_blank() == background);
    match on_same_background.find(|run| !run.is_blank) {
        Some(with_text) => with_text.style,
        None => current.with_background_of(background),
    }
}
