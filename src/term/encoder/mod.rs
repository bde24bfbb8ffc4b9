//! Encodes the cells that have changed in few bytes.

mod ansi;

use std::iter::zip;
use std::ops::Range;

use ratatui::layout::Position;

use super::cells::{Cell, CellStyle, CellTable, StyleId};
use super::symbols::Symbols;

/// Up to this many unchanged cells between two changes take fewer bytes to send than to jump over.
const MAX_RESENT_CELLS: usize = 3;
/// This many spaces take more bytes to send than to erase and to jump over.
const MIN_ERASED_CELLS: usize = 6;
/// How many runs ahead to look for the text colour that a background will need.
const LOOK_AHEAD: usize = 4;
/// This many bytes hold the frame of an ordinary move.
const USUAL_OUTPUT: usize = 1000;

/// What a terminal may be sent.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Encoding {
    pub symbols: Symbols,
    /// Whether spaces may be made by erasing, which only some terminals do in the current background.
    pub may_erase: bool,
}

/// Neighbouring cells that can be written in one style.
struct Run {
    start: Position,
    columns: u16,
    /// The style of the run's spaces.
    background: StyleId,
    /// The style of its other characters. It is `None` if there are none.
    ink: Option<StyleId>,
    /// Whether the width of the last character is certain. One whose width is not ends its run.
    has_certain_end: bool,
    /// Whether the run is a stretch of spaces that may be erased.
    is_stretch: bool,
    /// The run's bytes in [`Encoder::text`].
    text: Range<usize>,
}

impl Run {
    /// Returns where the cursor is after this run, if that is certain.
    fn end(&self) -> Option<Position> {
        self.has_certain_end
            .then_some(Position::new(self.start.x + self.columns, self.start.y))
    }

    /// Whether a cell can be written in this run's style.
    fn suits(&self, cell: Cell, table: &CellTable) -> bool {
        match self.ink {
            _ if cell.is_space() => cell.style() == self.background,
            Some(ink) => cell.style() == ink,
            None => table.on_space(cell.style()) == self.background,
        }
    }
}

/// Runs that are kept, with positions that count from a corner.
pub(super) struct Runs {
    runs: Vec<Run>,
    text: Vec<u8>,
}

/// The changed cells of one frame. No two have the same position, so they can be sent in any order.
#[derive(Default)]
pub(super) struct Encoder {
    encoding: Encoding,
    runs: Vec<Run>,
    text: Vec<u8>,
}

impl Encoder {
    /// Starts afresh, so that one encoder can serve many terminals in turn.
    pub fn begin_frame(&mut self, encoding: Encoding) {
        self.encoding = encoding;
        self.runs.clear();
        self.text.clear();
    }

    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    pub fn into_runs(self) -> Runs {
        Runs {
            runs: self.runs,
            text: self.text,
        }
    }

    pub fn add_runs(&mut self, kept: &Runs, corner: Position) {
        let text_start = self.text.len();
        self.text.extend(&kept.text);
        self.runs.extend(kept.runs.iter().map(|run| Run {
            start: Position::new(corner.x + run.start.x, corner.y + run.start.y),
            text: text_start + run.text.start..text_start + run.text.end,
            ..*run
        }));
    }

    /// Adds the cells in which a row differs from what the terminal shows.
    pub fn add_row(&mut self, start: Position, old: &mut [Cell], new: &[Cell], table: &CellTable) {
        if !Cell::are_ascii(old) {
            forget_spaces_beside_blocks(old, new);
        }
        let mut index = 0;
        let is_to_send = |(old, new): (&Cell, &Cell)| old != new && *new != Cell::COVERED;
        while let Some(unchanged) = zip(&old[index..], &new[index..]).position(is_to_send) {
            index += unchanged;
            let position = Position::new(start.x + index as u16, start.y);
            index += self.add_run(position, &old[index..], &new[index..], table);
        }
    }

