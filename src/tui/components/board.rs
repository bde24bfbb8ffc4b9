//! Draws a board at any size, still or with its last move animated.

use ratatui::layout::{Margin, Position, Rect};

use crate::game::{Board, Game, Mode, Turn};
use crate::model::accounts::AnimationDetail;
use crate::model::time::{Millis, Timestamp};
use crate::term::{Font, SolidBox};
use crate::tui::frame::Frame;
use crate::tui::layout::{Grid, centred, digits_on};
use crate::tui::theme::StyleRole;
use crate::tui::widgets::TileStyler;

/// A board being drawn. Each tile is a widget of its own, so that a move renders only the tiles
/// that it changed.
pub(super) struct BoardDrawing<'a> {
    origin: Position,
    grid: Grid,
    game: &'a Game,
    tiles: TileStyler,
    has_bright_edge: bool,
}

impl<'a> BoardDrawing<'a> {
    pub fn new(frame: &Frame, origin: Position, grid: Grid, game: &'a Game) -> BoardDrawing<'a> {
        BoardDrawing {
            origin,
            grid,
            game,
            tiles: TileStyler::new(frame.theme(), grid),
            has_bright_edge: false,
        }
    }

    pub fn with_bright_edge(self, has_bright_edge: bool) -> BoardDrawing<'a> {
        BoardDrawing {
            has_bright_edge,
            ..self
        }
    }

    pub fn view(&self, frame: &mut Frame, last_move: Option<&LastMove>) {
        self.background(frame);
        let board = self.game.board();
        let Some(last_move) = last_move else {
            return self.still_tiles(frame, board, None);
        };
        let turn = &last_move.turn;
        let new_cell = turn.tile.row * board.size() + turn.tile.col;
        match last_move.step(frame.now()) {
            AnimationStep::Sliding { percent } => {
                self.still_tiles(frame, &Board::empty(self.mode()), None);
                self.sliding_tiles(frame, turn, percent);
            }
            AnimationStep::Arriving => {
                let mut before_new_tile = *board;
                before_new_tile.set(new_cell, 0);
                self.still_tiles(frame, &before_new_tile, None);
                self.merged_tiles(frame, turn);
                self.growing_tile(frame, new_cell);
            }
            // A new tile that was not seen to grow in has a mark instead.
            AnimationStep::Done => {
                let marked = (last_move.detail != AnimationDetail::Full).then_some(new_cell);
                self.still_tiles(frame, board, marked);
            }
        }
    }

    fn background(&self, frame: &mut Frame) {
        let area = Rect::from((self.origin, self.grid.board_size(self.mode().size())));
        let mut board = SolidBox::blank(frame.style(StyleRole::Board));
        if !self.has_bright_edge || !frame.theme().has_colours() {
            return frame.render_solid(board, area);
        }
        // The edge takes half of the margin where it can, so that it touches no gold tile.
        let edge = frame.style(StyleRole::Badge);
        let mut thickness = Margin::new(self.grid.margin().width / 2, self.grid.margin().height);
        if thickness.vertical > 0 && frame.info().surface.has_half_rows {
            thickness.vertical = 0;
            board.half_rows_on = edge.bg;
        }
        frame.render_solid(SolidBox::blank(edge), area);
        frame.render_solid(board, area.inner(thickness));
    }

    fn still_tiles(&self, frame: &mut Frame, board: &Board, marked: Option<usize>) {
        for (cell, &exponent) in board.exponents().iter().enumerate() {
            let mut tile = self.tiles.tile(exponent);
            tile.is_marked = marked == Some(cell);
            frame.render_solid(tile, self.area_of(cell));
        }
    }

    fn sliding_tiles(&self, frame: &mut Frame, turn: &Turn, percent: u32) {
        let between = |start: u16, end: u16| {
            let hundredths = u32::from(start) * (100 - percent) + u32::from(end) * percent;
            ((hundredths + 50) / 100) as u16
        };
        turn.before.trace(self.mode(), turn.dir, |from, to| {
            let start = self.area_of(from);
            let end = self.area_of(to);
            let area = Rect {
                x: between(start.x, end.x),
                y: between(start.y, end.y),
                ..start
            };
            frame.render_solid(self.tiles.tile(turn.before.exponents()[from]), area);
        });
    }

    /// Draws the merged tiles half a gap larger on every side, as far as the grid and the terminal
    /// allow.
    fn merged_tiles(&self, frame: &mut Frame, turn: &Turn) {
        let margin = self.grid.margin();
        let grows_upwards = margin.height > 0 && frame.info().surface.has_half_rows;
        let growth = Margin::new(margin.width / 2, grows_upwards.into());
        for cell in turn.before.merged_cells(self.mode(), turn.dir) {
            let mut tile = self.tiles.tile(self.game.board().exponents()[cell]);
            if grows_upwards {
                tile.half_rows_on = frame.style(StyleRole::Board).bg;
            }
            frame.render_solid(tile, self.area_of(cell).outer(growth));
        }
    }

    fn growing_tile(&self, frame: &mut Frame, cell: usize) {
        let full = self.area_of(cell);
        let odd_half = |length: u16| (length / 2) | 1;
        let area = centred(full, odd_half(full.width), odd_half(full.height));
        let mut tile = self.tiles.tile(self.game.board().exponents()[cell]);
        tile.half_rows_on = None;
        if tile.font.size_of(1).height > area.height {
            tile.font = Font::Plain;
        }
        frame.render_solid(tile, area);
    }

    fn mode(&self) -> Mode {
        self.game.mode()
    }

    fn area_of(&self, cell: usize) -> Rect {
        self.grid.tile_area(self.origin, self.mode().size(), cell)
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
    BoardDrawing::new(frame, origin, grid, game).view(frame, None);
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
pub(super) enum AnimationStep {
    /// The tiles have come this much of their way.
    Sliding {
        percent: u32,
    },
    /// The tiles that merged are larger for a moment, and the new one is smaller.
    Arriving,
    Done,
}

/// The last move on a board. A new move replaces its animation, so animation never holds up a key.
#[derive(Clone, Copy, Debug)]
pub(super) struct LastMove {
    pub turn: Turn,
    pub made_at: Timestamp,
    pub detail: AnimationDetail,
}

impl LastMove {
    pub fn step(&self, now: Timestamp) -> AnimationStep {
        self.frame_at(now)
            .map_or(AnimationStep::Done, |(step, _)| step)
    }

    pub fn next_frame(&self, now: Timestamp) -> Option<Timestamp> {
        self.frame_at(now).map(|(_, end)| end)
    }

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
            while let Some(next) = last_move.next_frame(now) {
                steps.push(last_move.step(now));
                now = next;
            }
            steps.dedup();
            assert_eq!((steps.len(), now - made_at), (count, length));
            assert_eq!(last_move.step(now), AnimationStep::Done);
            assert_eq!(last_move.step(Timestamp(999)), AnimationStep::Done);
        }
    }
}
