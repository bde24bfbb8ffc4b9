use proptest::prelude::*;
use proptest::sample::{Index, select};

use ratatui::layout::Position;

use super::*;
use crate::term::input::{Brightness, Gesture, SymbolWidth};

const LEFT: Key = Key::Arrow(Direction::Left);

/// Decodes packets that arrive this many milliseconds apart.
fn decode_all(packets: &[&[u8]], apart: Millis) -> Vec<TerminalInput> {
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

fn decode(packets: &[&[u8]], apart: Millis) -> Vec<Key> {
    let key = |input| match input {
        TerminalInput::Key(key) => Some(key),
        _ => None,
    };
    decode_all(packets, apart)
        .into_iter()
        .filter_map(key)
        .collect()
}

#[test]
fn replies_are_read_however_late_their_ends_come() {
    let light = TerminalReply::Background(Brightness::Light);
    let dark = TerminalReply::Background(Brightness::Dark);
    for (start, end, reply) in [
        ("\x1b]11;rgb:fd", "fd/f6f6/e3e3\x1b\\", Some(light)),
        ("\x1b]11;rgba:dd/", "aa/dd/ff\x07", Some(light)),
        ("\x1b]11;", "rgb:0000/2b2b/3636\x07", Some(dark)),
        ("\x1b]11;", "rgb:a/d\x07", None),
        (
            "\x1b[2",
            ";5R",
            Some(TerminalReply::SymbolWidth(SymbolWidth::Narrow)),
        ),
        (
            "\x1b[2",
            ";9R",
            Some(TerminalReply::SymbolWidth(SymbolWidth::Wide)),
        ),
        ("\x1b[1", ";5R", None),
    ] {
        let expected = Vec::from_iter(reply.map(TerminalInput::Reply));
        let decoded = decode_all(&[start.as_bytes(), end.as_bytes()], 1900);
        assert_eq!(decoded, expected, "{start:?}");
    }
}

#[test]
fn replies_that_are_split_anywhere_are_no_keys() {
    let replies = b"\x1b]11;rgb:2828/2a2a/3636\x1b\\\x1b[2;5R";
    let expected = [
        TerminalReply::Background(Brightness::Dark),
        TerminalReply::SymbolWidth(SymbolWidth::Narrow),
    ];
    for at in 0..replies.len() {
        let decoded = decode_all(&[&replies[..at], &replies[at..]], 250);
        assert_eq!(decoded, expected.map(TerminalInput::Reply), "at {at}");
    }
}

#[test]
fn a_press_makes_one_gesture_at_most() {
    let from = Position::new(9, 9);
    let drag = |towards| Some(Gesture::Drag { from, towards });
    for (reports, gesture) in [
        ("0;10;10M 0;11;10m", Some(Gesture::Click(from))),
        ("0;10;10M 0;8;10m", drag(Direction::Left)),
        ("0;10;10M 32;11;12M", drag(Direction::Down)),
        ("0;10;10M 32;15;9M 32;15;1M 0;1;1m", drag(Direction::Right)),
        ("16;10;10M 16;11;9m", drag(Direction::Up)),
        ("65;1;1M", Some(Gesture::Wheel(Direction::Down))),
        ("2;10;10M 2;10;10m 66;1;1M 32;30;30M 0;0;0m", None),
    ] {
        let bytes = format!(" {reports}").replace(' ', "\x1b[<");
        let expected = Vec::from_iter(gesture.map(TerminalInput::Mouse));
        assert_eq!(decode_all(&[bytes.as_bytes()], 0), expected, "{reports}");
    }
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
        assert_eq!(decode(&[bytes.as_bytes()], 500), keys, "{bytes:?}");
    }
    assert_eq!(decode(&[b"\x1bP", b"a", b"a"], 60), [a]);
    assert_eq!(decode(&[b"\x1b[200~", b"a"], 5000), [a]);
}

proptest! {
    #![proptest_config(crate::seeded(1024))]

    #[test]
    fn any_bytes_decode_the_same_however_they_are_split(
        bytes in prop::collection::vec(
            prop_oneof![any::<u8>(), select(&b"\x1b[O;201~AM]<mR"[..])],
            0..60,
        ),
        cut: Index,
    ) {
        let keys = decode_all(&[&bytes], 0);
        let (first, second) = bytes.split_at(cut.index(bytes.len() + 1));
        prop_assert!(keys.len() <= bytes.len());
        prop_assert_eq!(decode_all(&[first, second], 0), keys);
    }
}
