//! Decodes a terminal's bytes into keys, in constant memory, however they are split into packets.
//!
//! A terminal sends Alt and a key as `ESC` and that key at once. No chord means anything here, so
//! each is dropped whole.

use std::collections::VecDeque;

use super::key::Key;
use crate::game::Direction;
use crate::model::time::{Millis, Timestamp};

const ESC: u8 = 0x1b;
const BEL: u8 = 0x07;
/// A key that follows an `ESC` within this time is an Alt chord. No hand is as quick.
const CHORD_GAP: Millis = 20;
/// An `ESC` with nothing after it for this long is the Esc key.
const ESCAPE_TIMEOUT: Millis = 100;
/// A sequence or a paste that stops halfway for this long is given up.
const SEQUENCE_TIMEOUT: Millis = 2000;
const PASTE_START: u16 = 200;
const PASTE_END: u16 = 201;
/// A sequence's second number is 1 more than the bits of its modifiers. These are Alt and Meta.
const ALT_BITS: u16 = 0b1010;

/// The numbers of a sequence so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Parameters {
    key: u16,
    /// `None` until the `;` before them.
    modifiers: Option<u16>,
    /// A reply or a report, though it may end like an arrow.
    is_not_a_key: bool,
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
    /// Whether the key that is being read has Alt held.
    is_chord: bool,
    last_byte_at: Timestamp,
    /// One byte completes three keys at most.
    keys: VecDeque<Key>,
}

impl Decoder {
    /// Take all keys with [`Decoder::pop`] before pushing more bytes.
    pub fn push(&mut self, byte: u8, now: Timestamp) {
        let gap = now - self.last_byte_at;
        // Esc and then a capital P looks like the start of a string, so a string gets no extra
        // time.
        if !matches!(self.state, DecoderState::String { .. }) {
            self.last_byte_at = now;
        }
        self.state = self.next_state(byte, gap);
    }

    pub fn pop(&mut self) -> Option<Key> {
        self.keys.pop_front()
    }

    /// When [`Decoder::expire`] has something to do, if no byte comes first.
    pub fn deadline(&self) -> Option<Timestamp> {
        use DecoderState::*;
        match self.state {
            BetweenKeys | AfterReturn if !self.is_pasting => None,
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
        self.keys.extend(std::iter::repeat_n(Key::Escape, escapes));
        self.state = match escapes {
            0 => DecoderState::BetweenKeys,
            _ => DecoderState::AfterLateEscape,
        };
        self.is_pasting = false;
    }

    /// `gap` is the time since the byte before.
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
            (AfterEscape, b']' | b'P' | b'_' | b'^') => String {
                after_escape: false,
            },
            (AfterEscape, ESC) if is_at_once => AfterTwoEscapes,
            (AfterEscape, _) if is_at_once => {
                self.is_chord = true;
                self.read_key(byte)
            }
            (AfterEscape, _) => {
                self.emit_escape();
                self.start_key(byte)
            }

            // After a pause, `ESC [` or `ESC O` was a chord, unless the rest of an arrow follows.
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
            (SequenceStart, 0x20..=0x7e) => self.continue_sequence(Parameters::default(), byte),
            // A lone number after `ESC O` gives the modifiers.
            (KeypadStart, 0x20..=0x7e) => {
                let parameters = Parameters {
                    modifiers: Some(0),
                    ..Parameters::default()
                };
                self.continue_sequence(parameters, byte)
            }
            (Sequence(parameters), 0x20..=0x7e) => self.continue_sequence(parameters, byte),

            (String { .. }, BEL) | (String { after_escape: true }, b'\\') => BetweenKeys,
            (String { after_escape: true }, b'[' | b'O') => {
                self.state = AfterEscape;
                self.next_state(byte, gap)
            }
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

    fn emit_escape(&mut self) {
        if !self.is_pasting {
            self.keys.push_back(Key::Escape);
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

    fn continue_sequence(&mut self, mut parameters: Parameters, byte: u8) -> DecoderState {
        match byte {
            b'0'..=b'9' => {
                let number = parameters.modifiers.as_mut().unwrap_or(&mut parameters.key);
                *number = number
                    .saturating_mul(10)
                    .saturating_add((byte - b'0').into());
            }
            b';' => parameters.modifiers = Some(0),
            // rxvt ends some keys with `$`. Replies have more after it.
            b'$' if !parameters.is_not_a_key => return DecoderState::BetweenKeys,
            0x40.. => return self.end_sequence(parameters, byte),
            _ => parameters.is_not_a_key = true,
        }
        DecoderState::Sequence(parameters)
    }

    fn end_sequence(&mut self, parameters: Parameters, last_byte: u8) -> DecoderState {
        let modifier_bits = parameters.modifiers.unwrap_or(0).saturating_sub(1);
        self.is_chord |= modifier_bits & ALT_BITS != 0;
        let key = match (last_byte, parameters.key) {
            _ if parameters.is_not_a_key => return DecoderState::BetweenKeys,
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

    /// Of a paste, only the characters count.
    fn end_key(&mut self, key: Key) -> DecoderState {
        let key = match key {
            Key::Char(c) if self.is_pasting => Some(Key::Pasted(c)),
            _ if self.is_pasting || self.is_chord => None,
            _ => Some(key),
        };
        self.keys.extend(key);
        DecoderState::BetweenKeys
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
    fn a_chord_is_no_key_and_takes_none_with_it() {
        for chord in [
            "\x1bb",
            "\x1bq",
            "\x1b\x7f",
            "\x1b\r",
            "\x1bф",
            "\x1b[",
            "\x1bO",
            "\x1b]",
            "\x1b\x1b[D",
            "\x1b\x1bOA",
            "\x1b[1;3D",
            "\x1b[1;7A",
            "\x1b[1;9C",
            "\x1bO3D",
            "\x1b[5;3~",
            "\x1b[27;3;97~",
            "\x1b[97;3u",
        ] {
            let keys = decode(&[chord.as_bytes(), b"a", b"\x1b[D"], 150);
            assert_eq!(keys, [Key::Char('a'), LEFT], "{chord:?}");
        }
        assert_eq!(decode(&[b"\x1b", b"b"], 50), [Key::Escape, Key::Char('b')]);
    }

    #[test]
    fn other_keys_and_sequences() {
        let a = Key::Char('a');
        for (bytes, keys) in [
            ("\x1b\x1b", &[Key::Escape; 2][..]),
            ("\x1bOt\x1bOM", &[Key::Char('4'), Key::Enter]),
            ("\x1b[200~\x03\x04\x1b[201~\x1b\x04\x03", &[Key::Interrupt]),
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
