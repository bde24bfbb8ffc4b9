//! Draws a board at any size, still or with its last move animated.

use std::iter::zip;

use ratatui::layout::{Margin, Position, Rect};

use crate::game::{Board, Game, Mode, Turn};
use crate::model::accounts::AnimationDetail;
use crate::model::time::{Millis, Timestamp};
use crate::term::{Changes, Font, Painter, Part, SolidBox};
use crate::tui::frame::Frame;
use crate::tui::layout::{Grid, centred, digits_on};
use crate::tui::theme::{StyleRole, Theme};
use crate::tui::widgets::TileStyler;

/// How a board looks at one moment.
#[derive(PartialEq)]
pub(super) struct BoardPicture {
    grid: Grid,
    mode: Mode,
    board: Board,
    last_move: Option<LastMove>,
    /// How far the last move has come, and until when. This is `None` once the tiles are at rest.
    step: Option<(AnimationStep, Timestamp)>,
    theme: Theme,
    has_half_rows: bool,
    has_bright_edge: bool,
}

impl BoardPicture {
    pub fn new(frame: &Frame, grid: Grid, game: &Game) -> BoardPicture {
        BoardPicture {
            grid,
            mode: game.mode(),
            board: *game.board(),
            last_move: None,
            step: None,
            theme: frame.theme(),
            has_half_rows: frame.info().surface.has_half_rows,
            has_bright_edge: false,
        }
    }

    pub fn with_bright_edge(self, has_bright_edge: bool) -> BoardPicture {
        BoardPicture {
            has_bright_edge,
            ..self
        }
    }

    /// Shows the last move as far as it has come by now.
    pub fn with_move(self, last_move: Option<LastMove>, now: Timestamp) -> BoardPicture {
        let mut picture = BoardPicture { last_move, ..self };
        picture.advance(now);
        picture
    }

    pub fn view(self, frame: &mut Frame, origin: Position) {
        let size = self.grid.board_size(self.mode.size());
        frame.add(self, Rect::from((origin, size)));
    }

    fn new_cell(&self, turn: &Turn) -> usize {
        turn.tile.row * self.board.size() + turn.tile.col
    }

    /// Returns the cell of a new tile that was not seen to grow in, and has a mark instead.
    fn marked_cell(&self) -> Option<usize> {
        let last = self.last_move.as_ref()?;
        (last.detail != AnimationDetail::Full).then(|| self.new_cell(&last.turn))
    }
}

impl Part for BoardPicture {
    fn paint(&self, area: Rect, painter: &mut dyn Painter) {
        let mut drawing = BoardDrawing::new(self, area, painter);
        drawing.background();
        match (self.step, &self.last_move) {
            (Some((AnimationStep::Sliding { percent }, _)), Some(LastMove { turn, .. })) => {
                drawing.empty_cells(turn);
                drawing.sliding_tiles(turn, percent);
            }
            (Some((AnimationStep::Arriving, _)), Some(LastMove { turn, .. })) => {
                let mut before_new_tile = self.board;
                before_new_tile.set(self.new_cell(turn), 0);
                drawing.still_tiles(&before_new_tile, None);
                drawing.merged_tiles(turn);
                drawing.growing_tile(self.new_cell(turn));
            }
            _ => drawing.still_tiles(&self.board, self.marked_cell()),
        }
    }

    /// Lists the tiles that differ between two still boards.
    fn list_changes(&self, old: &BoardPicture, area: Rect, changes: &mut dyn Changes) -> bool {
        let with_old_tiles = BoardPicture {
            board: old.board,
            last_move: old.last_move,
            ..*self
        };
        if self.step.is_some() || with_old_tiles != *old {
            return false;
        }
        let (was_marked, marked) = (old.marked_cell(), self.marked_cell());
        let tiles = TileStyler::new(self.theme, self.grid);
        let tile = |(exponent, is_marked)| SolidBox {
            is_marked,
            ..tiles.tile(exponent)
        };
        for (cell, (&before, &after)) in
            zip(old.board.exponents(), self.board.exponents()).enumerate()
        {
            let (before, after) = (
                (before, was_marked == Some(cell)),
                (after, marked == Some(cell)),
            );
            if before != after {
                let area = self
                    .grid
                    .tile_area(area.as_position(), self.mode.size(), cell);
                changes.piece(area, &tile(before), &tile(after));
            }
        }
        true
    }

