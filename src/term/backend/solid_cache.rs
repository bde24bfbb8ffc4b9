//! The cells of the solid boxes that a thread has drawn. All its players see the same few tiles.

use foldhash::HashMap;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect, Size};
use ratatui::widgets::Widget;

use super::runs::CellRuns;
use crate::term::solid_box::SolidBox;
use crate::term::symbols::Symbols;

/// Clients choose their own sizes and colours, so the cache starts again when it is this full.
const MAX_ENTRIES: usize = 512;

#[derive(Default)]
pub(super) struct SolidCache {
    cells: HashMap<(SolidBox, Size, Symbols), CellRuns>,
}

impl SolidCache {
    /// Their positions count from the box's top left corner.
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
