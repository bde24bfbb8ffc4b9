//! Turns a series of views into the bytes that take a terminal from each to the next.

use std::cell::RefCell;

use ratatui::backend::Backend;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};

use super::backend::AnsiBackend;
use super::capabilities::Capabilities;
use super::damage::{changed_regions, contains, overlap, visible_in};
use super::diff::changed_cells;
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

/// Knows what one terminal shows. Every byte that it returns must reach that terminal.
pub(crate) struct Renderer {
    capabilities: Capabilities,
    /// `None` when the terminal's content is unknown.
    shown: Option<View>,
}

impl Renderer {
    pub fn new(capabilities: Capabilities) -> Renderer {
        Renderer {
            capabilities,
            shown: None,
        }
    }

    /// Makes the next frame clear the screen and draw all of it.
    pub fn forget_screen(&mut self) {
        self.shown = None;
    }

    /// The bytes that make the terminal show `view`. They are none if it already does.
    pub fn render(&mut self, view: View) -> Vec<u8> {
        let shown = self
            .shown
            .take()
            .filter(|shown| shown.area() == view.area());
        let bytes = SCRATCH.with_borrow_mut(|scratch| {
            scratch
                .backend
                .begin_frame(view.area().as_size(), self.capabilities);
            if shown.is_none() {
                let Ok(()) = scratch.backend.clear();
            }
            let old = shown.as_ref().map_or(&[][..], View::widgets);
            for region in changed_regions(old, view.widgets()) {
                scratch.draw_region(
                    region,
                    visible_in(old, region),
                    visible_in(view.widgets(), region),
                );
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
    fn draw_region(&mut self, region: Rect, old: &[PlacedWidget], new: &[PlacedWidget]) {
        render_region(new, region, &mut self.after);
        if is_recoloured(old, new) {
            let cells = region.positions().zip(&self.after.content);
            let Ok(()) = self
                .backend
                .draw(cells.map(|(at, cell)| (at.x, at.y, cell)));
            return;
        }
        render_region(old, region, &mut self.before);
        self.changed.clear();
        changed_cells(&self.before, &self.after, &mut self.changed);
        let Ok(()) = self
            .backend
            .draw(self.changed.iter().map(|&at| (at.x, at.y, &self.after[at])));
    }
}

/// Most of a move is tiles that change colour. All their cells differ, so none is compared.
fn is_recoloured(old: &[PlacedWidget], new: &[PlacedWidget]) -> bool {
    let ([old], [new]) = (old, new) else {
        return false;
    };
    let (Some(old_box), Some(new_box)) = (old.as_solid(), new.as_solid()) else {
        return false;
    };
    old.area == new.area && old_box.style.bg != new_box.style.bg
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

#[cfg(test)]
mod tests;
