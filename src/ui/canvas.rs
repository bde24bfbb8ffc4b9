//! A rectangle of cells that are plain bits.
//!
//! ratatui's `Buffer` gives each cell a string and finds graphemes in all text.
//! Filling and comparing those would take a third of the server's CPU time, so
//! parts draw here, and ratatui's widgets are copied in where one is needed.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Modifier, Style};
use ratatui::widgets::Widget;
use unicode_width::UnicodeWidthChar;

/// A colour in 32 bits: its kind in the top byte, and its numbers below.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Ink(u32);

impl Ink {
    fn of(colour: Option<Color>) -> Ink {
        const BASIC: [Color; 8] = [
            Color::Black,
            Color::Red,
            Color::Green,
            Color::Yellow,
            Color::Blue,
            Color::Magenta,
            Color::Cyan,
            Color::Gray,
        ];
        Ink(u32::from_be_bytes(match colour {
            Some(Color::Rgb(red, green, blue)) => [3, red, green, blue],
            Some(Color::Indexed(index)) => [2, index, 0, 0],
            Some(Color::White) => [1, 97, 0, 0],
            Some(basic) => {
                BASIC.iter().position(|&known| known == basic).map_or([0; 4], |at| [1, 30 + at as u8, 0, 0])
            }
            None => [0; 4],
        }))
    }

    /// The numbers that choose it for text, and how many they are. For a background the first is 10 more.
    pub fn code(self) -> ([u8; 5], usize) {
        match self.0.to_be_bytes() {
            [3, red, green, blue] => ([38, 2, red, green, blue], 5),
            [2, index, ..] => ([38, 5, index, 0, 0], 3),
            [1, code, ..] => ([code, 0, 0, 0, 0], 1),
            _ => ([39, 0, 0, 0, 0], 1),
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Pen {
    pub bg: Ink,
    pub fg: Ink,
    pub bold: bool,
    pub reversed: bool,
}

impl From<Style> for Pen {
    fn from(style: Style) -> Pen {
        let has = |modifier| style.add_modifier.contains(modifier);
        Pen {
            bg: Ink::of(style.bg),
            fg: Ink::of(style.fg),
            bold: has(Modifier::BOLD),
            reversed: has(Modifier::REVERSED),
        }
    }
}

impl Pen {
    /// The part of it that shows on a space.
    pub fn on_blank(self) -> Pen {
        if self.reversed { self } else { Pen { bg: self.bg, ..Pen::default() } }
    }
}

/// Cells that look the same are equal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Cell {
    pub letter: char,
    pub pen: Pen,
    /// Its combining marks, 21 bits each, the first lowest. Names have three at most.
    marks: u64,
}

impl Cell {
    /// The letter of a cell that the second half of a wide character covers.
    pub const COVERED: char = '\0';

    fn new(letter: char, pen: Pen) -> Cell {
        Cell { letter, pen: if letter == ' ' { pen.on_blank() } else { pen }, marks: 0 }
    }

    fn add_mark(&mut self, mark: char) {
        if let count @ ..3 = self.marks().count() {
            self.marks |= u64::from(mark) << (21 * count);
        }
    }

    pub fn marks(&self) -> impl Iterator<Item = char> {
        let mark = |index| char::from_u32((self.marks >> (21 * index)) as u32 & 0x1f_ffff);
        (0..3).filter_map(mark).take_while(|&mark| mark != '\0')
    }

    pub fn is_ascii(&self) -> bool {
        self.letter.is_ascii() && self.marks == 0
    }
}

/// Whatever is drawn outside its area is clipped.
#[derive(Default)]
pub(super) struct Canvas {
    pub area: Rect,
    pub cells: Vec<Cell>,
}

impl Canvas {
    pub fn clear(&mut self, area: Rect) {
        self.area = area;
        self.cells.clear();
        self.cells.resize(area.area() as usize, Cell::new(' ', Pen::default()));
    }

    fn cell(&mut self, x: u16, y: u16) -> Option<&mut Cell> {
        let (x, y, width) = (x.checked_sub(self.area.x)?, y.checked_sub(self.area.y)?, self.area.width);
        self.cells.get_mut(usize::from(y) * usize::from(width) + usize::from(x)).filter(|_| x < width)
    }

    pub fn fill(&mut self, area: Rect, pen: Pen) {
        let (area, blank) = (area.intersection(self.area), Cell::new(' ', pen));
        for y in (area.top()..area.bottom()).filter(|_| area.width > 0) {
            let start = usize::from(y - self.area.y) * usize::from(self.area.width)
                + usize::from(area.x - self.area.x);
            self.cells[start..start + usize::from(area.width)].fill(blank);
        }
    }

    /// Writes on the area's first line, from column `x` as far as the area reaches. Gives the next column.
    pub fn write(&mut self, area: Rect, mut x: u16, text: &str, pen: Pen) -> u16 {
        let mut last = None;
        for c in text.chars() {
            // Control characters have no width, and never reach a terminal.
            let Some(columns) = c.width().map(|columns| columns.min(2) as u8) else { continue };
            if columns == 0 {
                last.and_then(|last| self.cell(last, area.y)).into_iter().for_each(|cell| cell.add_mark(c));
                continue;
            }
            if x + u16::from(columns) > area.right() {
                break;
            }
            last = Some(x);
            for half in 0..columns {
                if let Some(cell) = self.cell(x, area.y) {
                    *cell = Cell::new(if half == 0 { c } else { Cell::COVERED }, pen);
                }
                x += 1;
            }
        }
        x
    }

    pub fn widget(&mut self, area: Rect, widget: impl Widget, pen: Pen) {
        let mut buffer = Buffer::empty(area);
        widget.render(area, &mut buffer);
        for (position, cell) in area.positions().zip(&buffer.content) {
            self.write(Rect { y: position.y, ..area }, position.x, cell.symbol(), pen);
        }
    }
}
