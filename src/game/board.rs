//! The grid, and the one routine that moves tiles on it.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::Mode;

const MAX_SIZE: usize = 6;
const MIN_SIZE: usize = 3;
/// The largest exponent. It is above anything that a million moves can build, and far from
/// overflow.
pub(crate) const MAX_EXPONENT: u8 = 30;

/// One of the four moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// Towards the top row.
    Up,
    /// Towards the bottom row.
    Down,
    /// Towards the first column.
    Left,
    /// Towards the last column.
    Right,
}

impl Direction {
    /// All four directions. A direction's place here is its number in stored games.
    pub const ALL: [Direction; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// Returns the name used in commands and JSON.
    pub fn name(self) -> &'static str {
        match self {
            Self::Up => "up",
            Self::Down => "down",
            Self::Left => "left",
            Self::Right => "right",
        }
    }
}

/// A value in a cell, counted from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Tile {
    /// The row, from 0.
    pub row: usize,
    /// The column, from 0.
    pub col: usize,
    /// The number on the tile.
    pub value: u64,
}

/// A square grid of tiles. As text: `2,0,0,2/0,0,0,0/0,0,0,0/0,0,4,4`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "Vec<u8>", try_from = "Vec<u8>")]
pub struct Board {
    size: u8,
    /// The exponents in reading order, with 0 for an empty cell. Cells past `size²` stay 0.
    cells: [u8; MAX_SIZE * MAX_SIZE],
}

/// Returns the number on a tile of this exponent, or 0 for an empty cell.
pub(crate) fn value_of(exponent: u8) -> u64 {
    if exponent == 0 { 0 } else { 1 << exponent }
}

impl Board {
    pub(crate) fn empty(mode: Mode) -> Board {
        Board {
            size: mode.size() as u8,
            cells: [0; MAX_SIZE * MAX_SIZE],
        }
    }

    /// Returns the number of cells along a side.
    pub fn size(&self) -> usize {
        self.size.into()
    }

    /// Returns the tiles' values by row, top first, with 0 for an empty cell.
    pub fn rows(&self) -> Vec<Vec<u64>> {
        let values = |row: &[u8]| row.iter().copied().map(value_of).collect();
        self.exponents().chunks(self.size()).map(values).collect()
    }

    /// Lists the tiles, in reading order.
    pub fn tiles(&self) -> impl Iterator<Item = Tile> + '_ {
        (0..self.exponents().len())
            .map(|cell| self.tile(cell))
            .filter(|tile| tile.value > 0)
    }

    /// Returns the value of the largest tile.
    pub fn max_tile(&self) -> u64 {
        value_of(self.max_exponent())
    }

    /// Whether turning or mirroring one board gives the other.
    pub(crate) fn is_like(&self, other: &Board) -> bool {
        let size = self.size();
        let matches = |dir, is_mirrored| {
            let turned = (0..size * size).map(|cell| {
                let line = cell / size;
                let line = if is_mirrored { size - 1 - line } else { line };
                &self.exponents()[self.cell_at(dir, line, cell % size)]
            });
            turned.eq(other.exponents())
        };
        Direction::ALL
            .into_iter()
            .any(|dir| matches(dir, false) || matches(dir, true))
    }

    pub(crate) fn max_exponent(&self) -> u8 {
        self.cells.iter().copied().max().unwrap_or(0)
    }

    pub(crate) fn exponents(&self) -> &[u8] {
        &self.cells[..self.size() * self.size()]
    }

    pub(crate) fn set(&mut self, cell: usize, exponent: u8) {
        self.cells[cell] = exponent;
    }

    pub(crate) fn tile(&self, cell: usize) -> Tile {
        Tile {
            row: cell / self.size(),
            col: cell % self.size(),
            value: value_of(self.cells[cell]),
        }
    }

    pub(crate) fn empty_cells(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.exponents().len()).filter(|&cell| self.cells[cell] == 0)
    }

    /// Returns the cell of `line` that is `depth` away from the wall that `dir` moves towards.
    pub(crate) fn cell_at(&self, dir: Direction, line: usize, depth: usize) -> usize {
        let size = self.size();
        match dir {
            Direction::Up => depth * size + line,
            Direction::Down => (size - 1 - depth) * size + line,
            Direction::Left => line * size + depth,
            Direction::Right => line * size + size - 1 - depth,
        }
    }

    /// Returns the board after a move and before its new tile, with the points scored. Returns
    /// `None` if the move changes nothing.
    pub fn shift(&self, mode: Mode, dir: Direction) -> Option<(Board, u64)> {
        self.trace(mode, dir, |_, _| {})
    }

    /// Lists the cells in which a move makes two tiles meet, counted row by row.
    pub(crate) fn merged_cells(&self, mode: Mode, dir: Direction) -> Vec<usize> {
        let mut reached = 0u64;
        let mut merged = Vec::new();
        self.trace(mode, dir, |_, to| {
            if reached & (1 << to) != 0 {
                merged.push(to);
            }
            reached |= 1 << to;
        });
        merged
    }

    /// Does what [`Board::shift`] does, and calls `on_tile` with the cell that each tile leaves and
    /// the cell that it reaches.
    pub(crate) fn trace(
        &self,
        mode: Mode,
        dir: Direction,
        mut on_tile: impl FnMut(usize, usize),
    ) -> Option<(Board, u64)> {
        let mut after = Board {
            size: self.size,
            cells: [0; MAX_SIZE * MAX_SIZE],
        };
        let mut points = 0;
        for line in 0..self.size() {
            let cell = |depth| self.cell_at(dir, line, depth);
            let mut tiles = [0; MAX_SIZE];
            for (depth, tile) in tiles[..self.size()].iter_mut().enumerate() {
                *tile = self.cells[cell(depth)];
            }
            let landings = if mode == Mode::Step {
                step(&tiles)
            } else {
                slide(&tiles)
            };
            for (depth, &exponent) in tiles.iter().enumerate().filter(|(_, tile)| **tile > 0) {
                let to = cell(landings[depth]);
                if after.cells[to] == 0 {
                    after.cells[to] = exponent;
                } else {
                    after.cells[to] += 1;
                    points += mode.points_for(value_of(exponent + 1));
                }
                on_tile(cell(depth), to);
            }
        }
        (after != *self).then_some((after, points))
    }

    /// Whether no direction changes the board.
    pub fn is_blocked(&self, mode: Mode) -> bool {
        Direction::ALL
            .iter()
            .all(|&dir| self.shift(mode, dir).is_none())
    }
}

