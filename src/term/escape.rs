//! The escape sequences that set a terminal up, ask it questions, and put it back as it was.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::input::{Brightness, SymbolWidth};

/// This turns on the alternate screen and bracketed paste, and turns off the cursor and wrapping at
/// the last column. Mode 1007 turns the wheel into arrow keys, so it is saved and turned off.
pub(crate) const ENTER: &str = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h\x1b[?1007s\x1b[?1007l";
/// This clears a terminal that has no alternate screen, where the game would otherwise stay behind.
pub(crate) const CLEAR: &str = "\x1b[m\x1b[2J\x1b[H";
/// This undoes [`ENTER`] and [`MOUSE_ON`]. Terminals that cannot restore a mode have 1007 on by
/// default, so it is turned on first.
pub(crate) const LEAVE: &str = "\x1b[m\x1b[?1002l\x1b[?1006l\
    \x1b[?1007h\x1b[?1007r\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l";

/// This erases a [`status_line`].
pub(crate) const ERASE_LINE: &str = "\r\x1b[K";

/// Returns what shows text in place of the cursor's line. It does not wrap, so that it can be erased.
pub(crate) fn status_line(text: &str) -> String {
    format!("{ERASE_LINE}\x1b[?7l{text}\x1b[?7h")
}

/// This asks for reports of presses and drags, in the SGR form. While they are on, a drag selects
/// no text.
pub(crate) const MOUSE_ON: &str = "\x1b[?1002h\x1b[?1006h";
pub(crate) const MOUSE_OFF: &str = "\x1b[?1002l\x1b[?1006l";

pub(crate) const ASK_BACKGROUND: &str = "\x1b]11;?\x1b\\";
/// This writes four symbols, and asks where the cursor is. The screen must be cleared after it.
///
/// It uses the second row, since a report from the first looks like F3 with a modifier.
pub(crate) const ASK_SYMBOL_WIDTH: &str = "\x1b[2;1H▀←●·\x1b[6n";

/// Reads the answer to [`ASK_SYMBOL_WIDTH`].
pub(super) fn symbol_width(row: u16, column: u16) -> Option<SymbolWidth> {
    match (row, column) {
        (2, 5) => Some(SymbolWidth::Narrow),
        (2, _) => Some(SymbolWidth::Wide),
        _ => None,
    }
}

/// How the answer to [`ASK_BACKGROUND`] starts.
pub(super) const BACKGROUND_REPLY: &[u8] = b"11;";

/// Reads an answer like `11;rgb:ffff/ffff/dddd`. A channel has one to four digits.
pub(super) fn background(reply: &[u8]) -> Option<Brightness> {
    let colour = str::from_utf8(reply.strip_prefix(BACKGROUND_REPLY)?).ok()?;
    let (_, channels) = colour.split_once(':')?;
    let mut first_digits = channels
        .split('/')
        .map(|hex| hex.chars().next()?.to_digit(16));
    let mut luma = 0;
    for percent in [30, 59, 11] {
        luma += percent * first_digits.next()??;
    }
    Some(match luma {
        ..800 => Brightness::Dark,
        _ => Brightness::Light,
    })
}

/// Returns the sequence that puts text on the clipboard, where the terminal allows that.
pub(crate) fn copy_to_clipboard(text: &str) -> String {
    format!("\x1b]52;c;{}\x07", BASE64_STANDARD.encode(text))
}
