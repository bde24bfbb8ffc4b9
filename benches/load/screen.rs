//! Just enough of a terminal to read text, and a board at 80×24. It is cheap enough to run ten
//! thousand of.

use std::fmt;

use ssh2048::game::Board;

/// Columns and rows.
pub type Size = (usize, usize);

pub const USUAL_SIZE: Size = (80, 24);
const TILES_AT: (usize, usize) = (5, 4);
const TILE_STEP: (usize, usize) = (4, 9);
const TILE_WIDTH: usize = 7;

pub struct Screen {
    cells: Vec<Vec<u8>>,
    cursor: (usize, usize),
    /// The numbers of the escape sequence being read, and which of them is next.
    sequence: Option<([usize; 2], usize)>,
}

impl Default for Screen {
    fn default() -> Self {
        Screen::new(USUAL_SIZE)
    }
}

impl Screen {
    pub fn new((columns, rows): Size) -> Screen {
        Screen {
            cells: vec![vec![b' '; columns]; rows],
            cursor: (0, 0),
            sequence: None,
        }
    }

    /// Says whether anything was drawn on the board.
    pub fn feed(&mut self, bytes: &[u8]) -> bool {
        let mut board_changed = false;
        for &byte in bytes {
            match (&mut self.sequence, byte) {
                (_, 0x1b) => self.sequence = Some(([0; 2], 0)),
                (Some((numbers, at)), b'0'..=b'9') => {
                    numbers[*at] = numbers[*at] % 1000 * 10 + usize::from(byte - b'0')
                }
                (Some((_, at)), b';') => *at = 1,
                (Some(_), b'[' | b'?') | (None, 0x80..=0xbf) => {}
                (Some(([first, second], _)), last) => {
                    match last {
                        b'H' => self.cursor = (first.saturating_sub(1), second.saturating_sub(1)),
                        b'B' => self.cursor.0 += 1,
                        b'C' => self.cursor.1 += *first,
                        b'X' => {
                            let (row, col) = self.cursor;
                            let cells = self.cells.get_mut(row).into_iter().flatten();
                            cells.skip(col).take(*first).for_each(|cell| *cell = b' ');
                        }
                        b'J' => self.cells.iter_mut().for_each(|row| row.fill(b' ')),
                        _ => {}
                    }
                    self.sequence = None;
                }
                (None, _) => {
                    let (row, col) = self.cursor;
                    if let Some(cell) = self.cells.get_mut(row).and_then(|row| row.get_mut(col)) {
                        board_changed |= (3..20).contains(&row) && col < 40;
                        *cell = byte;
                    }
                    self.cursor.1 += 1;
                }
            }
        }
        board_changed
    }

    pub fn shows(&self, text: &str) -> bool {
        self.find(text).is_some()
    }

    fn find(&self, text: &str) -> Option<(usize, usize)> {
        // A cell keeps only the first byte of its character.
        let text = Vec::from_iter(text.char_indices().map(|(at, _)| text.as_bytes()[at]));
        self.cells.iter().enumerate().find_map(|(row, cells)| {
            let mut windows = cells.windows(text.len());
            Some((row, windows.position(|window| window == text)?))
        })
    }

    /// The number that stands under a label.
    pub fn figure(&self, label: &str) -> Option<usize> {
        let (row, col) = self.find(label)?;
        let below = String::from_utf8_lossy(&self.cells.get(row + 1)?[col..]);
        below.split(' ').next()?.replace(',', "").parse().ok()
    }

    pub fn board(&self) -> Option<Board> {
        let exponent = |cell: usize| {
            let row = TILES_AT.0 + cell / 4 * TILE_STEP.0;
            let col = TILES_AT.1 + cell % 4 * TILE_STEP.1;
            match str::from_utf8(&self.cells[row][col..col + TILE_WIDTH])
                .ok()?
                .trim()
            {
                "" => Some(0),
                digits => Some(digits.parse::<u64>().ok()?.checked_ilog2()? as u8),
            }
        };
        (0..16)
            .map(exponent)
            .collect::<Option<Vec<u8>>>()?
            .try_into()
            .ok()
    }
}

impl fmt::Display for Screen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&String::from_utf8_lossy(&self.cells.join(&b'\n')))
    }
}
