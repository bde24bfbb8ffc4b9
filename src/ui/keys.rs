//! Decoding a terminal's bytes into keys, in constant memory, however they are split.

use std::collections::VecDeque;

use crate::game::Direction;
use crate::model::time::{Millis, Timestamp};

const ESC: u8 = 0x1b;
/// An `ESC` with nothing after it for this long is the Esc key.
const ESCAPE_WAIT: Millis = 100;
/// A sequence or a paste that stops halfway for this long is given up.
const SEQUENCE_WAIT: Millis = 2000;
const PASTE_START: u16 = 200;
const PASTE_END: u16 = 201;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Key {
    Arrow(Direction),
    Char(char),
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
    Clear,
    /// Ctrl-L.
    Redraw,
    /// Ctrl-C or Ctrl-D.
    Leave,
}

impl Key {
    /// The letter, whether or not Caps Lock is on.
    pub fn letter(self) -> Option<char> {
        if let Key::Char(c) = self { Some(c.to_ascii_lowercase()) } else { None }
    }

    /// Arrows, `wasd` and `hjkl`.
    pub fn direction(self) -> Option<Direction> {
        match (self, self.letter()) {
            (Key::Arrow(dir), _) => Some(dir),
            (_, Some('w' | 'k')) => Some(Direction::Up),
            (_, Some('s' | 'j')) => Some(Direction::Down),
            (_, Some('a' | 'h')) => Some(Direction::Left),
            (_, Some('d' | 'l')) => Some(Direction::Right),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum State {
    #[default]
    Ground,
    /// After a CR, whose LF or NUL is part of the same Enter.
    Return,
    Escape,
    /// An `ESC` was given out as Esc, but the rest of an arrow may yet come over a slow link.
    LateEscape,
    /// In `ESC [` or `ESC O`. Only the first number matters.
    Sequence {
        number: u16,
        numbered: bool,
        bare: bool,
    },
    /// In a string such as `ESC ]`, which ends at BEL or `ESC \`.
    Text {
        after_escape: bool,
    },
    Skip(u8),
    Utf8 {
        bytes: [u8; 4],
        length: u8,
    },
}

#[derive(Debug, Default)]
pub(crate) struct Decoder {
    state: State,
    pasting: bool,
    heard_at: Timestamp,
}

impl Decoder {
    /// Adds the keys that this byte completes: two at most.
    pub fn push(&mut self, byte: u8, now: Timestamp, keys: &mut VecDeque<Key>) {
        // Esc and then a capital P looks like the start of a string, so a string gets no extra time.
        if !matches!(self.state, State::Text { .. }) {
            self.heard_at = now;
        }
        let sequence = State::Sequence { number: 0, numbered: false, bare: true };
        self.state = match (self.state, byte) {
            (State::Return, b'\n' | 0) => State::Ground,
            (State::Escape | State::LateEscape, b'[') => sequence,
            (State::Escape | State::LateEscape, b'O') => {
                State::Sequence { number: 0, numbered: true, bare: false }
            }
            (State::Escape, b']' | b'P' | b'_' | b'^') => State::Text { after_escape: false },
            (State::Escape, _) => {
                self.emit(Key::Escape, keys);
                self.ground(byte, keys)
            }
            (State::Sequence { number, numbered, bare }, 0x20..=0x7e) => match byte {
                b'0'..=b'9' if !numbered => {
                    let number = number.saturating_mul(10).saturating_add(u16::from(byte - b'0'));
                    State::Sequence { number, numbered, bare: false }
                }
                // The Linux console's function keys, and the oldest mouse reports.
                b'[' if bare => State::Skip(1),
                b'M' if bare => State::Skip(3),
                // Replies such as `ESC [ ? 1 c` are not keys, though they end like rxvt's arrows.
                b'<'..=b'?' if bare => State::Sequence { number: u16::MAX, numbered: true, bare: false },
                // rxvt ends some keys with `$`.
                0x20..=0x3f if byte != b'$' || numbered => {
                    State::Sequence { number, numbered: true, bare: false }
                }
                _ => self.finish(number, byte, keys),
            },
            (State::Text { .. }, 0x07) | (State::Text { after_escape: true }, b'\\') => State::Ground,
            (State::Text { after_escape: true }, b'[' | b'O') => sequence,
            (State::Text { .. }, ESC | 0x20..) => State::Text { after_escape: byte == ESC },
            (State::Skip(left @ 2..), _) => State::Skip(left - 1),
            (State::Skip(_), _) => State::Ground,
            (State::Utf8 { mut bytes, length }, 0x80..=0xbf) => {
                bytes[usize::from(length)] = byte;
                match str::from_utf8(&bytes[..=usize::from(length)]) {
                    Ok(text) => {
                        text.chars().for_each(|c| self.emit(Key::Char(c), keys));
                        State::Ground
                    }
                    Err(error) if error.error_len().is_none() => State::Utf8 { bytes, length: length + 1 },
                    Err(_) => State::Ground,
                }
            }
            _ => self.ground(byte, keys),
        };
    }

    fn ground(&self, byte: u8, keys: &mut VecDeque<Key>) -> State {
        let key = match byte {
            ESC => return State::Escape,
            0xc2..=0xf4 => return State::Utf8 { bytes: [byte, 0, 0, 0], length: 1 },
            b'\r' | b'\n' => Key::Enter,
            b'\t' => Key::Tab,
            0x03 | 0x04 => Key::Leave,
            0x08 | 0x7f => Key::Backspace,
            0x0c => Key::Redraw,
            0x15 => Key::Clear,
            0x20..=0x7e => Key::Char(byte.into()),
            _ => return State::Ground,
        };
        self.emit(key, keys);
        if byte == b'\r' { State::Return } else { State::Ground }
    }

    fn finish(&mut self, number: u16, last: u8, keys: &mut VecDeque<Key>) -> State {
        let key = match (last, number) {
            (_, u16::MAX) => None,
            (b'A' | b'a', _) => Some(Key::Arrow(Direction::Up)),
            (b'B' | b'b', _) => Some(Key::Arrow(Direction::Down)),
            (b'C' | b'c', _) => Some(Key::Arrow(Direction::Right)),
            (b'D' | b'd', _) => Some(Key::Arrow(Direction::Left)),
            (b'H', _) | (b'~', 1 | 7) => Some(Key::Home),
            (b'F', _) | (b'~', 4 | 8) => Some(Key::End),
            (b'~', 5) => Some(Key::PageUp),
            (b'~', 6) => Some(Key::PageDown),
            (b'~', PASTE_START | PASTE_END) => {
                self.pasting = number == PASTE_START;
                None
            }
            _ => None,
        };
        key.into_iter().for_each(|key| self.emit(key, keys));
        State::Ground
    }

    fn emit(&self, key: Key, keys: &mut VecDeque<Key>) {
        match (self.pasting, key) {
            (false, _) => keys.push_back(key),
            (true, Key::Char(c)) => keys.push_back(Key::Pasted(c)),
            (true, _) => {}
        }
    }

    /// When [`Decoder::expire`] has something to do, if no byte comes first.
    pub fn deadline(&self) -> Option<Timestamp> {
        match self.state {
            State::Ground | State::Return if !self.pasting => None,
            State::Escape | State::Text { .. } if !self.pasting => Some(self.heard_at + ESCAPE_WAIT),
            _ => Some(self.heard_at + SEQUENCE_WAIT),
        }
    }

    /// Call it when no byte is waiting.
    pub fn expire(&mut self, now: Timestamp, keys: &mut VecDeque<Key>) {
        if self.deadline().is_some_and(|deadline| deadline <= now) {
            let lone_escape = self.state == State::Escape && !self.pasting;
            keys.extend(lone_escape.then_some(Key::Escape));
            self.state = if lone_escape { State::LateEscape } else { State::Ground };
            self.pasting = false;
        }
    }
}
