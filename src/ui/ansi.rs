//! Encoding changed cells in few bytes, with sequences that every terminal knows.

use std::ops::Range;

use ratatui::layout::{Position, Rect};

use super::canvas::{Canvas, Cell, Pen};

/// Unchanged cells between two changes are sent again if that is shorter than jumping over them.
const MAX_BRIDGE: usize = 3;

/// Neighbouring cells that one pen can draw.
struct CellRun {
    x: u16,
    y: u16,
    columns: u16,
    pen: Pen,
    text: Range<u32>,
    /// Whether it is all spaces, for which the colour of text does not matter.
    blank: bool,
    /// It ends in a character whose width terminals disagree about, so the cursor is then lost.
    unsure: bool,
}

impl CellRun {
    /// Takes in the next cell, if one pen will do for both.
    fn absorb(&mut self, cell: &Cell) -> bool {
        let blank = cell.letter == ' ';
        if self.blank && !blank && cell.pen.on_blank() == self.pen {
            self.pen = cell.pen;
        } else if cell.pen != if blank { self.pen.on_blank() } else { self.pen } {
            return false;
        }
        self.columns += 1;
        (self.blank, self.unsure) = (self.blank && blank, !cell.is_ascii());
        true
    }
}

/// The cells that one frame changes.
#[derive(Default)]
pub(super) struct Changes {
    cell_runs: Vec<CellRun>,
    text: Vec<u8>,
}

impl Changes {
    /// Adds the differences between two canvases over the same area.
    pub fn compare(&mut self, before: &Canvas, after: &Canvas, ascii: bool) {
        let (area, width) = (after.area, usize::from(after.area.width));
        for (y, (old, new)) in (area.y..).zip(before.cells.chunks(width).zip(after.cells.chunks(width))) {
            let changed = |at: usize| old[at] != new[at];
            let (mut at, mut last_change) = (0, 0);
            while let Some(first) = (at..width).find(|&at| changed(at) && new[at].letter != Cell::COVERED) {
                let (x, start) = (area.x + first as u16, self.text.len() as u32);
                let mut cells = CellRun {
                    x,
                    y,
                    columns: 0,
                    pen: new[first].pen,
                    text: start..start,
                    blank: true,
                    unsure: false,
                };
                at = first;
                while at < width && !cells.unsure {
                    if changed(at) {
                        last_change = at;
                    } else if !(at + 1..width.min(last_change + MAX_BRIDGE + 2)).any(changed) {
                        break;
                    }
                    if !cells.absorb(&new[at]) {
                        break;
                    }
                    spell(&new[at], ascii, &mut self.text);
                    at += 1;
                }
                cells.text.end = self.text.len() as u32;
                self.cell_runs.push(cells);
            }
        }
    }

    /// Adds every cell of an area: spaces, and an ASCII label that lies within it.
    pub fn fill(&mut self, area: Rect, pen: Pen, label: &str, at: Position) {
        let (start, width) = (self.text.len(), usize::from(area.width));
        // A line of spaces, and a line with the label.
        self.text.resize(start + 2 * width, b' ');
        self.text[start + width + usize::from(at.x - area.x)..][..label.len()]
            .copy_from_slice(label.as_bytes());
        self.cell_runs.extend((area.top()..area.bottom()).map(|y| {
            let blank = y != at.y || label.is_empty();
            let (pen, start) = if blank { (pen.on_blank(), start) } else { (pen, start + width) };
            let text = start as u32..(start + width) as u32;
            CellRun { x: area.x, y, columns: area.width, pen, text, blank, unsure: false }
        }));
    }

    /// Writes the changes and forgets them. It finds the terminal's pen reset, and leaves it so.
    pub fn encode(&mut self, out: &mut Vec<u8>) {
        // A colour costs more than a jump, so all that is on one background is drawn together.
        self.cell_runs.sort_by_key(|cells| cells.pen.bg);
        let (mut pen, mut cursor) = (Pen::default(), None);
        for (index, cells) in self.cell_runs.iter().enumerate() {
            jump(cursor, cells.x, cells.y, out);
            if cells.pen != if cells.blank { pen.on_blank() } else { pen } {
                // For a blank, take the pen that the next letters on this background will need.
                let mut alike = self.cell_runs[index..]
                    .iter()
                    .take(4)
                    .take_while(|next| next.pen.on_blank() == cells.pen.on_blank());
                let wanted = match alike.find(|next| !next.blank) {
                    Some(lettered) => lettered.pen,
                    None if cells.pen.reversed || pen.reversed => cells.pen,
                    None => Pen { bg: cells.pen.bg, ..pen },
                };
                switch(std::mem::replace(&mut pen, wanted), wanted, out);
            }
            out.extend_from_slice(&self.text[cells.text.start as usize..cells.text.end as usize]);
            cursor = (!cells.unsure).then_some((cells.x + cells.columns, cells.y));
        }
        switch(pen, Pen::default(), out);
        self.cell_runs.clear();
        self.text.clear();
    }
}

/// Writes a number below 1,000, and the byte after it.
fn parameter(number: u16, then: u8, out: &mut Vec<u8>) {
    let digit = |place: u16| b'0' + (number / place % 10) as u8;
    match number {
        100.. => out.extend_from_slice(&[digit(100), digit(10), digit(1), then]),
        10.. => out.extend_from_slice(&[digit(10), digit(1), then]),
        _ => out.extend_from_slice(&[digit(1), then]),
    }
}

fn jump(from: Option<(u16, u16)>, x: u16, y: u16, out: &mut Vec<u8>) {
    if from == Some((x, y)) {
        return;
    }
    out.extend_from_slice(b"\x1b[");
    match from {
        Some((from_x, from_y)) if from_y == y && from_x < x => parameter(x - from_x, b'C', out),
        _ => {
            parameter(y + 1, b';', out);
            parameter(x + 1, b'H', out);
        }
    }
}

fn switch(mut from: Pen, to: Pen, out: &mut Vec<u8>) {
    if from == to {
        return;
    }
    if to == Pen::default() {
        return out.extend_from_slice(b"\x1b[m");
    }
    out.extend_from_slice(b"\x1b[");
    // Old terminals turn attributes off only all at once.
    if (from.bold && !to.bold) || (from.reversed && !to.reversed) {
        parameter(0, b';', out);
        from = Pen::default();
    }
    for (old, new, code) in [(from.bold, to.bold, 1), (from.reversed, to.reversed, 7)] {
        if new && !old {
            parameter(code, b';', out);
        }
    }
    for (old, new, offset) in [(from.fg, to.fg, 0), (from.bg, to.bg, 10)] {
        if old != new {
            let (mut code, length) = new.code();
            code[0] += offset;
            code[..length].iter().for_each(|&number| parameter(number.into(), b';', out));
        }
    }
    out.pop();
    out.push(b'm');
}

fn spell(cell: &Cell, ascii: bool, out: &mut Vec<u8>) {
    if cell.is_ascii() {
        return out.push(cell.letter as u8);
    }
    for c in std::iter::once(if ascii { plain(cell.letter) } else { cell.letter }).chain(cell.marks()) {
        out.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes());
    }
}

/// Our own symbols, for a terminal that predates them. Letters are left as they are.
fn plain(symbol: char) -> char {
    match symbol {
        '←' => '<',
        '↑' => '^',
        '↓' => 'v',
        '→' => '>',
        '●' => '*',
        '·' | '─' => '-',
        '…' | '⋮' => ':',
        '×' => 'x',
        '▁'..='▃' => '_',
        '▄'..='█' | '━' => '#',
        _ => symbol,
    }
}