    fn next_frame(&self) -> Option<Timestamp> {
        self.step.map(|(_, end)| end)
    }

    fn advance(&mut self, now: Timestamp) {
        self.step = self.last_move.as_ref().and_then(|last| last.frame_at(now));
    }
}

/// A board that is being painted.
struct BoardDrawing<'a> {
    picture: &'a BoardPicture,
    origin: Position,
    tiles: TileStyler,
    painter: &'a mut dyn Painter,
}

impl<'a> BoardDrawing<'a> {
    fn new(picture: &'a BoardPicture, area: Rect, painter: &'a mut dyn Painter) -> Self {
        BoardDrawing {
            picture,
            origin: area.as_position(),
            tiles: TileStyler::new(picture.theme, picture.grid),
            painter,
        }
    }

    fn background(&mut self) {
        let BoardPicture {
            grid, mode, theme, ..
        } = *self.picture;
        let area = Rect::from((self.origin, grid.board_size(mode.size())));
        let mut board = SolidBox::blank(theme.style(StyleRole::Board));
        if !self.picture.has_bright_edge || !theme.has_colours() {
            return self.painter.solid(area, &board);
        }
        // The edge takes half of the margin where it can, so that it touches no gold tile.
        let edge = theme.style(StyleRole::Badge);
        let mut thickness = Margin::new(grid.margin().width / 2, grid.margin().height);
        if thickness.vertical > 0 && self.picture.has_half_rows {
            thickness.vertical = 0;
            board.half_rows_on = edge.bg;
        }
        self.painter.solid(area, &SolidBox::blank(edge));
        self.painter.solid(area.inner(thickness), &board);
    }

    fn still_tiles(&mut self, board: &Board, marked: Option<usize>) {
        for (cell, &exponent) in board.exponents().iter().enumerate() {
            let mut tile = self.tiles.tile(exponent);
            tile.is_marked = marked == Some(cell);
            self.painter.solid(self.area_of(cell), &tile);
        }
    }

    /// Paints the cells that no tile fills while a move slides.
    fn empty_cells(&mut self, turn: &Turn) {
        let mut staying = 0u64;
        turn.before.trace(self.picture.mode, turn.dir, |from, to| {
            staying |= u64::from(from == to) << from
        });
        let empty = self.tiles.tile(0);
        for cell in (0..turn.before.exponents().len()).filter(|cell| staying >> cell & 1 == 0) {
            self.painter.solid(self.area_of(cell), &empty);
        }
    }

    fn sliding_tiles(&mut self, turn: &Turn, percent: u32) {
        let between = |start: u16, end: u16| {
            let hundredths = u32::from(start) * (100 - percent) + u32::from(end) * percent;
            ((hundredths + 50) / 100) as u16
        };
        turn.before.trace(self.picture.mode, turn.dir, |from, to| {
            let start = self.area_of(from);
            let end = self.area_of(to);
            let area = Rect {
                x: between(start.x, end.x),
                y: between(start.y, end.y),
                ..start
            };
            self.painter
                .solid(area, &self.tiles.tile(turn.before.exponents()[from]));
        });
    }

    /// Paints the merged tiles half a gap larger on every side, as far as the grid and the terminal
    /// allow.
    fn merged_tiles(&mut self, turn: &Turn) {
        let BoardPicture {
            grid,
            mode,
            board,
            theme,
            ..
        } = *self.picture;
        let grows_upwards = grid.margin().height > 0 && self.picture.has_half_rows;
        let growth = Margin::new(grid.margin().width / 2, grows_upwards.into());
        for cell in turn.before.merged_cells(mode, turn.dir) {
            let mut tile = self.tiles.tile(board.exponents()[cell]);
            if grows_upwards {
                tile.half_rows_on = theme.style(StyleRole::Board).bg;
            }
            self.painter.solid(self.area_of(cell).outer(growth), &tile);
        }
    }

