//! What a terminal can do, judged by its `TERM`, its variables and its replies.

use ratatui::layout::Size;

use super::input::{Brightness, SymbolWidth, TerminalReply};
use crate::model::accounts::ColourDepth;

/// A `TERM` that contains one of these has true colour.
const TRUE_COLOUR: [&str; 7] = [
    "direct",
    "truecolor",
    "kitty",
    "ghostty",
    "alacritty",
    "wezterm",
    "foot",
];
/// A `TERM` that starts with one of these erases cells in the current background. GNU screen does not.
const ERASE_IN_COLOUR: [&str; 7] = [
    "xterm",
    "tmux",
    "putty",
    "alacritty",
    "foot",
    "wezterm",
    "linux",
];
const SIXTEEN_COLOURS: [&str; 5] = ["linux", "ansi", "cons25", "xterm-color", "xterm-16color"];

/// What a client's terminal can do. The server's own environment plays no part in this.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Capabilities {
    depth_by_term: Option<ColourDepth>,
    claims_true_colour: bool,
    wants_no_colour: bool,
    is_dumb: bool,
    is_ascii: bool,
    erases_in_colour: bool,
    background: Option<Brightness>,
    symbol_width: Option<SymbolWidth>,
}

impl Capabilities {
    pub fn set_term(&mut self, term: &str) {
        let vt_model = term.strip_prefix("vt").unwrap_or_default();
        self.is_ascii = vt_model.starts_with(|c: char| c.is_ascii_digit());
        self.erases_in_colour = ERASE_IN_COLOUR.iter().any(|name| term.starts_with(name));
        self.is_dumb = matches!(term, "dumb" | "unknown");
        self.depth_by_term = if self.is_ascii || term.ends_with("-mono") || term.ends_with("-m") {
            Some(ColourDepth::Mono)
        } else if term.starts_with("screen") {
            // GNU screen passes on the `COLORTERM` of the terminal around it, but not true colour.
            Some(ColourDepth::Indexed)
        } else if TRUE_COLOUR.iter().any(|name| term.contains(name)) {
            Some(ColourDepth::True)
        } else if SIXTEEN_COLOURS.contains(&term) {
            Some(ColourDepth::Sixteen)
        } else {
            None
        };
    }

    /// Records a variable, and returns false if it says nothing about the terminal.
    pub fn set_variable(&mut self, name: &str, value: &str) -> bool {
        match name {
            "COLORTERM" => self.claims_true_colour = matches!(value, "truecolor" | "24bit"),
            "NO_COLOR" => self.wants_no_colour = !value.is_empty(),
            _ => return false,
        }
        true
    }

    /// Records a reply. Each question is asked once, so only its first answer counts.
    pub fn learn(&mut self, reply: TerminalReply) {
        match reply {
            TerminalReply::Background(brightness) => {
                self.background.get_or_insert(brightness);
            }
            TerminalReply::SymbolWidth(width) => {
                self.symbol_width.get_or_insert(width);
            }
        }
    }

    /// Returns the brightness of the background, once the terminal has said.
    pub fn background(&self) -> Option<Brightness> {
        self.background
    }

    /// Returns the width of symbols, once the terminal has said.
    pub fn symbol_width(&self) -> Option<SymbolWidth> {
        self.symbol_width
    }

    pub fn depth(&self) -> ColourDepth {
        match self.depth_by_term {
            _ if self.wants_no_colour => ColourDepth::Mono,
            Some(depth) => depth,
            None if self.claims_true_colour => ColourDepth::True,
            None => ColourDepth::Indexed,
        }
    }

    /// Whether the terminal cannot move its cursor, so that no screen can be drawn on it.
    pub fn is_dumb(&self) -> bool {
        self.is_dumb
    }

    pub fn erases_in_colour(&self) -> bool {
        self.erases_in_colour
    }

    /// Whether the terminal is older than Unicode.
    pub fn is_ascii(&self) -> bool {
        self.is_ascii
    }
}

pub(crate) const DEFAULT_SIZE: Size = Size::new(80, 24);
/// A larger terminal is used only this far.
const MAX_SIZE: Size = Size::new(500, 200);

/// Returns the size to draw at. A side of 0 means that the client does not know.
pub(crate) fn usable_size(columns: u32, rows: u32) -> Size {
    let side = |claimed: u32, default: u16, max: u16| match claimed {
        0 => default,
        _ => claimed.min(max.into()) as u16,
    };
    Size::new(
        side(columns, DEFAULT_SIZE.width, MAX_SIZE.width),
        side(rows, DEFAULT_SIZE.height, MAX_SIZE.height),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colorterm_is_believed_except_inside_gnu_screen() {
        for (term, depth) in [
            ("xterm-256color", ColourDepth::True),
            ("tmux-256color", ColourDepth::True),
            ("screen-256color", ColourDepth::Indexed),
            ("screen.xterm-kitty", ColourDepth::Indexed),
        ] {
            let mut capabilities = Capabilities::default();
            capabilities.set_term(term);
            capabilities.set_variable("COLORTERM", "truecolor");
            assert_eq!(capabilities.depth(), depth, "{term}");
        }
    }

    #[test]
    fn a_side_that_is_unknown_or_huge_is_replaced() {
        assert_eq!(usable_size(0, 0), DEFAULT_SIZE);
        assert_eq!(usable_size(1, 0), Size::new(1, 24));
        assert_eq!(usable_size(132, 43), Size::new(132, 43));
        assert_eq!(usable_size(u32::MAX, 65_536), MAX_SIZE);
    }
}
