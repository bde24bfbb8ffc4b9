//! Where a board's large tiles lie, in the terms that players use.

use crate::game::{Board, Direction, Mode};

/// Lists the boards that the legal moves make, before their new tiles.
fn afterstates(mode: Mode, board: &Board) -> impl Iterator<Item = Board> {
    let after = move |dir| Some(board.shift(mode, dir)?.0);
    Direction::ALL.into_iter().filter_map(after)
}

pub(super) fn corners(board: &Board) -> [usize; 4] {
    let size = board.size();
    [0, size - 1, size * (size - 1), size * size - 1]
}

/// Returns the exponent of the largest tile that is in a corner.
pub(super) fn largest_in_corners(board: &Board) -> u8 {
    let tiles = corners(board).map(|cell| board.exponents()[cell]);
    tiles.into_iter().fold(0, u8::max)
}

pub(super) fn has_largest_in_corner(board: &Board) -> bool {
    largest_in_corners(board) == board.max_exponent()
}

/// Whether a move is legal, and every one leaves the largest tile outside the corners.
pub(super) fn is_forced_from_corner(mode: Mode, board: &Board) -> bool {
    let mut replies = afterstates(mode, board).peekable();
    replies.peek().is_some() && !replies.any(|after| has_largest_in_corner(&after))
}

/// Lists the exponents along each row and each column.
pub(super) fn lines(board: &Board) -> impl Iterator<Item = Vec<u8>> {
    let size = board.size();
    let line = move |dir, line| {
        let tile = |depth| board.exponents()[board.cell_at(dir, line, depth)];
        (0..size).map(tile).collect()
    };
    (0..size).flat_map(move |index| [line(Direction::Left, index), line(Direction::Up, index)])
}

/// Whether the home row has an empty cell. Of the two edges that meet at the largest tile, that is
/// the one with the larger tiles. Returns `None` if the largest tile is not in a corner.
pub(super) fn is_home_row_open(board: &Board) -> Option<bool> {
    let (size, largest) = (board.size(), board.max_exponent());
    let edges = lines(board).enumerate();
    let edges = edges.filter(|(index, _)| index / 2 == 0 || index / 2 == size - 1);
    let at_largest = edges.filter(|(_, edge)| edge[0] == largest || edge[size - 1] == largest);
    let weight = |edge: &[u8]| edge.iter().map(|&tile| 1u64 << tile).sum::<u64>();
    let (_, home) = at_largest.max_by_key(|(_, edge)| weight(edge))?;
    Some(home.contains(&0))
}

/// Lists the exponents that a board has, largest first.
pub(super) fn descending(board: &Board) -> impl Iterator<Item = u8> {
    let exponents = (1..=board.max_exponent()).rev();
    exponents.filter(|exponent| board.exponents().contains(exponent))
}

/// Whether a tile of one exponent shares a side with a tile of the other.
pub(super) fn are_together(board: &Board, one: u8, other: u8) -> bool {
    let cells = board.exponents();
    (0..cells.len()).any(|cell| cells[cell] == one && neighbours(board, cell).any(|it| it == other))
}

/// Lists the exponents in the cells that share a side with this one.
pub(super) fn neighbours(board: &Board, cell: usize) -> impl Iterator<Item = u8> {
    let size = board.size();
    let distance = move |other: usize| {
        (cell / size).abs_diff(other / size) + (cell % size).abs_diff(other % size)
    };
    let cells = (0..size * size).filter(move |&other| distance(other) == 1);
    cells.map(|other| board.exponents()[other])
}
