//! Encoding changed cells in few bytes, with sequences that every terminal knows.

use std::ops::Range;

use ratatui::buffer::{Buffer, Cell};
use ratatui::style::{Color, Modifier};

use crate::model::name::width;

/// Unchanged cells between two changes are sent again if that is shorter than jumping over them.
const MAX_BRIDGE: u16 = 3;
const ATTRIBUTES: [(Modifier, u16); 3] =
    [(Modifier::BOLD, 1), (Modifier::UNDERLINED, 4), (Modifier::REVERSED, 7)];
/// These show even on a blank, in the colour of the text.
const VISIBLE_ON_BLANKS: Modifier = Modifier::UNDERLINED.union(Modifier::REVERSED);

#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Pen {
    bg: Color,
    fg: Color,
    modifier: Modifier,
}

impl Pen {
    fn of(cell: &Cell) -> Pen {
        Pen { bg: cell.bg, fg: cell.fg, modifier: cell.modifier }
    }

    /// Whether a blank looks the same in both pens.
    fn blanks_like(self, other: Pen) -> bool {
        self == other
            || (self.bg == other.bg && !(self.modifier | other.modifier).intersects(VISIBLE_ON_BLANKS))
    }
}

/// Neighbouring cells that one pen can draw.
struct Run {
    x: u16,
    y: u16,
    columns: u16,
    pen: Pen,
    text: Range<usize>,
    /// Whether it is all spaces, for which the colour of text does not matter.
    blank: bool,
    /// It ends in a character whose width terminals disagree about, so the cursor is then lost.
    unsure: bool,
}

/// The cells that one frame changes.
#[derive(Default)]
pub(super) struct Changes {
    runs: Vec<Run>,
    text: Vec<u8>,
}

fn columns(symbol: &str) -> u16 {
    if symbol.len() == 1 { 1 } else { width(symbol).max(1) as u16 }
}

impl Changes {
    /// Adds the differences between two buffers over the same area.
    pub fn compare(&mut self, before: &Buffer, after: &Buffer, ascii: bool) {
        let area = after.area;
        let rows = before.content.chunks(area.width.into()).zip(after.content.chunks(area.width.into()));
        for (y, (old_row, new_row)) in (area.y..).zip(rows) {
            // Writing over half of a wide character erases the other half too.
            let (mut covered_until, mut erased_until) = (0, 0);
            for (x, (old, new)) in (area.x..).zip(old_row.iter().zip(new_row)) {
                let (was, symbol, pen) = (old.symbol(), new.symbol(), Pen::of(new));
                let same = was == symbol
                    && if symbol == " " { pen.blanks_like(Pen::of(old)) } else { pen == Pen::of(old) };
                let changed = !same || x < erased_until;
                if changed {
                    erased_until = erased_until.max(x + columns(was));
                }
                if x >= covered_until {
                    covered_until = x + columns(symbol);
                    if changed {
                        self.bridge(x, y, area.x, new_row);
                        self.push(x, y, pen, if ascii { plain(symbol) } else { symbol });
                    }
                }
            }
        }
    }

    /// Extends the last run up to `x`, if the cells in between are few and in its pen.
    fn bridge(&mut self, x: u16, y: u16, row_x: u16, row: &[Cell]) {
        let Some(run) = self.runs.last().filter(|run| run.y == y && !run.unsure && run.x >= row_x) else {
            return;
        };
        let (end, pen) = (run.x + run.columns, run.pen);
        if end < x && x - end <= MAX_BRIDGE {
            let gap = &row[usize::from(end - row_x)..usize::from(x - row_x)];
            if gap.iter().all(|cell| cell.symbol().len() == 1 && Pen::of(cell) == pen) {
                (end..).zip(gap).for_each(|(x, cell)| self.push(x, y, pen, cell.symbol()));
            }
        }
    }

    fn push(&mut self, x: u16, y: u16, pen: Pen, symbol: &str) {
        let start = self.text.len();
        self.text.extend_from_slice(symbol.as_bytes());
        let (blank, unsure, end) = (symbol == " ", symbol.len() > 1, self.text.len());
        match self.runs.last_mut() {
            Some(run) if run.y == y && run.x + run.columns == x && !run.unsure && run.pen == pen => {
                (run.columns, run.text.end) = (run.columns + columns(symbol), end);
                (run.blank, run.unsure) = (run.blank && blank, unsure);
            }
            _ => self.runs.push(Run { x, y, columns: columns(symbol), pen, text: start..end, blank, unsure }),
        }
    }

