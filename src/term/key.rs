//! A key that the player pressed.

use crate::game::Direction;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Key {
    Arrow(Direction),
    Char(char),
    /// A character of pasted text, which must not be taken for a move.
    Pasted(char),
    Enter,
    Tab,
    Escape,
    Backspace,
    Home,
    End,
    PageUp,
    PageDown,
    /// Ctrl-U.
    ClearLine,
    /// Ctrl-L.
    Redraw,
    /// Ctrl-C or Ctrl-D.
    Interrupt,
}

impl Key {
    /// The same key with Caps Lock off.
    pub fn lowercase(self) -> Key {
        match self {
            Key::Char(c) => Key::Char(c.to_ascii_lowercase()),
            other => other,
        }
    }

    /// For the arrows, `wasd` and `hjkl`.
    pub fn direction(self) -> Option<Direction> {
        match self.lowercase() {
            Key::Arrow(direction) => Some(direction),
            Key::Char('w' | 'k') => Some(Direction::Up),
            Key::Char('s' | 'j') => Some(Direction::Down),
            Key::Char('a' | 'h') => Some(Direction::Left),
            Key::Char('d' | 'l') => Some(Direction::Right),
            _ => None,
        }
    }
}
