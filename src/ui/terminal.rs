//! What a terminal can do, judged by the little that it tells us.

use ratatui::layout::Size;

use crate::model::player::ColourDepth;

/// The alternate screen, no cursor, no wrapping at the last column, and bracketed paste.
pub(crate) const ENTER: &str = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h";
/// For terminals that have no alternate screen, where the game would otherwise stay behind.
pub(crate) const CLEAR: &str = "\x1b[m\x1b[2J\x1b[H";
/// Undoes [`ENTER`].
pub(crate) const LEAVE: &str = "\x1b[m\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l";

const DEFAULT_SIZE: Size = Size::new(80, 24);
/// A larger terminal is used only this far.
const MAX_SIZE: Size = Size::new(500, 200);

/// The size to draw at. A side of 0 means that the client does not know.
pub(crate) fn usable_size(columns: u32, rows: u32) -> Size {
    let side =
        |given: u32, default: u16, max: u16| if given == 0 { default } else { given.min(max.into()) as u16 };
    Size::new(
        side(columns, DEFAULT_SIZE.width, MAX_SIZE.width),
        side(rows, DEFAULT_SIZE.height, MAX_SIZE.height),
    )
}

/// What the client's `TERM` and variables say. The server's own environment plays no part.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Capabilities {
    by_term: Option<ColourDepth>,
    true_colour: bool,
    no_colour: bool,
    /// It cannot move its cursor, so no screen can be drawn on it.
    pub dumb: bool,
    /// It predates Unicode.
    pub ascii: bool,
}

impl Capabilities {
    pub fn note_term(&mut self, term: &str) {
        const TRUE_COLOUR: [&str; 7] =
            ["direct", "truecolor", "kitty", "ghostty", "alacritty", "wezterm", "foot"];
        const SIXTEEN: [&str; 5] = ["linux", "ansi", "cons25", "xterm-color", "xterm-16color"];
        self.dumb = matches!(term, "dumb" | "unknown");
        self.ascii =
            term.strip_prefix("vt").is_some_and(|model| model.starts_with(|c: char| c.is_ascii_digit()));
        self.by_term = if self.ascii || term.ends_with("-mono") || term.ends_with("-m") {
            Some(ColourDepth::Mono)
        } else if TRUE_COLOUR.iter().any(|name| term.contains(name)) {
            Some(ColourDepth::True)
        } else {
            SIXTEEN.contains(&term).then_some(ColourDepth::Sixteen)
        };
    }

    /// Says whether the variable is one that matters.
    pub fn note_variable(&mut self, name: &str, value: &str) -> bool {
        match name {
            "COLORTERM" => self.true_colour = matches!(value, "truecolor" | "24bit"),
            "NO_COLOR" => self.no_colour = !value.is_empty(),
            _ => return false,
        }
        true
    }

    pub fn depth(&self) -> ColourDepth {
        match self.by_term {
            _ if self.no_colour => ColourDepth::Mono,
            Some(depth) => depth,
            None if self.true_colour => ColourDepth::True,
            None => ColourDepth::Indexed,
        }
    }
}
