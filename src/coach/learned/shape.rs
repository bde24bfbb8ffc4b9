//! Which weights a network has, and which of them an afterstate selects.
//!
//! A network has a table for each tuple of cells, with a weight for every way to fill them. An
//! afterstate selects one weight of each table in each of the board's eight symmetries. A network
//! has several sets of tables, for boards of different kinds, and sets may share a table.

use super::packed::PackedBoard;

const MAX_TABLES: usize = 10;
/// The exponents of this many cells make a number that fits in 16 bits.
const HALF: usize = 3;

/// Up to six cells of a packed board, numbered in reading order.
pub type Tuple = &'static [usize];

/// The weights of one tuple.
#[derive(Clone, Copy)]
pub(super) struct Table {
    cells: Tuple,
    /// Tiles of this exponent and above look alike to the table.
    top: u16,
    start: u32,
}

/// The layout of one network. Changing it means training its weights again.
pub struct Shape {
    size: usize,
    sets: Vec<Vec<Table>>,
    weight_count: usize,
}

impl Shape {
    /// Starts a shape with no tables, for boards of this size.
    pub(super) fn new(size: usize) -> Shape {
        Shape {
            size,
            sets: Vec::new(),
            weight_count: 0,
        }
    }

    /// Makes room for a table for each tuple. The tables tell exponents apart up to `top`.
    pub(super) fn add_tables(&mut self, tuples: &[Tuple], top: u8) -> Vec<Table> {
        let add = |&cells: &Tuple| {
            let start = self.weight_count as u32;
            self.weight_count += usize::from(top + 1).pow(cells.len() as u32);
            let top = top.into();
            Table { cells, top, start }
        };
        tuples.iter().map(add).collect()
    }

    /// Adds the next set, which has these shared tables and its own for these tuples.
    pub(super) fn add_set(&mut self, shared: &[Table], tuples: &[Tuple], top: u8) {
        let set = [&self.add_tables(tuples, top), shared].concat();
        assert!(set.len() <= MAX_TABLES);
        self.sets.push(set);
    }

    /// Returns the number of weights in all the tables.
    pub fn weight_count(&self) -> usize {
        self.weight_count
    }

    /// Returns the weights that an afterstate selects in a set.
    ///
    /// Every step works on the eight symmetries at once, which the compiler turns into vector
    /// instructions.
    #[inline]
    pub(super) fn select(&self, after: PackedBoard, set: usize) -> Selection {
        let symmetries = after.symmetries(self.size);
        let mut exponents = [[0; 8]; 16];
        for (row, cells) in exponents.chunks_exact_mut(4).enumerate() {
            let rows = symmetries.map(|board| (board.0 >> (16 * row)) as u16);
            for (column, cell) in cells.iter_mut().enumerate() {
                *cell = rows.map(|row| row >> (4 * column) & 15);
            }
        }
        let tables = &self.sets[set];
        let mut indices = [[0; 8]; MAX_TABLES];
        for (table, indices) in tables.iter().zip(&mut indices) {
            let (first, rest) = table.cells.split_at(HALF);
            let low = table.number(first, &exponents);
            let high = table.number(rest, &exponents);
            let unit = u32::from((table.top + 1).pow(HALF as u32));
            for (index, (low, high)) in indices.iter_mut().zip(low.into_iter().zip(high)) {
                *index = table.start + u32::from(low) + unit * u32::from(high);
            }
        }
        Selection {
            indices,
            tables: tables.len(),
        }
    }
}

impl Table {
    /// Reads the exponents of these cells as the digits of one number, in each symmetry.
    #[inline(always)]
    fn number(&self, cells: &[usize], exponents: &[[u16; 8]; 16]) -> [u16; 8] {
        let mut numbers = [0; 8];
        for &cell in cells {
            for (number, exponent) in numbers.iter_mut().zip(exponents[cell]) {
                *number = *number * (self.top + 1) + exponent.min(self.top);
            }
        }
        numbers
    }
}

/// The weights that one afterstate selects.
///
/// Reading weights mostly waits for memory. With the indices worked out beforehand, the processor
/// has many of those reads under way at once.
#[derive(Clone, Copy)]
pub struct Selection {
    indices: [[u32; 8]; MAX_TABLES],
    tables: usize,
}

impl Selection {
    /// Returns the index of each weight.
    #[inline]
    pub fn indices(&self) -> &[u32] {
        self.indices[..self.tables].as_flattened()
    }
}
