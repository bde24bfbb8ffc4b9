//! A ratatui `Backend` that encodes cells in few bytes, with sequences that every terminal knows.

mod ansi;
mod runs;

use std::convert::Infallible;

use foldhash::HashMap;
use ratatui::backend::{Backend, ClearType, WindowSize};
use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::{Position, Rect, Size};
use ratatui::widgets::Widget;

use self::runs::CellRuns;
use super::solid_box::SolidBox;
use super::symbols::Symbols;

/// This many bytes hold the frame of an ordinary move.
const USUAL_OUTPUT: usize = 1024;

/// A backend that collects the cells of a frame, and encodes them when it is flushed.
///
/// It writes to memory, and never asks the terminal anything. Every flush finds the terminal's
/// style reset, and leaves it so.
#[derive(Default)]
pub(super) struct AnsiBackend {
    size: Size,
    symbols: Symbols,
    /// The cells that are drawn, and not yet flushed.
    cells: CellRuns,
    solids: SolidCache,
    cursor: Option<Position>,
    output: Vec<u8>,
}

impl AnsiBackend {
    /// Starts afresh, so that one backend can serve many terminals in turn.
    pub fn begin_frame(&mut self, size: Size, symbols: Symbols) {
        self.size = size;
        self.symbols = symbols;
        self.cells.clear();
        self.cursor = None;
        self.output.clear();
        self.output.reserve(USUAL_OUTPUT);
    }

    pub fn take_output(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.output)
    }

    /// Draws every cell of a solid box. It is rendered only the first time.
    pub fn draw_solid(&mut self, solid: &SolidBox, area: Rect) {
        let cells = self.solids.cells_of(solid, area.as_size(), self.symbols);
        self.cells.append(cells, area.as_position());
    }
}

impl Backend for AnsiBackend {
    type Error = Infallible;

    fn draw<'a, I>(&mut self, content: I) -> Result<(), Infallible>
    where
        I: Iterator<Item = (u16, u16, &'a Cell)>,
    {
        for (x, y, cell) in content {
            self.cells.add_cell(Position::new(x, y), cell, self.symbols);
        }
        Ok(())
    }

    fn flush(&mut self) -> Result<(), Infallible> {
        self.cells.encode(&mut self.cursor, &mut self.output);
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

/// Clients choose their own sizes and colours, so the cache starts again when it is this full.
const MAX_ENTRIES: usize = 512;

#[derive(Default)]
struct SolidCache {
    cells: HashMap<(SolidBox, Size, Symbols), CellRuns>,
}

impl SolidCache {
    /// Returns a box's cells, with positions that count from its top left corner.
    pub fn cells_of(&mut self, solid: &SolidBox, size: Size, symbols: Symbols) -> &CellRuns {
        if self.cells.len() == MAX_ENTRIES {
            self.cells.clear();
        }
        let entry = self.cells.entry((solid.clone(), size, symbols));
        entry.or_insert_with(|| render(solid, size, symbols))
    }
}

fn render(solid: &SolidBox, size: Size, symbols: Symbols) -> CellRuns {
    let area = Rect::from((Position::ORIGIN, size));
    let mut buffer = Buffer::empty(area);
    solid.render(area, &mut buffer);
    let mut cells = CellRuns::default();
    for (position, cell) in area.positions().zip(&buffer.content) {
        cells.add_cell(position, cell, symbols);
    }
    cells
}

#[cfg(test)]
mod tests {
    use ratatui::style::{Color, Style};

    use super::*;

    #[test]
    fn it_stays_bounded() {
        let mut cache = SolidCache::default();
        for width in 1..=3 {
            for colour in 0..=u8::MAX {
                let solid = SolidBox::blank(Style::new().bg(Color::Indexed(colour)));
                cache.cells_of(&solid, Size::new(width, 1), Symbols::Narrow);
                assert!(cache.cells.len() <= MAX_ENTRIES);
            }
        }
    }
}
