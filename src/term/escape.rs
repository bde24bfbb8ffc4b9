//! The escape sequences that set a terminal up, and put it back as it was.

/// The alternate screen, no cursor, no wrapping at the last column, and bracketed paste. Mode 1007
/// turns the wheel into arrow keys, so it is saved and turned off.
pub(crate) const ENTER: &str = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h\x1b[?1007s\x1b[?1007l";
/// For terminals that have no alternate screen, where the game would otherwise stay behind.
pub(crate) const CLEAR: &str = "\x1b[m\x1b[2J\x1b[H";
/// Undoes [`ENTER`]. Terminals that cannot restore a mode have 1007 on by default, so it is turned
/// on first.
pub(crate) const LEAVE: &str =
    "\x1b[m\x1b[?1007h\x1b[?1007r\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l";
