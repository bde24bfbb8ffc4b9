//! A key that the player pressed.

use super::layouts::us_character;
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

    /// The same key on a US keyboard, for a character of a layout that is known.
    pub fn on_latin_keyboard(self) -> Key {
        match self {
            Key::Char(c) => Key::Char(us_character(c).unwrap_or(c)),
            other => other,
        }
    }

    /// As [`Key::direction`], and for the keypad's digits too.
    pub fn move_on_board(self) -> Option<Direction> {
        match self {
            Key::Char('8') => Some(Direction::Up),
            Key::Char('2') => Some(Direction::Down),
            Key::Char('4') => Some(Direction::Left),
            Key::Char('6') => Some(Direction::Right),
            other => other.direction(),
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
