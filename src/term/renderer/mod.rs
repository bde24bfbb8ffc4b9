//! Turns a series of views into the bytes that take a terminal from each to the next.

#[cfg(test)]
mod tests;

use std::cell::RefCell;

use ratatui::backend::Backend;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};

use super::backend::AnsiBackend;
use super::damage::{Region, changed_cells, changed_regions, contains, overlap};
use super::solid_box::SolidBox;
use super::symbols::Symbols;
use super::view::{PlacedWidget, View};

/// Working memory. It belongs to the thread and not to a terminal, so it stays in the CPU's cache.
#[derive(Default)]
struct Scratch {
    before: Buffer,
    after: Buffer,
    changed: Vec<Position>,
    backend: AnsiBackend,
}

thread_local! {
    static SCRATCH: RefCell<Scratch> = RefCell::default();
}

/// The record of what one terminal shows. Every byte that it returns must reach that terminal.
#[derive(Default)]
pub(crate) struct Renderer {
    symbols: Symbols,
    /// This is `None` when the terminal's content is unknown.
    shown: Option<View>,
}

impl Renderer {
    pub fn set_symbols(&mut self, symbols: Symbols) {
        let is_confirmed = symbols == Symbols::Narrow && self.symbols != Symbols::Ascii;
        if symbols != self.symbols && !is_confirmed {
            self.forget_screen();
        }
        self.symbols = symbols;
    }

    /// Makes the next frame clear the screen and draw all of it.
    pub fn forget_screen(&mut self) {
        self.shown = None;
    }

    /// Returns the bytes that make the terminal show `view`. There are none if it already does.
    pub fn render(&mut self, view: View) -> Vec<u8> {
        let shown = self
            .shown
            .take()
            .filter(|shown| shown.area() == view.area());
        let bytes = SCRATCH.with_borrow_mut(|scratch| {
            scratch
                .backend
                .begin_frame(view.area().as_size(), self.symbols);
            if shown.is_none() {
                let Ok(()) = scratch.backend.clear();
            }
            let old = shown.as_ref().map_or(&[][..], View::widgets);
            for region in changed_regions(old, view.widgets()) {
                scratch.draw_region(&region);
            }
            let Ok(()) = scratch.backend.flush();
            scratch.backend.take_output()
        });
        self.shown = Some(view);
        bytes
    }
}

impl Scratch {
    /// Gives the backend the cells of a region that differ between the old widgets and the new.
    fn draw_region(&mut self, region: &Region) {
        if let Some(solid) = recoloured_box(region) {
            self.backend.draw_solid(solid, region.area);
            return;
        }
        render_region(region.old, region.area, &mut self.before);
        render_region(region.new, region.area, &mut self.after);
        self.changed.clear();
        changed_cells(&self.before, &self.after, &mut self.changed);
        let Ok(()) = self
            .backend
            .draw(self.changed.iter().map(|&at| (at.x, at.y, &self.after[at])));
    }
}

/// Returns the box if a region is one that has only changed colour, as most of a move is. All its
/// cells differ, so none need be compared.
fn recoloured_box<'a>(region: &Region<'a>) -> Option<&'a SolidBox> {
    let ([old], [new]) = (region.old, region.new) else {
        return None;
    };
    let fills_region = old.area == region.area && new.area == region.area;
    let solid = new.as_solid()?;
    let is_recoloured = old.as_solid()?.style.bg != solid.style.bg;
    (fills_region && is_recoloured).then_some(solid)
}

fn render_region(widgets: &[PlacedWidget], region: Rect, buffer: &mut Buffer) {
    buffer.resize(region);
    let sets_every_cell = widgets
        .first()
        .is_some_and(|lowest| contains(lowest.area, region));
    if !sets_every_cell {
        buffer.reset();
    }
    for widget in widgets.iter().filter(|widget| overlap(widget.area, region)) {
        widget.render(buffer);
    }
}
