//! Draws a board at any size, still or in motion.

use ratatui::layout::{Position, Rect};

use super::animation::{AnimationStep, LastMove};
use crate::game::{Board, Game, Turn};
use crate::term::SolidBox;
use crate::tui::frame::Frame;
use crate::tui::layout::Grid;
use crate::tui::theme::StyleRole;
use crate::tui::widgets::TileStyler;

/// Each tile is a widget of its own, so that a move renders only the tiles that it changed.
pub(super) fn view(
    frame: &mut Frame,
    origin: Position,
    grid: Grid,
    game: &Game,
    last_move: Option<&LastMove>,
) {
    let mut tiles = TileStyler::new(frame.theme(), grid.tile_width());
    if !grid.has_gaps_between_rows() {
        tiles = tiles.with_dots();
    }
    let drawing = BoardDrawing {
        origin,
        grid,
        game,
        tiles,
    };
    let Some(last_move) = last_move else {
        return drawing.still(frame, game.board(), None);
    };
    let turn = &last_move.turn;
    let new_tile = Some(turn.tile.row * game.board().size() + turn.tile.col);
    match last_move.step(frame.now()) {
        AnimationStep::Sliding { percent } => {
            drawing.still(frame, &Board::empty(game.mode()), None);
            drawing.sliding_tiles(frame, turn, percent);
        }
        AnimationStep::Merging => {
            drawing.still(frame, game.board(), new_tile);
            drawing.merged_tiles(frame, turn);
        }
        AnimationStep::Done => drawing.still(frame, game.board(), new_tile),
    }
}

struct BoardDrawing<'a> {
    origin: Position,
    grid: Grid,
    game: &'a Game,
    tiles: TileStyler,
}

impl BoardDrawing<'_> {
    fn still(&self, frame: &mut Frame, board: &Board, new_tile: Option<usize>) {
        let area = Rect::from((self.origin, self.grid.board_size(board.size())));
        frame.render_solid(SolidBox::blank(frame.style(StyleRole::Board)), area);
        for (cell, &exponent) in board.exponents().iter().enumerate() {
            let tile = if new_tile == Some(cell) {
                self.tiles.new_tile(exponent)
            } else {
                self.tiles.tile(exponent)
            };
            frame.render_solid(tile, self.area_of(cell));
        }
    }

    fn sliding_tiles(&self, frame: &mut Frame, turn: &Turn, percent: u32) {
        let between = |start: u16, end: u16| {
            let hundredths = u32::from(start) * (100 - percent) + u32::from(end) * percent;
            ((hundredths + 50) / 100) as u16
        };
        turn.before.trace(self.game.mode(), turn.dir, |from, to| {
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

    fn merged_tiles(&self, frame: &mut Frame, turn: &Turn) {
        let growth = self.grid.spare_columns();
        turn.before.trace(self.game.mode(), turn.dir, |from, to| {
            let exponent = self.game.board().exponents()[to];
            if exponent != turn.before.exponents()[from] {
                let usual = self.area_of(to);
                let area = Rect {
                    x: usual.x - growth,
                    width: usual.width + 2 * growth,
                    ..usual
                };
                frame.render_solid(self.tiles.tile(exponent), area);
            }
        });
    }

    fn area_of(&self, cell: usize) -> Rect {
        self.grid
            .tile_area(self.origin, self.game.board().size(), cell)
    }
}
