//! The escape sequences for moving the cursor and for changing style.

use ratatui::backend::ClearType;
use ratatui::buffer::Cell;
use ratatui::layout::Position;
use ratatui::style::{Color, Modifier};

const CSI: &[u8] = b"\x1b[";
pub(super) const RESET_STYLE: &[u8] = b"\x1b[m";
pub(super) const HIDE_CURSOR: &[u8] = b"\x1b[?25l";
pub(super) const SHOW_CURSOR: &[u8] = b"\x1b[?25h";

/// The attributes that are used, and the code that turns each on.
const ATTRIBUTES: [(Modifier, u16); 2] = [(Modifier::BOLD, 1), (Modifier::REVERSED, 7)];
/// Adding this to a colour's code makes it set the background and not the text.
const BACKGROUND_OFFSET: u16 = 10;

/// A cell without its symbol.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct CellStyle {
    fg: Color,
    bg: Color,
    modifier: Modifier,
}

impl CellStyle {
    pub fn of(cell: &Cell) -> CellStyle {
        CellStyle {
            fg: cell.fg,
            bg: cell.bg,
            modifier: cell.modifier,
        }
    }

    /// Returns the part of the style that shows on a space.
    pub fn on_blank(self) -> CellStyle {
        if self.is_reversed() {
            self
        } else {
            CellStyle {
                bg: self.bg,
                ..CellStyle::default()
            }
        }
    }

    /// Returns the style nearest to this one in which a space looks as it does in `other`.
    pub fn with_background_of(self, other: CellStyle) -> CellStyle {
        if self.is_reversed() || other.is_reversed() {
            other
        } else {
            CellStyle {
                bg: other.bg,
                ..self
            }
        }
    }

    /// Returns a sort key that brings equal backgrounds together, with the terminal's own first.
    pub fn background_order(self) -> u32 {
        u32::from_be_bytes(match self.bg {
            Color::Reset => [0; 4],
            Color::Indexed(index) => [2, 0, 0, index],
            Color::Rgb(red, green, blue) => [3, red, green, blue],
            named => [1, 0, 0, colour_code(named)],
        })
    }

    fn is_reversed(self) -> bool {
        self.modifier.contains(Modifier::REVERSED)
    }
}

pub(super) fn clear(region: ClearType) -> &'static [u8] {
    match region {
        ClearType::All => b"\x1b[2J",
        ClearType::AfterCursor => b"\x1b[J",
        ClearType::BeforeCursor => b"\x1b[1J",
        ClearType::CurrentLine => b"\x1b[2K",
        ClearType::UntilNewLine => b"\x1b[K",
    }
}

/// Writes the shortest sequence that moves the cursor. `from` is `None` if its position is unknown.
pub(super) fn move_cursor(from: Option<Position>, to: Position, output: &mut Vec<u8>) {
    match from {
        Some(from) if from == to => {}
        Some(from) if from.y == to.y && from.x < to.x => {
            output.extend(CSI);
            write_number(to.x - from.x, b'C', output);
        }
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

/// Returns the code that sets the colour of text.
fn colour_code(colour: Color) -> u8 {
    match colour {
        Color::Black => 30,
        Color::Red => 31,
        Color::Green => 32,
        Color::Yellow => 33,
        Color::Blue => 34,
        Color::Magenta => 35,
        Color::Cyan => 36,
        Color::Gray => 37,
        Color::Indexed(_) | Color::Rgb(..) => 38,
        Color::Reset => 39,
        Color::DarkGray => 90,
        Color::LightRed => 91,
        Color::LightGreen => 92,
        Color::LightYellow => 93,
        Color::LightBlue => 94,
        Color::LightMagenta => 95,
        Color::LightCyan => 96,
        Color::White => 97,
    }
}

/// Writes a number below 1,000, and the byte that ends it.
fn write_number(number: u16, end: u8, output: &mut Vec<u8>) {
    let digit = |place: u16| b'0' + (number / place % 10) as u8;
    match number {
        100.. => output.extend([digit(100), digit(10), digit(1), end]),
        10.. => output.extend([digit(10), digit(1), end]),
        _ => output.extend([digit(1), end]),
    }
}
