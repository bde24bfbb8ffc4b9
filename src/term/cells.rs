//! Cells of four bytes, which are quick to copy and to compare. ratatui's take about ten times that.

use foldhash::HashMap;
use ratatui::style::{Color, Modifier, Style};

/// A cell's low bits hold its character, and the others the number of its style.
const CHARACTER_BITS: u32 = 21;
/// The numbers above those of Unicode stand for graphemes of several characters.
const FIRST_GRAPHEME: u32 = char::MAX as u32 + 1;
const MAX_STYLES: usize = 1 << (u32::BITS - CHARACTER_BITS);
const MAX_GRAPHEMES: usize = 4096;

/// What can be seen of a cell. Cells that look the same are equal, so a space has no colour of text.
/// A cell means something only with the [`CellTable`] that made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Cell(u32);

impl Cell {
    pub const BLANK: Cell = Cell(b' ' as u32);
    /// The cell is covered by a wide character to its left.
    pub const COVERED: Cell = Cell(0);
    /// What the cell shows is not known.
    pub const UNKNOWN: Cell = Cell(1);

    fn new(character: u32, style: StyleId) -> Cell {
        Cell(u32::from(style.0) << CHARACTER_BITS | character)
    }

    /// Makes the cell of a character that is no control character.
    pub fn of(character: char, pen: Pen) -> Cell {
        Cell::new(character.into(), pen.style_for(character.into()))
    }

    fn character(self) -> u32 {
        self.0 & ((1 << CHARACTER_BITS) - 1)
    }

    pub fn style(self) -> StyleId {
        StyleId((self.0 >> CHARACTER_BITS) as u16)
    }

    /// Returns the cell's character, if it is printable ASCII.
    pub fn as_ascii(self) -> Option<u8> {
        let byte = u8::try_from(self.character()).ok()?;
        is_printable_ascii(byte).then_some(byte)
    }

    pub fn is_space(self) -> bool {
        self.character() == u32::from(b' ')
    }

    /// Whether all of these cells are ASCII.
    pub fn are_ascii(cells: &[Cell]) -> bool {
        Cell(cells.iter().fold(0, |all, cell| all | cell.0)).character() < 0x80
    }

    pub fn is_block(self) -> bool {
        matches!(char::from_u32(self.character()), Some('█' | '▀' | '▄'))
    }
}

pub(super) fn is_printable_ascii(byte: u8) -> bool {
    matches!(byte, b' '..=b'~')
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct CellStyle {
    pub fg: Color,
    pub bg: Color,
    pub modifier: Modifier,
}

impl CellStyle {
    /// Returns a number that no other style has.
    #[inline]
    fn key(self) -> u64 {
        u64::from(self.modifier.bits()) << 52
            | u64::from(colour_key(self.fg)) << 26
            | u64::from(colour_key(self.bg))
    }

    pub fn is_reversed(self) -> bool {
        self.modifier.contains(Modifier::REVERSED)
    }

    /// Returns the part of the style that shows on a space.
    fn on_space(self) -> CellStyle {
        if self.is_reversed() {
            self
        } else {
            CellStyle {
                bg: self.bg,
                ..CellStyle::default()
            }
        }
    }
}

/// Returns a number of 26 bits that no other colour has.
#[inline]
pub(super) fn colour_key(colour: Color) -> u32 {
    u32::from_be_bytes(match colour {
        Color::Reset => [0; 4],
        Color::Indexed(index) => [1, 0, 0, index],
        Color::Rgb(red, green, blue) => [2, red, green, blue],
        named => [0, 0, 0, colour_code(named)],
    })
}

impl From<Style> for CellStyle {
    fn from(style: Style) -> CellStyle {
        CellStyle {
            fg: style.fg.unwrap_or_default(),
            bg: style.bg.unwrap_or_default(),
            modifier: style.add_modifier - style.sub_modifier,
        }
    }
}

/// The number of a style in a [`CellTable`]. The default is the terminal's own style.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct StyleId(u16);

/// A style, with the one that its spaces have.
#[derive(Clone, Copy, Default)]
pub(super) struct Pen {
    style: StyleId,
    on_space: StyleId,
}

impl Pen {
    fn style_for(self, character: u32) -> StyleId {
        if character == u32::from(b' ') {
            self.on_space
        } else {
            self.style
        }
    }
}

/// The styles and the graphemes that cells name by number.
pub(super) struct CellTable {
    styles: Vec<(CellStyle, Pen)>,
    pens: HashMap<u64, Pen>,
    graphemes: Vec<String>,
    grapheme_numbers: HashMap<String, u32>,
}

impl Default for CellTable {
    fn default() -> CellTable {
        let (plain, pen) = (CellStyle::default(), Pen::default());
        CellTable {
            styles: vec![(plain, pen)],
            pens: HashMap::from_iter([(plain.key(), pen)]),
            graphemes: Vec::new(),
            grapheme_numbers: HashMap::default(),
        }
    }
}

impl CellTable {
    /// Whether the table should be replaced before the next frame. Until then it has room for far more
    /// styles than one theme has.
    pub fn is_full(&self) -> bool {
        self.styles.len() > MAX_STYLES / 2 || self.graphemes.len() > MAX_GRAPHEMES
    }

    #[inline]
    pub fn pen(&mut self, style: CellStyle) -> Pen {
        match self.pens.get(&style.key()) {
            Some(&pen) => pen,
            None => self.add_pen(style),
        }
    }

    fn add_pen(&mut self, style: CellStyle) -> Pen {
        let on_space = (style.on_space() != style).then(|| self.pen(style.on_space()).style);
        if self.styles.len() == MAX_STYLES {
            return Pen::default();
        }
        let id = StyleId(self.styles.len() as u16);
        let pen = Pen {
            style: id,
            on_space: on_space.unwrap_or(id),
        };
        self.styles.push((style, pen));
        self.pens.insert(style.key(), pen);
        pen
    }

    pub fn cell(&mut self, symbol: &str, pen: Pen) -> Cell {
        let character = match symbol.parse::<char>() {
            Ok(character) if character.is_control() => b' '.into(),
            Ok(character) => character.into(),
            Err(_) => *self
                .grapheme_numbers
                .entry(symbol.to_owned())
                .or_insert_with(|| {
                    self.graphemes.push(symbol.to_owned());
                    FIRST_GRAPHEME + self.graphemes.len() as u32 - 1
                }),
        };
        Cell::new(character, pen.style_for(character))
    }

    pub fn style(&self, id: StyleId) -> CellStyle {
        self.styles[usize::from(id.0)].0
    }

    /// Returns the style that a space has among text of this style.
    pub fn on_space(&self, id: StyleId) -> StyleId {
        self.styles[usize::from(id.0)].1.on_space
    }

    /// Returns a cell's text. A single character is written to `room`.
    pub fn symbol<'a>(&'a self, cell: Cell, room: &'a mut [u8; 4]) -> &'a str {
        match cell.character().checked_sub(FIRST_GRAPHEME) {
            Some(index) => &self.graphemes[index as usize],
            None => char::from_u32(cell.character())
                .unwrap_or(' ')
                .encode_utf8(room),
        }
    }
}

/// Returns the code that sets the colour of text.
pub(super) fn colour_code(colour: Color) -> u8 {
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
