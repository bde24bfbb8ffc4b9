//! Decodes a terminal's bytes into keys, in constant memory, however they are split into packets.

use std::collections::VecDeque;

use super::key::Key;
use crate::game::Direction;
use crate::model::time::{Millis, Timestamp};

const ESC: u8 = 0x1b;
const BEL: u8 = 0x07;
/// An `ESC` with nothing after it for this long is the Esc key.
const ESCAPE_TIMEOUT: Millis = 100;
/// A sequence or a paste that stops halfway for this long is given up.
const SEQUENCE_TIMEOUT: Millis = 2000;
const PASTE_START: u16 = 200;
const PASTE_END: u16 = 201;
/// Stands in for the number of a sequence that is not a key.
const NOT_A_KEY: u16 = u16::MAX;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum DecoderState {
    #[default]
    BetweenKeys,
    /// An LF or NUL that follows a CR is part of the same Enter.
    AfterReturn,
    AfterEscape,
    /// An `ESC` was reported as the Esc key, but on a slow link the rest of an arrow may follow.
    AfterLateEscape,
    /// Just after `ESC [`.
    SequenceStart,
    /// In the first number of a sequence.
    SequenceNumber(u16),
    /// Past the first number, which is the only one that matters.
    SequenceRest(u16),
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
    last_byte_at: Timestamp,
    /// One byte completes two keys at most.
    keys: VecDeque<Key>,
}

impl Decoder {
    /// Take all keys with [`Decoder::pop`] before pushing more bytes.
    pub fn push(&mut self, byte: u8, now: Timestamp) {
        // Esc and then a capital P looks like the start of a string, so a string gets no extra
        // time.
        if !matches!(self.state, DecoderState::String { .. }) {
            self.last_byte_at = now;
        }
        self.state = self.next_state(byte);
    }

    pub fn peek(&self) -> Option<Key> {
        self.keys.front().copied()
    }

    pub fn pop(&mut self) -> Option<Key> {
        self.keys.pop_front()
    }

