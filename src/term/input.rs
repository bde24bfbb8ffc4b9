//! All that a terminal can send: keys, gestures of the mouse, and replies to questions.

use std::ops::RangeInclusive;

use ratatui::layout::Position;
use unicode_normalization::UnicodeNormalization;

use crate::game::Direction;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TerminalInput {
    Key(Key),
    Mouse(Gesture),
    Reply(TerminalReply),
}

/// Something done with a mouse or a finger. Positions count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gesture {
    Click(Position),
    Drag { from: Position, towards: Direction },
    Wheel(Direction),
}

/// An answer to one of the questions in `escape`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TerminalReply {
    Background(Brightness),
    SymbolWidth(SymbolWidth),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Brightness {
    Dark,
    Light,
}

/// How wide block, box and arrow characters are. They take two cells on many East Asian terminals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SymbolWidth {
    Narrow,
    Wide,
}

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
    /// A click on a row of a list, counted from 0.
    ClickRow(u32),
    ClickTab(u32),
}

impl Key {
    /// Returns the same key with Caps Lock off.
    pub fn lowercase(self) -> Key {
        match self {
            Key::Char(c) => Key::Char(c.to_ascii_lowercase()),
            other => other,
        }
    }

    /// Returns the same key on a US keyboard, for a character of a layout that is known.
    pub fn on_latin_keyboard(self) -> Key {
        match self {
            Key::Char(c) => Key::Char(us_character(c).unwrap_or(c)),
            other => other,
        }
    }

    /// Returns the direction of an arrow, of `wasd` or `hjkl`, or of a digit on the keypad.
    pub fn move_on_board(self) -> Option<Direction> {
        match self {
            Key::Char('8') => Some(Direction::Up),
            Key::Char('2') => Some(Direction::Down),
            Key::Char('4') => Some(Direction::Left),
            Key::Char('6') => Some(Direction::Right),
            other => other.direction(),
        }
    }

    /// Returns the direction of an arrow, or of `wasd` or `hjkl`.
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

/// The bits of a report's first number that say which of Shift, Alt and Ctrl are held.
const MODIFIER_BITS: u16 = 0b1_1100;
const LEFT_BUTTON: u16 = 0;
const LEFT_BUTTON_MOVED: u16 = 32;
const WHEEL_UP: u16 = 64;
const WHEEL_DOWN: u16 = 65;
/// A drag counts once it is this many columns long, before the button is let go.
const LONG_DRAG: u16 = 4;
/// A drag of at least this length counts when the button is let go. A shorter one is a click.
const SHORT_DRAG: u16 = 2;
/// A cell is about twice as tall as it is wide.
const COLUMNS_PER_ROW: u16 = 2;

/// An SGR report: `ESC [ < button ; column ; row`, and `M` or, for a release, `m`.
pub(super) struct MouseReport {
    pub numbers: [u16; 3],
    pub is_release: bool,
}

/// The state of the mouse's button. A press makes one gesture at most, however far it is dragged.
#[derive(Debug, Default)]
pub(super) struct Mouse {
    pressed_at: Option<Position>,
}

impl Mouse {
    pub fn track(&mut self, report: MouseReport) -> Option<Gesture> {
        let [button, column, row] = report.numbers;
        let position = Position::new(column.saturating_sub(1), row.saturating_sub(1));
        match (button & !MODIFIER_BITS, report.is_release) {
            (WHEEL_UP, false) => Some(Gesture::Wheel(Direction::Up)),
            (WHEEL_DOWN, false) => Some(Gesture::Wheel(Direction::Down)),
            (LEFT_BUTTON, false) => {
                self.pressed_at = Some(position);
                None
            }
            (LEFT_BUTTON_MOVED, false) => {
                let gesture = drag(self.pressed_at?, position, LONG_DRAG)?;
                self.pressed_at = None;
                Some(gesture)
            }
            (LEFT_BUTTON, true) => {
                let from = self.pressed_at.take()?;
                drag(from, position, SHORT_DRAG).or(Some(Gesture::Click(from)))
            }
            _ => None,
        }
    }
}

/// Returns the drag between two positions, unless it is shorter than `shortest` columns.
fn drag(from: Position, to: Position, shortest: u16) -> Option<Gesture> {
    let across = from.x.abs_diff(to.x);
    let down = from.y.abs_diff(to.y).saturating_mul(COLUMNS_PER_ROW);
    let towards = match across >= down {
        true if to.x < from.x => Direction::Left,
        true => Direction::Right,
        false if to.y < from.y => Direction::Up,
        false => Direction::Down,
    };
    (across.max(down) >= shortest).then_some(Gesture::Drag { from, towards })
}

/// The letter keys, row by row.
const LATIN: &str = "qwertyuiopasdfghjklzxcvbnm";
/// What each layout has on those keys. A space stands for a key that has no letter.
const LAYOUTS: [&str; 3] = [
    "йцукенгшщзфывапролдячсмить", // Russian
    "           і              ", // Ukrainian and Kazakh, where they differ from it
    " ςερτυθιοπασδφγηξκλζχψωβνμ", // Greek
];
/// What an input method in full-width mode types for the ASCII characters from `!` to `~`.
const FULL_WIDTH: RangeInclusive<char> = '！'..='～';

/// Returns what a US keyboard has on the same key. A letter of either case gives the small one.
pub(super) fn us_character(c: char) -> Option<char> {
    // The capital sigma is on two keys, which move in opposite directions.
    if c.is_ascii() || c == 'Σ' {
        return None;
    }
    let small = c.to_lowercase().next()?;
    if FULL_WIDTH.contains(&small) {
        return small.nfkc().next();
    }
    let position = |layout: &str| layout.chars().position(|other| other == small);
    LATIN.chars().nth(LAYOUTS.into_iter().find_map(position)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_keys_that_move_and_quit_are_found_in_every_layout() {
        for keys in ["цфывй", "ЦФЫВЙ", "цфівй", "ςασδｑ", "ｗａｓｄＱ"] {
            let latin: String = keys.chars().filter_map(us_character).collect();
            assert_eq!(latin, "wasdq", "{keys}");
        }
        assert!(LAYOUTS.iter().all(|layout| layout.chars().count() == 26));
        assert_eq!([' ', 'a', 'é', '明'].map(us_character), [None; 4]);
        assert_eq!(['４', '？'].map(us_character), [Some('4'), Some('?')]);
    }
}
