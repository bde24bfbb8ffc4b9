//! The escape sequences for moving the cursor, for erasing and for changing style.

use ratatui::layout::Position;
use ratatui::style::{Color, Modifier};

use crate::term::cells::{CellStyle, colour_code};

const CSI: &[u8] = b"\x1b[";
const RESET_STYLE: &[u8] = b"\x1b[m";
/// Some terminals clear to the current background, so the style is reset first.
pub(super) const CLEAR: &[u8] = b"\x1b[m\x1b[2J";

/// The attributes that are used, and the code that turns each on.
const ATTRIBUTES: [(Modifier, u16); 2] = [(Modifier::BOLD, 1), (Modifier::REVERSED, 7)];
/// Adding this to a colour's code makes it set the background and not the text.
const BACKGROUND_OFFSET: u16 = 10;

/// Writes the sequence that blanks this many cells from the cursor on, and leaves the cursor where it is.
pub(super) fn erase(cells: u16, output: &mut Vec<u8>) {
    output.extend(CSI);
    write_number(cells, b'X', output);
}

/// Writes the shortest sequence that moves the cursor. `from` is `None` if its position is unknown.
pub(super) fn move_cursor(from: Option<Position>, to: Position, output: &mut Vec<u8>) {
    match from {
        Some(from) if from == to => {}
        Some(from) if from.y == to.y && from.x < to.x => {
            output.extend(CSI);
            write_number(to.x - from.x, b'C', output);
        }
        Some(from) if from.x == to.x && from.y + 1 == to.y => output.extend(b"\x1b[B"),
        _ => {
            output.extend(CSI);
            write_number(to.y + 1, b';', output);
            write_number(to.x + 1, b'H', output);
        }
    }
}

pub(super) fn change_style(mut from: CellStyle, to: CellStyle, output: &mut Vec<u8>) {
    if from == to {
        return;
    }
    if to == CellStyle::default() {
        output.extend(RESET_STYLE);
        return;
    }
    output.extend(CSI);
    // Old terminals turn attributes off only all at once.
    if !to.modifier.contains(from.modifier) {
        write_number(0, b';', output);
        from = CellStyle::default();
    }
    for (attribute, code) in ATTRIBUTES {
        if (to.modifier - from.modifier).contains(attribute) {
            write_number(code, b';', output);
        }
    }
    if from.fg != to.fg {
        write_colour(to.fg, 0, output);
    }
    if from.bg != to.bg {
        write_colour(to.bg, BACKGROUND_OFFSET, output);
    }
    output.pop_if(|last| *last == b';');
    output.push(b'm');
}

fn write_colour(colour: Color, offset: u16, output: &mut Vec<u8>) {
    write_number(u16::from(colour_code(colour)) + offset, b';', output);
    let details: &[u8] = match colour {
        Color::Indexed(index) => &[5, index],
        Color::Rgb(red, green, blue) => &[2, red, green, blue],
        _ => &[],
    };
    for &number in details {
        write_number(number.into(), b';', output);
    }
}

/// Writes a number below 1,000, and the byte that ends it.
#[inline]
fn write_number(number: u16, end: u8, output: &mut Vec<u8>) {
    let digit = |place: u16| b'0' + (number / place % 10) as u8;
    match number {
        100.. => output.extend_from_slice(&[digit(100), digit(10), digit(1), end]),
        10.. => output.extend_from_slice(&[digit(10), digit(1), end]),
        _ => output.extend_from_slice(&[digit(1), end]),
    }
}