    /// When [`Decoder::expire`] has something to do, if no byte comes first.
    pub fn deadline(&self) -> Option<Timestamp> {
        use DecoderState::*;
        match self.state {
            BetweenKeys | AfterReturn if !self.is_pasting => None,
            AfterEscape | String { .. } if !self.is_pasting => {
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
        if self.state == DecoderState::AfterEscape && !self.is_pasting {
            self.keys.push_back(Key::Escape);
            self.state = DecoderState::AfterLateEscape;
        } else {
            self.state = DecoderState::BetweenKeys;
        }
        self.is_pasting = false;
    }

    fn next_state(&mut self, byte: u8) -> DecoderState {
        use DecoderState::*;
        match (self.state, byte) {
            (AfterReturn, b'\n' | 0) => BetweenKeys,

            (AfterEscape | AfterLateEscape, b'[') => SequenceStart,
            (AfterEscape | AfterLateEscape, b'O') => SequenceRest(0),
            (AfterEscape, b']' | b'P' | b'_' | b'^') => String {
                after_escape: false,
            },
            (AfterEscape, _) => {
                self.emit(Key::Escape);
                self.start_key(byte)
            }

            // The Linux console's function keys, and the oldest mouse reports.
            (SequenceStart, b'[') => Skipping(1),
            (SequenceStart, b'M') => Skipping(3),
            // Replies such as `ESC [ ? 1 c` are not keys, though they end like rxvt's arrows.
            (SequenceStart, b'<'..=b'?') => SequenceRest(NOT_A_KEY),
            (SequenceStart, 0x20..=0x7e) => self.continue_number(0, byte),
            (SequenceNumber(number), 0x20..=0x7e) => self.continue_number(number, byte),
            (SequenceRest(number), 0x20..=0x3f) => SequenceRest(number),
            (SequenceRest(number), 0x40..=0x7e) => self.end_sequence(number, byte),

            (String { .. }, BEL) | (String { after_escape: true }, b'\\') => BetweenKeys,
            (String { after_escape: true }, b'[' | b'O') => SequenceStart,
            (String { .. }, ESC | 0x20..) => String {
                after_escape: byte == ESC,
            },

            (Skipping(left @ 2..), _) => Skipping(left - 1),
            (Skipping(_), _) => BetweenKeys,

            (Utf8 { mut bytes, length }, 0x80..=0xbf) => {
                bytes[usize::from(length)] = byte;
                self.continue_character(bytes, length + 1)
            }
            _ => self.start_key(byte),
        }
    }

    fn start_key(&mut self, byte: u8) -> DecoderState {
        let key = match byte {
            ESC => return DecoderState::AfterEscape,
            0xc2..=0xf4 => {
                return DecoderState::Utf8 {
                    bytes: [byte, 0, 0, 0],
                    length: 1,
                };
            }
            b'\r' | b'\n' => Key::Enter,
            b'\t' => Key::Tab,
            0x03 | 0x04 => Key::Interrupt,
            0x08 | 0x7f => Key::Backspace,
            0x0c => Key::Redraw,
            0x15 => Key::ClearLine,
            0x20..=0x7e => Key::Char(byte.into()),
            _ => return DecoderState::BetweenKeys,
        };
        self.emit(key);
        if byte == b'\r' {
            DecoderState::AfterReturn
        } else {
            DecoderState::BetweenKeys
        }
    }

    fn continue_character(&mut self, bytes: [u8; 4], length: u8) -> DecoderState {
        match str::from_utf8(&bytes[..length.into()]) {
            Ok(text) => {
                for c in text.chars() {
                    self.emit(Key::Char(c));
                }
                DecoderState::BetweenKeys
            }
            Err(error) if error.error_len().is_none() => DecoderState::Utf8 { bytes, length },
            Err(_) => DecoderState::BetweenKeys,
        }
    }

    fn continue_number(&mut self, number: u16, byte: u8) -> DecoderState {
        match byte {
            b'0'..=b'9' => {
                let digit = u16::from(byte - b'0');
                DecoderState::SequenceNumber(number.saturating_mul(10).saturating_add(digit))
            }
            // rxvt ends some keys with `$`.
            b'$' | 0x40.. => self.end_sequence(number, byte),
            _ => DecoderState::SequenceRest(number),
        }
    }

    fn end_sequence(&mut self, number: u16, last_byte: u8) -> DecoderState {
        match (last_byte, number) {
            (_, NOT_A_KEY) => {}
            (b'A' | b'a', _) => self.emit(Key::Arrow(Direction::Up)),
            (b'B' | b'b', _) => self.emit(Key::Arrow(Direction::Down)),
            (b'C' | b'c', _) => self.emit(Key::Arrow(Direction::Right)),
            (b'D' | b'd', _) => self.emit(Key::Arrow(Direction::Left)),
            (b'H', _) | (b'~', 1 | 7) => self.emit(Key::Home),
            (b'F', _) | (b'~', 4 | 8) => self.emit(Key::End),
            (b'~', 5) => self.emit(Key::PageUp),
            (b'~', 6) => self.emit(Key::PageDown),
            (b'~', PASTE_START) => self.is_pasting = true,
            (b'~', PASTE_END) => self.is_pasting = false,
            _ => {}
        }
        DecoderState::BetweenKeys
    }

    /// Of a paste, only the characters count.
    fn emit(&mut self, key: Key) {
        match key {
            _ if !self.is_pasting => self.keys.push_back(key),
            Key::Char(c) => self.keys.push_back(Key::Pasted(c)),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::{Index, select};

    use super::*;

    const LEFT: Key = Key::Arrow(Direction::Left);

    /// Decodes packets that arrive this many milliseconds apart.
    fn decode(packets: &[&[u8]], apart: Millis) -> Vec<Key> {
        let mut decoder = Decoder::default();
        let mut now = Timestamp(0);
        for packet in packets {
            for &byte in *packet {
                decoder.push(byte, now);
            }
            now = now + apart;
            decoder.expire(now);
        }
        std::iter::from_fn(|| decoder.pop()).collect()
    }

    #[test]
    fn arrows_are_arrows_in_every_spelling_and_split_anywhere() {
        for arrow in [
            "\x1b[D",
            "\x1bOD",
            "\x1b[1;5D",
            "\x1b[d",
            "\x1bOd",
            "\x1b[1;2D",
        ]
        .map(str::as_bytes)
        {
            for cut in 0..arrow.len() {
                assert_eq!(decode(&[&arrow[..cut], &arrow[cut..]], 50), [LEFT]);
            }
            assert_eq!(decode(&[&arrow.repeat(40)], 0), [LEFT; 40]);
        }
        // Over a slow link the Esc cannot be taken back, but the `D` must not be a move to the
        // right.
        assert_eq!(decode(&[b"\x1b", b"[D"], 500), [Key::Escape, LEFT]);
    }

    #[test]
    fn other_keys_and_sequences() {
        let a = Key::Char('a');
        for (bytes, keys) in [
            ("\x1ba", &[Key::Escape, a][..]),
            ("\x1b", &[Key::Escape]),
            ("\r\n\r\0\n\r", &[Key::Enter; 4]),
            ("\x1b[I\x1b[<0;3;4M\x1b[Mabc\x1b[?1;2c\x1b[[Aa", &[a]),
            ("\x1bOP\x1b[15~\x1b]11;rgb:aa/dd\x07\x1b[2$a", &[a]),
            ("\x1b[200~a\r\x1b[A\x1b[201~a", &[Key::Pasted('a'), a]),
            ("é明", &[Key::Char('é'), Key::Char('明')]),
        ] {
            assert_eq!(decode(&[bytes.as_bytes()], 100), keys, "{bytes:?}");
        }
        assert_eq!(decode(&[b"\x1bP", b"a", b"a"], 60), [a]);
        assert_eq!(decode(&[b"\x1b[200~", b"a"], 5000), [a]);
    }

    proptest! {
        #![proptest_config(crate::seeded(1024))]

        #[test]
        fn any_bytes_decode_the_same_however_they_are_split(
            bytes in prop::collection::vec(
                prop_oneof![any::<u8>(), select(&b"\x1b[O;201~AM]"[..])],
                0..60,
            ),
            cut: Index,
        ) {
            let keys = decode(&[&bytes], 0);
            let (first, second) = bytes.split_at(cut.index(bytes.len() + 1));
            prop_assert!(keys.len() <= bytes.len());
            prop_assert_eq!(decode(&[first, second], 0), keys);
        }
    }
}