    fn growing_tile(&mut self, cell: usize) {
        let full = self.area_of(cell);
        let odd_half = |length: u16| (length / 2) | 1;
        let area = centred(full, odd_half(full.width), odd_half(full.height));
        let mut tile = self.tiles.tile(self.picture.board.exponents()[cell]);
        tile.half_rows_on = None;
        if tile.font.size_of(1).height > area.height {
            tile.font = Font::Plain;
        }
        self.painter.solid(area, &tile);
    }

    fn area_of(&self, cell: usize) -> Rect {
        let BoardPicture { grid, mode, .. } = self.picture;
        grid.tile_area(self.origin, mode.size(), cell)
    }
}

/// Draws a still board at the top left of an area, as large as fits. It is left out if no size
/// does.
pub(crate) fn view_preview(frame: &mut Frame, area: Rect, game: &Game) {
    let fits = |grid: &Grid| {
        let size = grid.board_size(game.board().size());
        grid.margin().width > 0 && size.width <= area.width && size.height <= area.height
    };
    let mut grids = Grid::all(frame.info().surface, digits_on(game.board()));
    if let Some(grid) = grids.find(fits) {
        view_still(frame, area.as_position(), grid, game);
    }
}

pub(crate) fn view_still(frame: &mut Frame, origin: Position, grid: Grid, game: &Game) {
    BoardPicture::new(frame, grid, game).view(frame, origin);
}

/// Lists the animation's frames, and how long each is shown. Tiles start fast, and slow down as
/// they arrive.
fn frames(detail: AnimationDetail) -> &'static [(AnimationStep, Millis)] {
    match detail {
        AnimationDetail::Off => &[],
        AnimationDetail::Brief => &[(AnimationStep::Sliding { percent: 55 }, 45)],
        AnimationDetail::Full => &[
            (AnimationStep::Sliding { percent: 30 }, 25),
            (AnimationStep::Sliding { percent: 60 }, 25),
            (AnimationStep::Sliding { percent: 85 }, 25),
            (AnimationStep::Arriving, 60),
        ],
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum AnimationStep {
    /// The tiles have come this much of their way.
    Sliding { percent: u32 },
    /// The tiles that merged are larger for a moment, and the new one is smaller.
    Arriving,
}

/// The last move on a board. A new move replaces its animation, so animation never holds up a key.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct LastMove {
    pub turn: Turn,
    pub made_at: Timestamp,
    pub detail: AnimationDetail,
}

impl LastMove {
    /// Returns the frame that is shown at this time, and when it ends.
    fn frame_at(&self, now: Timestamp) -> Option<(AnimationStep, Timestamp)> {
        if now < self.made_at {
            return None;
        }
        let mut end = self.made_at;
        for &(step, length) in frames(self.detail) {
            end = end + length;
            if now < end {
                return Some((step, end));
            }
        }
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Direction, Game, Mode, Seed};

    #[test]
    fn a_move_shows_each_frame_and_ends() {
        let board = "0,0,0,2/0,0,0,0/0,0,0,0/0,0,4,4".parse().unwrap();
        let mut game = Game::from_board(Mode::Classic, Seed::from([0; 32]), board).unwrap();
        let turn = game.play(Direction::Left).unwrap();
        let made_at = Timestamp(1000);
        for (detail, count, length) in [
            (AnimationDetail::Off, 0, 0),
            (AnimationDetail::Brief, 1, 45),
            (AnimationDetail::Full, 4, 135),
        ] {
            let last_move = LastMove {
                turn,
                made_at,
                detail,
            };
            let mut now = made_at;
            let mut steps = Vec::new();
            while let Some((step, next)) = last_move.frame_at(now) {
                steps.push(step);
                now = next;
            }
            steps.dedup();
            assert_eq!((steps.len(), now - made_at), (count, length));
            assert_eq!(last_move.frame_at(Timestamp(999)), None);
        }
    }
}