    /// Adds the run that starts with the first of these cells, and returns how many it has taken.
    fn add_run(&mut self, start: Position, old: &[Cell], new: &[Cell], table: &CellTable) -> usize {
        let mut run = Run {
            start,
            columns: 0,
            background: table.on_space(new[0].style()),
            ink: None,
            has_certain_end: true,
            is_stretch: false,
            text: self.text.len()..self.text.len(),
        };
        let (mut index, mut taken, mut ink) = (0, 0, None);
        while let Some(&cell) = new.get(index) {
            if cell == Cell::COVERED {
                index += 1;
                continue;
            }
            let is_changed = old[index] != cell;
            let is_cheap = || index - taken < MAX_RESENT_CELLS && cell.as_ascii().is_some();
            if !run.suits(cell, table) || !(is_changed || is_cheap()) {
                break;
            }
            let mut width = Some(1);
            if cell.is_space() && is_changed {
                let rest = zip(&old[index..], &new[index..]);
                let count = rest
                    .take_while(|&(old, new)| *new == cell && old != new)
                    .count();
                // A stretch that can be erased is a run of its own.
                let is_stretch = self.encoding.may_erase && count >= MIN_ERASED_CELLS;
                if is_stretch && index > 0 {
                    break;
                }
                self.text.resize(self.text.len() + count, b' ');
                index += count - 1;
                run.is_stretch = is_stretch;
            } else {
                run.ink = run.ink.or((!cell.is_space()).then_some(cell.style()));
                width = self.push_text(cell, table);
            }
            if is_changed {
                (taken, ink) = (index + 1, run.ink);
                run.columns = index as u16 + width.unwrap_or(0);
                run.text.end = self.text.len();
                run.has_certain_end = width.is_some();
            }
            if width.is_none() || run.is_stretch {
                break;
            }
            index += 1;
        }
        self.text.truncate(run.text.end);
        self.runs.push(Run { ink, ..run });
        taken
    }

    /// Adds a cell's text, and returns how far it moves the cursor, if that is certain.
    fn push_text(&mut self, cell: Cell, table: &CellTable) -> Option<u16> {
        if let Some(byte) = cell.as_ascii() {
            self.text.push(byte);
            return Some(1);
        }
        let (symbols, mut room) = (self.encoding.symbols, [0; 4]);
        let symbol = symbols.convert_cell(table.symbol(cell, &mut room));
        self.text.extend(symbol.as_bytes());
        symbols.certain_width(symbol.parse().ok()?)
    }

    /// Returns the frame's bytes, which first clear the screen if asked to. The terminal's style is reset
    /// before and after.
    pub fn finish(&mut self, clears: bool, table: &CellTable) -> Vec<u8> {
        if self.runs.is_empty() && !clears {
            return Vec::new();
        }
        let mut output = Vec::with_capacity(USUAL_OUTPUT);
        if clears {
            output.extend(ansi::CLEAR);
        }
        // A colour takes more bytes than a jump, so runs on one background are written together.
        self.runs.sort_by_key(|run| run.background);
        let (mut cursor, mut style) = (None, StyleId::default());
        for (index, run) in self.runs.iter().enumerate() {
            ansi::move_cursor(cursor, run.start, &mut output);
            let next_style = style_for(&self.runs[index..], style, table);
            if next_style != style {
                ansi::change_style(table.style(style), table.style(next_style), &mut output);
                style = next_style;
            }
            if run.is_stretch && !table.style(style).is_reversed() {
                ansi::erase(run.columns, &mut output);
                cursor = Some(run.start);
            } else {
                output.extend(&self.text[run.text.clone()]);
                cursor = run.end();
            }
        }
        ansi::change_style(table.style(style), CellStyle::default(), &mut output);
        output
    }
}

/// Has the spaces beside a block that changes sent again. In some fonts a block reaches a pixel into its
/// neighbours, and would leave a line there.
fn forget_spaces_beside_blocks(old: &mut [Cell], new: &[Cell]) {
    for index in 0..new.len() {
        if old[index] != new[index] && old[index].is_block() {
            for beside in [index.wrapping_sub(1), index + 1] {
                if old.get(beside).is_some_and(|cell| cell.is_space()) && new[beside].is_space() {
                    old[beside] = Cell::UNKNOWN;
                }
            }
        }
    }
}

/// Chooses the style to write the first of `runs` in, when the terminal is in the `current` one.
fn style_for(runs: &[Run], current: StyleId, table: &CellTable) -> StyleId {
    let Run {
        background, ink, ..
    } = runs[0];
    if ink.is_none() && table.on_space(current) == background {
        return current;
    }
    // A tile starts with a blank row. Choosing its label's style now saves a second sequence.
    let ahead = runs.iter().take(LOOK_AHEAD);
    let mut on_same_background = ahead.take_while(|run| run.background == background);
    on_same_background
        .find_map(|run| run.ink)
        .unwrap_or(background)
}
