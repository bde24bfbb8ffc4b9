//! A ratatui `Backend` that encodes cells in few bytes, with sequences that every terminal knows.

mod ansi;

use std::convert::Infallible;
use std::ops::Range;

use ratatui::backend::{Backend, ClearType, WindowSize};
use ratatui::buffer::Cell;
use ratatui::layout::{Position, Size};

use self::ansi::CellStyle;
use super::capabilities::Capabilities;

/// Enough for the frame of an ordinary move.
const USUAL_OUTPUT: usize = 1024;
/// How many runs ahead to look for the text colour that a background will need.
const LOOK_AHEAD: usize = 4;

/// Neighbouring cells that can be written in one style.
struct CellRun {
    start: Position,
    columns: u16,
    style: CellStyle,
    /// Its bytes in [`AnsiBackend::text`].
    text: Range<usize>,
    /// Whether it is all spaces, for which the colour of text does not matter.
    is_blank: bool,
    /// Terminals disagree about the width of other characters, so one ends its run.
    is_ascii: bool,
}

impl CellRun {
    /// Where the cursor is after it, if that is certain.
    fn end(&self) -> Option<Position> {
        self.is_ascii
            .then_some(Position::new(self.start.x + self.columns, self.start.y))
    }

    /// The one style that suits both this run and another cell, if there is one.
    fn style_with(&self, style: CellStyle, is_blank: bool) -> Option<CellStyle> {
        if !is_blank && !self.is_blank {
            return (self.style == style).then_some(style);
        }
        let shared = if is_blank { self.style } else { style };
        (self.style.on_blank() == style.on_blank()).then_some(shared)
    }
}

/// Collects the cells of a frame, and encodes them when it is flushed.
///
/// It writes to memory, and never asks the terminal anything. Every flush finds the terminal's
/// style reset, and leaves it so.
#[derive(Default)]
pub(super) struct AnsiBackend {
    size: Size,
    capabilities: Capabilities,
    runs: Vec<CellRun>,
    text: Vec<u8>,
    cursor: Option<Position>,
    output: Vec<u8>,
}

impl AnsiBackend {
    /// Starts afresh, so that one backend can serve many terminals in turn.
    pub fn begin_frame(&mut self, size: Size, capabilities: Capabilities) {
        self.size = size;
        self.capabilities = capabilities;
        self.runs.clear();
        self.text.clear();
        self.cursor = None;
        self.output.clear();
        self.output.reserve(USUAL_OUTPUT);
    }

    pub fn take_output(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.output)
    }

    fn add_cell(&mut self, position: Position, cell: &Cell) {
        let symbol = cell.symbol();
        let style = CellStyle::of(cell);
        let is_blank = symbol == " ";
        let is_ascii = symbol.len() == 1;

        let text_start = self.text.len();
        match symbol.as_bytes() {
            &[byte] => self.text.push(byte),
            _ if self.capabilities.is_ascii() => {
                self.text.extend(ansi::in_ascii(symbol).as_bytes())
            }
            bytes => self.text.extend(bytes),
        }

        if let Some(run) = self.runs.last_mut()
            && run.end() == Some(position)
            && let Some(shared_style) = run.style_with(style, is_blank)
        {
            run.style = shared_style;
            run.columns += 1;
            run.text.end = self.text.len();
            run.is_blank &= is_blank;
            run.is_ascii = is_ascii;
        } else {
            let text = text_start..self.text.len();
            self.runs.push(CellRun {
                start: position,
                columns: 1,
                style,
                text,
                is_blank,
                is_ascii,
            });
        }
    }
}

/// The style to write the first of `runs` in, when the terminal is in the `current` one.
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

impl Backend for AnsiBackend {
    type Error = Infallible;

    fn draw<'a, I>(&mut self, content: I) -> Result<(), Infallible>
    where
        I: Iterator<Item = (u16, u16, &'a Cell)>,
    {
        for (x, y, cell) in content {
            self.add_cell(Position::new(x, y), cell);
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<(), Infallible> {
        // A colour takes more bytes than a jump, so runs on one background are written together.
        self.runs.sort_by_key(|run| run.style.background_order());
        let mut style = CellStyle::default();
        for (index, run) in self.runs.iter().enumerate() {
            ansi::move_cursor(self.cursor, run.start, &mut self.output);
            let next_style = style_for(&self.runs[index..], style);
            ansi::change_style(style, next_style, &mut self.output);
            style = next_style;
            self.output.extend(&self.text[run.text.clone()]);
            self.cursor = run.end();
        }
        ansi::change_style(style, CellStyle::default(), &mut self.output);
        self.runs.clear();
        self.text.clear();
        Ok(())
    }

    fn clear(&mut self) -> Result<(), Infallible> {
        self.clear_region(ClearType::All)
    }

    fn clear_region(&mut self, region: ClearType) -> Result<(), Infallible> {
        // Some terminals clear to the current background, so the style is reset first.
        self.output.extend(ansi::RESET_STYLE);
        self.output.extend(ansi::clear(region));
        Ok(())
    }

    fn hide_cursor(&mut self) -> Result<(), Infallible> {
        self.output.extend(ansi::HIDE_CURSOR);
        Ok(())
    }

    fn show_cursor(&mut self) -> Result<(), Infallible> {
        self.output.extend(ansi::SHOW_CURSOR);
        Ok(())
    }

    fn get_cursor_position(&mut self) -> Result<Position, Infallible> {
        Ok(self.cursor.unwrap_or_default())
    }

    fn set_cursor_position<P: Into<Position>>(&mut self, position: P) -> Result<(), Infallible> {
        let position = position.into();
        ansi::move_cursor(self.cursor, position, &mut self.output);
        self.cursor = Some(position);
        Ok(())
    }

    fn size(&self) -> Result<Size, Infallible> {
        Ok(self.size)
    }

    fn window_size(&mut self) -> Result<WindowSize, Infallible> {
        Ok(WindowSize {
            columns_rows: self.size,
            pixels: Size::ZERO,
        })
    }
}
