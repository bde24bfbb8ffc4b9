//! The escape sequences that set a terminal up, and put it back as it was.

/// The alternate screen, no cursor, no wrapping at the last column, and bracketed paste.
pub(crate) const ENTER: &str = "\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h";
/// For terminals that have no alternate screen, where the game would otherwise stay behind.
pub(crate) const CLEAR: &str = "\x1b[m\x1b[2J\x1b[H";
/// Undoes [`ENTER`].
pub(crate) const LEAVE: &str = "\x1b[m\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l";