    /// Writes the changes and forgets them. It finds the terminal's pen reset, and leaves it so.
    pub fn encode(&mut self, out: &mut Vec<u8>) {
        // A colour costs more than a jump, so all that is on one background is drawn together.
        self.runs.sort_unstable_by_key(|run| (colour_code(run.pen.bg), run.y, run.x));
        let (mut pen, mut cursor) = (Pen::default(), None);
        for (index, run) in self.runs.iter().enumerate() {
            jump(cursor, run.x, run.y, out);
            if !(pen == run.pen || run.blank && pen.blanks_like(run.pen)) {
                // For a blank, take the pen that the next letters on this background will need.
                let fits = |next: &&Run| next.pen.blanks_like(run.pen);
                let lettered = self.runs[index..].iter().take(8).take_while(fits).find(|next| !next.blank);
                let unlettered = Pen { bg: run.pen.bg, ..pen };
                let wanted = match lettered {
                    Some(next) => next.pen,
                    None if unlettered.blanks_like(run.pen) => unlettered,
                    None => run.pen,
                };
                switch(std::mem::replace(&mut pen, wanted), wanted, out);
            }
            out.extend_from_slice(&self.text[run.text.clone()]);
            cursor = (!run.unsure).then_some((run.x + run.columns, run.y));
        }
        switch(pen, Pen::default(), out);
        self.runs.clear();
        self.text.clear();
    }
}

fn digits(number: u16, out: &mut Vec<u8>) {
    if number >= 10 {
        digits(number / 10, out);
    }
    out.push(b'0' + (number % 10) as u8);
}

/// `ESC [`, numbers between semicolons, and a last byte.
fn sequence(numbers: &[u16], last: u8, out: &mut Vec<u8>) {
    out.extend_from_slice(b"\x1b[");
    for (index, &number) in numbers.iter().enumerate() {
        out.extend((index > 0).then_some(b';'));
        digits(number, out);
    }
    out.push(last);
}

fn jump(from: Option<(u16, u16)>, x: u16, y: u16, out: &mut Vec<u8>) {
    match from {
        Some(cursor) if cursor == (x, y) => {}
        Some((from_x, from_y)) if from_y == y && from_x < x => sequence(&[x - from_x], b'C', out),
        _ => sequence(&[y + 1, x + 1], b'H', out),
    }
}

/// The numbers that set a text colour, and how many they are. For a background the first is 10 more.
fn colour_code(colour: Color) -> ([u16; 5], usize) {
    let basic = |code| ([code, 0, 0, 0, 0], 1);
    match colour {
        Color::Rgb(red, green, blue) => ([38, 2, red.into(), green.into(), blue.into()], 5),
        Color::Indexed(index) => ([38, 5, index.into(), 0, 0], 3),
        Color::Black => basic(30),
        Color::Red => basic(31),
        Color::Green => basic(32),
        Color::Yellow => basic(33),
        Color::Blue => basic(34),
        Color::Magenta => basic(35),
        Color::Cyan => basic(36),
        Color::Gray => basic(37),
        Color::White => basic(97),
        _ => basic(39),
    }
}

fn switch(mut from: Pen, to: Pen, out: &mut Vec<u8>) {
    if from == to {
        return;
    }
    let (mut numbers, mut count) = ([0; 14], 0);
    let mut add = |more: &[u16]| {
        numbers[count..count + more.len()].copy_from_slice(more);
        count += more.len();
    };
    // Old terminals turn attributes off only all at once.
    if to != Pen::default() {
        if !to.modifier.contains(from.modifier) {
            add(&[0]);
            from = Pen::default();
        }
        for (attribute, code) in ATTRIBUTES {
            if (to.modifier - from.modifier).contains(attribute) {
                add(&[code]);
            }
        }
        for (old, new, offset) in [(from.fg, to.fg, 0), (from.bg, to.bg, 10)] {
            if old != new {
                let (mut code, length) = colour_code(new);
                code[0] += offset;
                add(&code[..length]);
            }
        }
    }
    sequence(&numbers[..count], b'm', out);
}

/// Our own symbols, for a terminal that predates them. Letters are left as they are.
fn plain(symbol: &str) -> &str {
    match symbol {
        "←" => "<",
        "↑" => "^",
        "↓" => "v",
        "→" => ">",
        "●" => "*",
        "·" | "─" => "-",
        "…" | "⋮" => ":",
        "×" => "x",
        "▁" | "▂" | "▃" => "_",
        "▄" | "▅" | "▆" | "▇" | "█" | "━" => "#",
        _ => symbol,
    }
}
