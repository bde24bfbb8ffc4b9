//! Turns the app's view into a frame for one terminal, and limits how often all of it is redrawn.

use ratatui::layout::Size;

use crate::model::rate::{Rate, RateLimiter};
use crate::model::time::{SECOND, Timestamp};
use crate::term::{Capabilities, DEFAULT_SIZE, Renderer};
use crate::tui::{App, Theme};

/// A whole frame costs many ordinary ones, so resizes, changes of theme and Ctrl-L are limited.
const REDRAW_RATE: Rate = Rate {
    count: 20,
    per: SECOND,
};

pub(super) struct TerminalDisplay {
    renderer: Renderer,
    size: Size,
    theme: Theme,
    needs_redraw: bool,
    limiter: RateLimiter,
    redraw_allowed_at: Option<Timestamp>,
}

impl TerminalDisplay {
    pub fn new(capabilities: Capabilities, theme: Theme) -> TerminalDisplay {
        TerminalDisplay {
            renderer: Renderer::new(capabilities),
            size: DEFAULT_SIZE,
            theme,
            needs_redraw: false,
            limiter: RateLimiter::default(),
            redraw_allowed_at: None,
        }
    }

    pub fn resize(&mut self, size: Size) {
        self.size = size;
        self.request_redraw();
    }

    pub fn request_redraw(&mut self) {
        self.needs_redraw = true;
    }

    /// The bytes of the next frame. They are none if nothing changed, or while a redraw must wait.
    pub fn frame(&mut self, app: &mut App, now: Timestamp) -> Vec<u8> {
        self.redraw_allowed_at = None;
        if self.needs_redraw || self.theme != app.theme() {
            if let Err(allowed_at) = self.limiter.take(REDRAW_RATE, now) {
                self.redraw_allowed_at = Some(allowed_at);
                return Vec::new();
            }
            app.resize(self.size);
            self.renderer.forget_screen();
            self.theme = app.theme();
            self.needs_redraw = false;
        }
        self.renderer.render(app.view())
    }

    /// When the redraw that is waiting may be done, if one is.
    pub fn redraw_allowed_at(&self) -> Option<Timestamp> {
        self.redraw_allowed_at
    }
}
