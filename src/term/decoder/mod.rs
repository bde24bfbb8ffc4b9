//! Decodes a terminal's bytes in constant memory, however they are split into packets.
//!
//! A terminal sends Alt and a key as `ESC` and that key at once. No chord means anything here, so
//! each is dropped whole.

#[cfg(test)]
mod tests;

use std::collections::VecDeque;

use super::escape;
use super::input::{Key, Mouse, MouseReport, TerminalInput, TerminalReply};
use crate::game::Direction;
use crate::model::time::{Millis, Timestamp};

const ESC: u8 = 0x1b;
const BEL: u8 = 0x07;
/// A key that follows an `ESC` within this time is an Alt chord. No hand is as quick.
const CHORD_GAP: Millis = 20;
/// An `ESC` with nothing after it for this long is the Esc key.
const ESCAPE_TIMEOUT: Millis = 100;
/// The wait after an `ESC` is this long until the terminal has answered or a key has come, since an
/// answer may be on its way.
const FIRST_ESCAPE_TIMEOUT: Millis = 500;
/// A sequence or a paste that stops halfway for this long is given up.
const SEQUENCE_TIMEOUT: Millis = 2000;
/// A reply that stops halfway is waited for this long, since its rest is sure to come however long
/// the link stalls.
const REPLY_TIMEOUT: Millis = 30_000;
const PASTE_START: u16 = 200;
const PASTE_END: u16 = 201;
/// A sequence's second number is 1 more than the bits of its modifiers. These are Alt and Meta.
const ALT_BITS: u16 = 0b1010;
/// This many bytes of a string are kept. The longest that is read is `11;rgba:ffff/ffff/ffff/ffff`.
const MAX_STRING: usize = 32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum SequenceKind {
    /// A key, or the cursor's position.
    #[default]
    Plain,
    Mouse,
    /// Some other reply or report, though it may end like an arrow.
    Unknown,
}

/// The parameters of a sequence, as far as they have been read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Parameters {
    kind: SequenceKind,
    /// For a key, its number and then its modifiers.
    numbers: [u16; 3],
    /// Which number is being read.
    index: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum DecoderState {
    #[default]
    BetweenKeys,
    /// An LF or NUL that follows a CR is part of the same Enter.
    AfterReturn,
    AfterEscape,
    /// Esc twice, or the start of Alt and an arrow.
    AfterTwoEscapes,
    /// An `ESC` was reported as the Esc key, but on a slow link the rest of an arrow may follow.
    AfterLateEscape,
    /// Just after `ESC [`.
    SequenceStart,
    /// Just after `ESC O`, which starts the keypad's keys and some arrows.
    KeypadStart,
    Sequence(Parameters),
    /// In a string such as `ESC ]`, which ends at BEL or `ESC \`.
    String {
        after_escape: bool,
    },
    /// This many bytes are still to be ignored.
    Skipping(u8),
    Utf8 {
        bytes: [u8; 4],
        length: u8,
    },
}

#[derive(Debug, Default)]
pub(crate) struct Decoder {
    state: DecoderState,
    is_pasting: bool,
    /// Whether a key has come, or the answer to the last of the questions.
    is_under_way: bool,
    /// Whether the key that is being read has Alt held.
    is_chord: bool,
    last_byte_at: Timestamp,
    /// The start of the string that is being read.
    string: Vec<u8>,
    mouse: Mouse,
    /// The input that is decoded and not yet taken. One byte completes three inputs at most.
    decoded: VecDeque<TerminalInput>,
}

impl Decoder {
    /// Decodes one byte. Take all input with [`Decoder::pop`] before pushing the next.
    pub fn push(&mut self, byte: u8, now: Timestamp) {
        let gap = now - self.last_byte_at;
        // Esc and then a capital P looks like the start of a string, so a string gets no extra
        // time.
        if !matches!(self.state, DecoderState::String { .. }) {
            self.last_byte_at = now;
        }
        self.state = self.next_state(byte, gap);
    }

    pub fn pop(&mut self) -> Option<TerminalInput> {
        let input = self.decoded.pop_front()?;
        self.decoded.shrink_to_fit();
        self.is_under_way |= !matches!(input, TerminalInput::Reply(TerminalReply::Background(_)));
        Some(input)
    }

    /// Returns when [`Decoder::expire`] has something to do, if no byte comes first.
    pub fn deadline(&self) -> Option<Timestamp> {
        use DecoderState::*;
        match self.state {
            BetweenKeys | AfterReturn if !self.is_pasting => None,
            // On a slow link the rest of a reply can be late, and its letters must not be moves.
            String { .. } if self.may_be_reply(&[]) => Some(self.last_byte_at + REPLY_TIMEOUT),
            AfterEscape if !self.is_under_way && !self.is_pasting => {
                Some(self.last_byte_at + FIRST_ESCAPE_TIMEOUT)
            }
            AfterEscape | AfterTwoEscapes | String { .. } if !self.is_pasting => {
                Some(self.last_byte_at + ESCAPE_TIMEOUT)
            }
            _ => Some(self.last_byte_at + SEQUENCE_TIMEOUT),
        }
    }

