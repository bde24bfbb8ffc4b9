//! Turns the app's view into a frame for one terminal, and keeps that terminal's modes right.

use ratatui::layout::Size;

use crate::client::LinkState;
use crate::model::limits::{Rate, RateLimiter};
use crate::model::time::{SECOND, Timestamp};
use crate::term::{Capabilities, DEFAULT_SIZE, Renderer, Symbols, escape};
use crate::tui::{App, Appearance};

/// Resizes, changes of theme and Ctrl-L are limited to this rate, since a whole frame costs many
/// ordinary ones.
const REDRAW_RATE: Rate = Rate {
    count: 20,
    per: SECOND,
};

pub(super) struct TerminalDisplay {
    renderer: Renderer,
    size: Size,
    appearance: Appearance,
    /// Whether the terminal is too old to be asked questions or to have a mouse.
    is_old: bool,
    erases_in_colour: bool,
    /// Whether the terminal has been switched to its alternate screen.
    has_entered: bool,
    is_mouse_on: bool,
    needs_redraw: bool,
    limiter: RateLimiter,
    redraw_allowed_at: Option<Timestamp>,
}

impl TerminalDisplay {
    pub fn new(capabilities: Capabilities, appearance: Appearance) -> TerminalDisplay {
        TerminalDisplay {
            renderer: Renderer::default(),
            size: DEFAULT_SIZE,
            appearance,
            is_old: capabilities.is_ascii(),
            erases_in_colour: capabilities.erases_in_colour(),
            has_entered: false,
            is_mouse_on: false,
            needs_redraw: true,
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

    /// Returns the bytes of the next frame. There are none if nothing has changed, or while a
    /// redraw must wait.
    pub fn frame(&mut self, app: &mut App, link: LinkState, now: Timestamp) -> Vec<u8> {
        self.redraw_allowed_at = None;
        if self.needs_redraw || self.appearance != app.appearance() {
            if let Err(allowed_at) = self.limiter.take(REDRAW_RATE, now) {
                self.redraw_allowed_at = Some(allowed_at);
                return Vec::new();
            }
            self.prepare_redraw(app);
        }
        let commands = self.commands(app);
        // A wrong `TERM` would leave holes in the tiles, so only a link that needs fewer bytes takes that risk.
        self.renderer
            .set_may_erase(self.erases_in_colour && link == LinkState::Slow);
        let cells = self.renderer.render(app.view());
        if commands.is_empty() {
            return cells;
        }
        [commands.as_bytes(), &cells].concat()
    }

    /// Returns when the animation that the terminal shows has its next frame. It stands still while a
    /// redraw must wait.
    pub fn next_animation_frame(&self) -> Option<Timestamp> {
        let is_current = self.redraw_allowed_at.is_none();
        self.renderer.next_frame().filter(|_| is_current)
    }

    pub fn animation_frame(&mut self, now: Timestamp) -> Vec<u8> {
        self.renderer.advance(now)
    }

    /// Returns when the waiting redraw may be done, if there is one.
    pub fn redraw_allowed_at(&self) -> Option<Timestamp> {
        self.redraw_allowed_at
    }

    pub fn has_entered(&self) -> bool {
        self.has_entered
    }

    fn prepare_redraw(&mut self, app: &mut App) {
        app.resize(self.size);
        self.appearance = app.appearance();
        self.renderer.set_symbols(self.appearance.symbols);
        if std::mem::take(&mut self.needs_redraw) {
            self.renderer.forget_screen();
        }
    }

    /// Returns the escape codes that the terminal needs besides its cells. They go with the frame,
    /// to save a packet.
    fn commands(&mut self, app: &mut App) -> String {
        let mut commands = String::new();
        if !self.has_entered {
            self.has_entered = true;
            commands += escape::ENTER;
            commands += &self.questions();
        }
        let wants_mouse = app.wants_mouse() && !self.is_old;
        if wants_mouse != self.is_mouse_on {
            self.is_mouse_on = wants_mouse;
            commands += if wants_mouse {
                escape::MOUSE_ON
            } else {
                escape::MOUSE_OFF
            };
        }
        if let Some(text) = app.take_copied_text() {
            commands += &escape::copy_to_clipboard(&text);
        }
        commands
    }

    /// Returns the questions about the terminal. Nothing waits for the answers, which arrive as
    /// input if they ever do.
    fn questions(&self) -> String {
        match self.appearance.symbols {
            _ if self.is_old => String::new(),
            Symbols::Ascii => escape::ASK_BACKGROUND.to_owned(),
            _ => [escape::ASK_BACKGROUND, escape::ASK_SYMBOL_WIDTH].concat(),
        }
    }
}