/// Returns where each tile of a line lands when it slides to the wall. Two that share a cell merge.
fn slide(line: &[u8; MAX_SIZE]) -> [usize; MAX_SIZE] {
    let mut landings = [0; MAX_SIZE];
    let mut filled = 0;
    let mut unmerged = None;
    for (depth, &tile) in line.iter().enumerate().filter(|(_, tile)| **tile > 0) {
        if unmerged == Some(tile) {
            unmerged = None;
        } else {
            unmerged = Some(tile);
            filled += 1;
        }
        landings[depth] = filled - 1;
    }
    landings
}

/// Returns where each tile of a line lands in [`Mode::Step`]: every tile behind the first gap or
/// merge advances by one cell.
fn step(line: &[u8; MAX_SIZE]) -> [usize; MAX_SIZE] {
    let first_opening = line
        .windows(2)
        .position(|pair| pair[0] == 0 || pair[0] == pair[1]);
    std::array::from_fn(|depth| match first_opening {
        Some(opening) if depth > opening => depth - 1,
        _ => depth,
    })
}

/// Why a board was not accepted.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BoardError {
    /// The rows do not make a square of a playable size.
    #[error(
        "a board is 3 to 6 rows of as many cells, like 2,0,0,2/0,0,0,0/0,0,0,0/0,0,4,4, or a code with a digit for each cell"
    )]
    Shape,
    /// A cell holds something other than a tile.
    #[error("row {row}, cell {col} is not a tile; use 0 for empty, or 2, 4, 8 and so on")]
    #[non_exhaustive]
    Value {
        /// The row, from 1.
        row: usize,
        /// The place in that row, from 1.
        col: usize,
    },
    /// Every cell is empty.
    #[error("a board needs at least one tile")]
    Empty,
    /// The mode is played on a board of another size.
    #[error(
        "{0} is played on {size} rows of {size} cells; change the board or the mode",
        size = .0.size()
    )]
    WrongSize(Mode),
}

impl From<Board> for Vec<u8> {
    fn from(board: Board) -> Self {
        board.exponents().to_vec()
    }
}

/// A board is stored as its exponents, in reading order.
impl TryFrom<Vec<u8>> for Board {
    type Error = BoardError;

    fn try_from(exponents: Vec<u8>) -> Result<Self, BoardError> {
        let size = exponents.len().isqrt();
        if size * size != exponents.len() || !(MIN_SIZE..=MAX_SIZE).contains(&size) {
            return Err(BoardError::Shape);
        }
        if let Some(cell) = exponents
            .iter()
            .position(|&exponent| exponent > MAX_EXPONENT)
        {
            return Err(BoardError::Value {
                row: cell / size + 1,
                col: cell % size + 1,
            });
        }
        if exponents.iter().all(|&exponent| exponent == 0) {
            return Err(BoardError::Empty);
        }
        let mut cells = [0; MAX_SIZE * MAX_SIZE];
        cells[..exponents.len()].copy_from_slice(&exponents);
        Ok(Board {
            size: size as u8,
            cells,
        })
    }
}

/// A board is also read from 2048verse's code, which has a digit of base 36 for each exponent.
impl FromStr for Board {
    type Err = BoardError;

    fn from_str(text: &str) -> Result<Self, BoardError> {
        if !text.contains(['/', ',']) {
            let digits = text.trim().chars().map(|digit| digit.to_digit(36));
            let exponents: Option<Vec<_>> = digits.map(|digit| Some(digit? as u8)).collect();
            return exponents.ok_or(BoardError::Shape)?.try_into();
        }
        let size = text.split('/').count();
        if size > MAX_SIZE || text.split('/').any(|row| row.split(',').count() != size) {
            return Err(BoardError::Shape);
        }
        let exponent = |(cell, text): (usize, &str)| match text.trim().parse::<u64>() {
            Ok(0) => Ok(0),
            Ok(value) if value > 1 && value.is_power_of_two() => Ok(value.ilog2() as u8),
            _ if size < MIN_SIZE => Err(BoardError::Shape),
            _ => Err(BoardError::Value {
                row: cell / size + 1,
                col: cell % size + 1,
            }),
        };
        text.split(['/', ','])
            .enumerate()
            .map(exponent)
            .collect::<Result<Vec<_>, _>>()?
            .try_into()
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (cell, &exponent) in self.exponents().iter().enumerate() {
            if cell > 0 {
                f.write_str(if cell % self.size() == 0 { "/" } else { "," })?;
            }
            write!(f, "{}", value_of(exponent))?;
        }
        Ok(())
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