    /// Gives up on an unfinished sequence that is overdue. Call it when no byte is waiting.
    pub fn expire(&mut self, now: Timestamp) {
        if self.deadline().is_none_or(|deadline| now < deadline) {
            return;
        }
        let escapes = match self.state {
            DecoderState::AfterEscape if !self.is_pasting => 1,
            DecoderState::AfterTwoEscapes if !self.is_pasting => 2,
            _ => 0,
        };
        let escape = TerminalInput::Key(Key::Escape);
        self.decoded.extend(std::iter::repeat_n(escape, escapes));
        self.state = match escapes {
            0 => DecoderState::BetweenKeys,
            _ => DecoderState::AfterLateEscape,
        };
        self.is_pasting = false;
    }

    /// Whether the string, with these bytes after it, starts as the reply about the background does.
    fn may_be_reply(&self, more: &[u8]) -> bool {
        let mut pairs = self.string.iter().chain(more).zip(escape::BACKGROUND_REPLY);
        pairs.all(|(byte, expected)| byte == expected)
    }

    /// Returns the state after a byte. `gap` is the time since the byte before.
    fn next_state(&mut self, byte: u8, gap: Millis) -> DecoderState {
        use DecoderState::*;
        let is_at_once = gap <= CHORD_GAP;
        match (self.state, byte) {
            (AfterReturn, b'\n' | 0) => BetweenKeys,

            (AfterEscape | AfterLateEscape | AfterTwoEscapes, b'[' | b'O') => {
                self.is_chord = self.state == AfterTwoEscapes;
                if byte == b'[' {
                    SequenceStart
                } else {
                    KeypadStart
                }
            }
            (AfterTwoEscapes, _) => {
                self.emit_escape();
                self.state = AfterEscape;
                self.next_state(byte, gap)
            }
            (AfterEscape, b']' | b'P' | b'_' | b'^') | (AfterLateEscape, b']') => {
                self.string.clear();
                String {
                    after_escape: false,
                }
            }
            (AfterEscape, ESC) if is_at_once => AfterTwoEscapes,
            (AfterEscape, _) if is_at_once => {
                self.is_chord = true;
                self.read_key(byte)
            }
            (AfterEscape, _) => {
                self.emit_escape();
                self.start_key(byte)
            }

            // After a pause, the start of a sequence or a string was a chord, unless the rest of an
            // arrow or a reply follows.
            (SequenceStart, b'2') => self.continue_sequence(Parameters::default(), byte),
            (String { .. }, _) if gap >= ESCAPE_TIMEOUT && !self.may_be_reply(&[byte]) => {
                self.start_key(byte)
            }
            (SequenceStart | KeypadStart, _)
                if gap >= ESCAPE_TIMEOUT && !matches!(byte, b'A'..=b'D') =>
            {
                self.start_key(byte)
            }
            (KeypadStart, b'p'..=b'y') => self.end_key(Key::Char((byte - b'p' + b'0').into())),
            (KeypadStart, b'M') => self.end_key(Key::Enter),
            // The Linux console's function keys, and the oldest mouse reports.
            (SequenceStart, b'[') => Skipping(1),
            (SequenceStart, b'M') => Skipping(3),
            (SequenceStart, b'<') => Sequence(Parameters {
                kind: SequenceKind::Mouse,
                ..Parameters::default()
            }),
            (SequenceStart, 0x20..=0x7e) => self.continue_sequence(Parameters::default(), byte),
            // A lone number after `ESC O` gives the modifiers.
            (KeypadStart, 0x20..=0x7e) => {
                let parameters = Parameters {
                    index: 1,
                    ..Parameters::default()
                };
                self.continue_sequence(parameters, byte)
            }
            (Sequence(parameters), 0x20..=0x7e) => self.continue_sequence(parameters, byte),

            (String { .. }, BEL) | (String { after_escape: true }, b'\\') => self.end_string(),
            (String { after_escape: true }, b'[' | b'O') => {
                self.state = AfterEscape;
                self.next_state(byte, gap)
            }
            (String { .. }, ESC) => String { after_escape: true },
            (String { .. }, 0x20..) => self.continue_string(byte),

            (Skipping(left @ 2..), _) => Skipping(left - 1),
            (Skipping(_), _) => BetweenKeys,

            (Utf8 { mut bytes, length }, 0x80..=0xbf) => {
                bytes[usize::from(length)] = byte;
                self.continue_character(bytes, length + 1)
            }
            _ => self.start_key(byte),
        }
    }

    fn emit_escape(&mut self) {
        if !self.is_pasting {
            self.decoded.push_back(TerminalInput::Key(Key::Escape));
        }
    }

    fn start_key(&mut self, byte: u8) -> DecoderState {
        self.is_chord = false;
        self.read_key(byte)
    }

