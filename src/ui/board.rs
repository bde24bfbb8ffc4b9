//! Drawing a board at any size, still or in motion.

use ratatui::layout::{Position, Rect, Size};

use super::part::Content;
use super::scene::below;
use super::{Scene, StyleRole};
use crate::game::{Board, Game, Turn};
use crate::model::time::{Millis, Timestamp};

/// A move is shown in frames this far apart: two of sliding, and one of merged tiles swelling.
const FRAME: Millis = 33;
const SLIDE_PERCENT: [i32; 2] = [45, 80];
const FRAMES: Millis = 3;

/// The size of tiles, and the space between them.
#[derive(Clone, Copy, Debug)]
pub(super) struct Grid {
    pub tile: Size,
    gap: Size,
    /// Whether the gap also runs round the outside.
    framed: bool,
}

impl Grid {
    pub const fn new(width: u16, height: u16, gap_x: u16, gap_y: u16) -> Grid {
        Grid { tile: Size::new(width, height), gap: Size::new(gap_x, gap_y), framed: false }
    }

    const fn framed(width: u16, height: u16) -> Grid {
        Grid { framed: true, ..Grid::new(width, height, 2, 1) }
    }

    /// Largest first. A cell is about twice as tall as it is wide, so the first ones look square.
    pub const ALL: [Grid; 12] = [
        Grid::framed(15, 7),
        Grid::framed(11, 5),
        Grid::framed(7, 3),
        Grid::new(7, 3, 2, 1),
        Grid::framed(5, 2),
        Grid::framed(6, 1),
        Grid::new(5, 1, 1, 1),
        Grid::new(5, 1, 0, 1),
        Grid::new(3, 1, 1, 1),
        Grid::new(5, 1, 1, 0),
        Grid::new(3, 1, 1, 0),
        Grid::new(4, 1, 0, 0),
    ];

    /// Wide enough for the largest tile's digits.
    pub fn holding(self, board: &Board) -> Grid {
        let digits = board.max_tile().max(1).ilog10() as u16 + 1;
        Grid { tile: Size { width: self.tile.width.max(digits), ..self.tile }, ..self }
    }

    fn margin(self) -> Size {
        if self.framed { self.gap } else { Size::ZERO }
    }

    pub fn size(self, board: &Board) -> Size {
        let (cells, margin) = (board.size() as u16, self.margin());
        Size::new(
            cells * self.tile.width + (cells - 1) * self.gap.width + 2 * margin.width,
            cells * self.tile.height + (cells - 1) * self.gap.height + 2 * margin.height,
        )
    }

    fn cell(self, origin: Position, board: &Board, cell: usize) -> Rect {
        let (row, col) = ((cell / board.size()) as u16, (cell % board.size()) as u16);
        let x = origin.x + self.margin().width + col * (self.tile.width + self.gap.width);
        let y = origin.y + self.margin().height + row * (self.tile.height + self.gap.height);
        Rect::new(x, y, self.tile.width, self.tile.height)
    }
}

/// The last move on a board, and how far its animation has come.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Motion {
    turn: Option<Turn>,
    started_at: Option<Timestamp>,
}

impl Motion {
    /// Replaces any motion under way, so animation never holds up a key.
    pub fn of(turn: Turn, animate: bool, now: Timestamp) -> Motion {
        Motion { turn: Some(turn), started_at: animate.then_some(now) }
    }

    pub fn points(&self) -> u64 {
        self.turn.map_or(0, |turn| turn.points)
    }

    fn frame(&self, now: Timestamp) -> Option<usize> {
        Some((now - self.started_at?).div_euclid(FRAME))
            .filter(|frame| (0..FRAMES).contains(frame))
            .map(|n| n as usize)
    }

    pub fn next_frame(&self, now: Timestamp) -> Option<Timestamp> {
        Some(self.started_at? + (self.frame(now)? as Millis + 1) * FRAME)
    }
}

impl Scene {
    fn tile(&mut self, area: Rect, grid: Grid, exponent: u8, fresh: bool) {
        self.add(area, Content::Tile { exponent, fresh, dotted: grid.gap.height == 0 });
    }

    /// A row of tiles that shows the theme, if the area can spare it. Gives what is left.
    pub fn swatches(&mut self, area: Rect) -> Rect {
        if area.height < 17 {
            return area;
        }
        let grid = Grid::new(6, 1, 0, 0);
        for index in 0..area.width / grid.tile.width {
            let origin = Position::new(area.x + index * grid.tile.width, area.y);
            self.tile((origin, grid.tile).into(), grid, index as u8 + 1, false);
        }
        below(area, 2)
    }

    pub(super) fn still_board(&mut self, origin: Position, grid: Grid, board: &Board, fresh: Option<usize>) {
        self.add((origin, grid.size(board)).into(), Content::Fill(StyleRole::Board));
        for (cell, &exponent) in board.exponents().iter().enumerate() {
            self.tile(grid.cell(origin, board, cell), grid, exponent, fresh == Some(cell));
        }
    }

    pub(super) fn board(
        &mut self,
        origin: Position,
        grid: Grid,
        game: &Game,
        motion: &Motion,
        now: Timestamp,
    ) {
        let board = game.board();
        let fresh = motion.turn.map(|turn| turn.tile.row * board.size() + turn.tile.col);
        let (Some(turn), Some(frame)) = (motion.turn, motion.frame(now)) else {
            return self.still_board(origin, grid, board, fresh);
        };
        let cell = |cell| grid.cell(origin, board, cell);
        if let Some(&percent) = SLIDE_PERCENT.get(frame) {
            self.still_board(origin, grid, &Board::empty(game.mode()), None);
            let between =
                |from: u16, to: u16| (i32::from(from) * (100 - percent) + i32::from(to) * percent + 50) / 100;
            turn.before.trace(game.mode(), turn.dir, |from, to| {
                let (start, end) = (cell(from), cell(to));
                let area =
                    Rect { x: between(start.x, end.x) as u16, y: between(start.y, end.y) as u16, ..start };
                self.tile(area, grid, turn.before.exponents()[from], false);
            });
        } else {
            self.still_board(origin, grid, board, fresh);
            let swell = grid.margin().width / 2;
            turn.before.trace(game.mode(), turn.dir, |from, to| {
                if board.exponents()[to] != turn.before.exponents()[from] {
                    let area = Rect { x: cell(to).x - swell, width: grid.tile.width + 2 * swell, ..cell(to) };
                    self.tile(area, grid, board.exponents()[to], false);
                }
            });
        }
    }
}
