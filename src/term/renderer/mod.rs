//! Turns a series of views into the bytes that take a terminal from each to the next.

#[cfg(test)]
mod tests;

use std::cell::RefCell;

use ratatui::layout::Rect;

use super::changes::FrameChanges;
use super::damage::{changed_regions, region_around};
use super::encoder::Encoding;
use super::symbols::Symbols;
use super::view::View;
use crate::model::time::Timestamp;

thread_local! {
    /// The working memory belongs to the thread and not to a terminal, so it stays in the CPU's cache.
    static CHANGES: RefCell<FrameChanges> = RefCell::default();
}

/// The record of what one terminal shows. Every byte that it returns must reach that terminal.
#[derive(Default)]
pub(crate) struct Renderer {
    encoding: Encoding,
    /// This is `None` when the terminal's content is unknown.
    shown: Option<View>,
}

impl Renderer {
    pub fn set_symbols(&mut self, symbols: Symbols) {
        let old = std::mem::replace(&mut self.encoding.symbols, symbols);
        let is_confirmed = symbols == Symbols::Narrow && old != Symbols::Ascii;
        if symbols != old && !is_confirmed {
            self.forget_screen();
        }
    }

    /// Sets whether long stretches of spaces are erased, which saves about a third of the bytes of a large board.
    pub fn set_may_erase(&mut self, may_erase: bool) {
        self.encoding.may_erase = may_erase;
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
        let old = shown.as_ref().map_or(&[][..], View::parts);
        let bytes = CHANGES.with_borrow_mut(|changes| {
            changes.begin(self.encoding);
            for region in changed_regions(old, view.parts()) {
                changes.add_region(region, old, view.parts());
            }
            changes.finish(shown.is_none())
        });
        self.shown = Some(view);
        bytes
    }

    /// Returns when the animation in the shown view has its next frame.
    pub fn next_frame(&self) -> Option<Timestamp> {
        let parts = self.shown.as_ref()?.parts().iter();
        parts.filter_map(|part| part.next_frame).min()
    }

    /// Returns the bytes that move the animation in the shown view on to this time.
    pub fn advance(&mut self, now: Timestamp) -> Vec<u8> {
        let Some(view) = &mut self.shown else {
            return Vec::new();
        };
        CHANGES.with_borrow_mut(|changes| {
            changes.begin(self.encoding);
            let animated = view.parts().iter().filter(|part| part.next_frame.is_some());
            if let Some(area) = animated.map(|part| part.area).reduce(Rect::union) {
                changes.add_animation(region_around(area, view.parts()), view, now);
            }
            changes.finish(false)
        })
    }
}