    fn read_key(&mut self, byte: u8) -> DecoderState {
        let key = match byte {
            ESC => return DecoderState::AfterEscape,
            0xc2..=0xf4 => {
                return DecoderState::Utf8 {
                    bytes: [byte, 0, 0, 0],
                    length: 1,
                };
            }
            b'\r' => {
                self.end_key(Key::Enter);
                return DecoderState::AfterReturn;
            }
            b'\n' => Key::Enter,
            b'\t' => Key::Tab,
            0x03 | 0x04 => Key::Interrupt,
            0x08 | 0x7f => Key::Backspace,
            0x0c => Key::Redraw,
            0x15 => Key::ClearLine,
            0x20..=0x7e => Key::Char(byte.into()),
            _ => return DecoderState::BetweenKeys,
        };
        self.end_key(key)
    }

    fn continue_character(&mut self, bytes: [u8; 4], length: u8) -> DecoderState {
        match str::from_utf8(&bytes[..length.into()]).map(|text| text.chars().next()) {
            Ok(Some(c)) => self.end_key(Key::Char(c)),
            Err(error) if error.error_len().is_none() => DecoderState::Utf8 { bytes, length },
            _ => DecoderState::BetweenKeys,
        }
    }

    fn continue_string(&mut self, byte: u8) -> DecoderState {
        if self.string.len() < MAX_STRING {
            self.string.push(byte);
        }
        DecoderState::String {
            after_escape: false,
        }
    }

    fn end_string(&mut self) -> DecoderState {
        let reply = escape::background(&self.string).map(TerminalReply::Background);
        self.end_report(reply.map(TerminalInput::Reply))
    }

    fn continue_sequence(&mut self, mut parameters: Parameters, byte: u8) -> DecoderState {
        match byte {
            b'0'..=b'9' => {
                let number = &mut parameters.numbers[parameters.index];
                *number = number
                    .saturating_mul(10)
                    .saturating_add((byte - b'0').into());
            }
            b';' if parameters.index + 1 < parameters.numbers.len() => parameters.index += 1,
            // rxvt ends some keys with `$`. Replies have more after it.
            b'$' if parameters.kind == SequenceKind::Plain => return DecoderState::BetweenKeys,
            0x40.. => return self.end_sequence(parameters, byte),
            _ => parameters.kind = SequenceKind::Unknown,
        }
        DecoderState::Sequence(parameters)
    }

    fn end_sequence(&mut self, parameters: Parameters, last_byte: u8) -> DecoderState {
        let Parameters { kind, numbers, .. } = parameters;
        let [first, second, _] = numbers;
        match (kind, last_byte) {
            (SequenceKind::Mouse, b'M' | b'm') => {
                let is_release = last_byte == b'm';
                let gesture = self.mouse.track(MouseReport {
                    numbers,
                    is_release,
                });
                self.end_report(gesture.map(TerminalInput::Mouse))
            }
            (SequenceKind::Plain, b'R') => {
                let reply = escape::symbol_width(first, second).map(TerminalReply::SymbolWidth);
                self.end_report(reply.map(TerminalInput::Reply))
            }
            (SequenceKind::Plain, _) => self.end_key_sequence(first, second, last_byte),
            _ => DecoderState::BetweenKeys,
        }
    }

    fn end_report(&mut self, input: Option<TerminalInput>) -> DecoderState {
        self.decoded.extend(input.filter(|_| !self.is_pasting));
        DecoderState::BetweenKeys
    }

    fn end_key_sequence(&mut self, number: u16, modifiers: u16, last_byte: u8) -> DecoderState {
        self.is_chord |= modifiers.saturating_sub(1) & ALT_BITS != 0;
        let key = match (last_byte, number) {
            (b'A' | b'a', _) => Key::Arrow(Direction::Up),
            (b'B' | b'b', _) => Key::Arrow(Direction::Down),
            (b'C' | b'c', _) => Key::Arrow(Direction::Right),
            (b'D' | b'd', _) => Key::Arrow(Direction::Left),
            (b'H', _) | (b'~', 1 | 7) => Key::Home,
            (b'F', _) | (b'~', 4 | 8) => Key::End,
            (b'~', 5) => Key::PageUp,
            (b'~', 6) => Key::PageDown,
            (b'~', number @ (PASTE_START | PASTE_END)) => {
                self.is_pasting = number == PASTE_START;
                return DecoderState::BetweenKeys;
            }
            _ => return DecoderState::BetweenKeys,
        };
        self.end_key(key)
    }

    /// Completes a key. In a paste, only characters count.
    fn end_key(&mut self, key: Key) -> DecoderState {
        let key = match key {
            Key::Char(c) if self.is_pasting => Some(Key::Pasted(c)),
            _ if self.is_pasting || self.is_chord => None,
            _ => Some(key),
        };
        self.decoded.extend(key.map(TerminalInput::Key));
        DecoderState::BetweenKeys
    }
}
