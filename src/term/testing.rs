//! A terminal emulator for unit tests.

use std::num::NonZeroU16;

use ratatui::layout::{Position, Rect, Size};

use super::escape::ENTER;
use super::{Renderer, Symbols, View};
use crate::model::time::Timestamp;

/// A terminal that is sent each view's changes.
pub(crate) struct TestTerminal {
    renderer: Renderer,
    emulator: vt100::Parser,
    size: Size,
}

impl TestTerminal {
    pub fn new(size: Size, symbols: Symbols, may_erase: bool) -> TestTerminal {
        let side = |cells| NonZeroU16::new(cells).unwrap();
        let mut emulator = vt100::Parser::new(side(size.height), side(size.width), 0);
        emulator.process(ENTER.as_bytes());
        let mut renderer = Renderer::default();
        renderer.set_symbols(symbols);
        renderer.set_may_erase(may_erase);
        TestTerminal {
            renderer,
            emulator,
            size,
        }
    }

    pub fn show(&mut self, view: View) {
        self.emulator.process(&self.renderer.render(view));
    }

    /// Shows the next frame of the last view's animation, and returns its time.
    pub fn show_next_frame(&mut self) -> Option<Timestamp> {
        let time = self.renderer.next_frame()?;
        self.emulator.process(&self.renderer.advance(time));
        Some(time)
    }

    /// Panics unless this looks like a new terminal on which ratatui's widgets have drawn all of `view`.
    pub fn assert_shows(&self, view: View) {
        let mut whole = TestTerminal::new(self.size, Symbols::Unmeasured, false);
        whole.show(view.without_short_ways());
        let [own, expected] = [self, &whole].map(|it| it.emulator.screen().contents());
        assert!(
            self.appearance() == whole.appearance(),
            "{own}\nis not\n{expected}"
        );
    }

    /// Returns what can be seen of each cell. The colour of a space's text cannot.
    fn appearance(&self) -> Vec<impl PartialEq> {
        let describe = |at: Position| {
            let cell = self.emulator.screen().cell(at.y, at.x)?;
            let text = Some(cell.contents().trim()).filter(|text| !text.is_empty());
            let ink = text.map(|text| (text, cell.fgcolor(), cell.bold()));
            (!cell.is_wide_continuation()).then_some((ink, cell.bgcolor(), cell.inverse()))
        };
        Rect::from((Position::ORIGIN, self.size))
            .positions()
            .map(describe)
            .collect()
    }
}
