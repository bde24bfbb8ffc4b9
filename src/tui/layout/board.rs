//! The layout of every screen that has a board: the board, and a panel beside it if there is room.

use ratatui::layout::{Constraint, Layout, Rect, Size};

use super::area::centred;
use super::grid::Grid;
use super::page::{PageLayout, screen_area};
use crate::game::Board;

/// The header, the gap below it, the notice and the footer.
const ROWS_AROUND_BODY: u16 = 4;
/// To the left and right of a board and its panel, together.
const SIDE_MARGINS: u16 = 2;
const PANEL_GAP: u16 = 3;
const MIN_PANEL: Size = Size::new(28, 11);
const MAX_PANEL_WIDTH: u16 = 35;
/// A panel is this tall even beside a shorter board, if the terminal is.
const USUAL_PANEL_HEIGHT: u16 = 17;
/// The header and the footer are at least this wide, even around a narrow board.
const MIN_HEADER_WIDTH: u16 = 38;

/// All that a layout depends on. It changes on a resize, and when a tile gets one more digit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct BoardShape {
    terminal: Size,
    side: usize,
    digits: u16,
}

impl BoardShape {
    pub fn new(terminal: Size, board: &Board) -> BoardShape {
        let digits = board.max_tile().max(1).ilog10() as u16 + 1;
        BoardShape {
            terminal,
            side: board.size(),
            digits,
        }
    }
}

/// Where a screen shows the score, and whatever else goes with its board.
#[derive(Clone, Copy, Debug)]
pub(crate) enum InfoArea {
    /// Beside the board.
    Panel(Rect),
    /// One row above the board, on a terminal that has no room for a panel.
    Strip(Rect),
}

impl Default for InfoArea {
    fn default() -> InfoArea {
        InfoArea::Strip(Rect::ZERO)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct BoardLayout {
    /// Its body is the board.
    pub page: PageLayout,
    pub grid: Grid,
    pub info: InfoArea,
}

impl BoardLayout {
    pub fn new(shape: BoardShape) -> BoardLayout {
        let screen = screen_area(shape.terminal);
        let grid = choose_grid(screen, shape);
        let board = grid.board_size(shape.side);
        if fits_with_panel(screen, board) {
            with_panel(screen, grid, board)
        } else {
            with_strip(screen, grid, board)
        }
    }
}

/// The largest tiles that fit. The panel is given up before tiles shrink to one row.
fn choose_grid(screen: Rect, shape: BoardShape) -> Grid {
    let grids = Grid::ALL.map(|grid| grid.widened_to(shape.digits));
    let size = |grid: &Grid| grid.board_size(shape.side);
    let beside_panel = grids
        .into_iter()
        .find(|grid| grid.tile_height() >= 2 && fits_with_panel(screen, size(grid)));
    let alone = grids
        .into_iter()
        .find(|grid| fits_alone(screen, size(grid)));
    beside_panel.or(alone).unwrap_or(Grid::SMALLEST)
}

fn fits_alone(screen: Rect, board: Size) -> bool {
    board.width <= screen.width && board.height + ROWS_AROUND_BODY <= screen.height
}

fn fits_with_panel(screen: Rect, board: Size) -> bool {
    let width = board.width + PANEL_GAP + MIN_PANEL.width + SIDE_MARGINS;
    fits_alone(screen, Size::new(width, board.height.max(MIN_PANEL.height)))
}

fn with_panel(screen: Rect, grid: Grid, board: Size) -> BoardLayout {
    let width = (board.width + PANEL_GAP + MAX_PANEL_WIDTH).min(screen.width - SIDE_MARGINS);
    let height = board
        .height
        .max(USUAL_PANEL_HEIGHT.min(screen.height - ROWS_AROUND_BODY));
    // The extra row, if the terminal has it, is a gap above the notice.
    let mut page = PageLayout::within(centred(screen, width, height + ROWS_AROUND_BODY + 1));
    let columns = Layout::horizontal([Constraint::Length(board.width), Constraint::Fill(1)])
        .spacing(PANEL_GAP);
    let [left, panel] = columns.areas(Rect {
        height,
        ..page.body
    });
    page.body = Rect {
        height: board.height,
        ..left
    };
    BoardLayout {
        page,
        grid,
        info: InfoArea::Panel(panel),
    }
}

fn with_strip(screen: Rect, grid: Grid, board: Size) -> BoardLayout {
    let width = board.width.max(MIN_HEADER_WIDTH);
    // Without the extra row, the strip takes the gap below the header.
    let mut page = PageLayout::within(centred(screen, width, board.height + ROWS_AROUND_BODY + 1));
    let board_rows = Rect {
        y: page.notice.y - board.height,
        height: board.height,
        ..page.body
    };
    let strip = Rect {
        y: board_rows.y - 1,
        height: 1,
        ..board_rows
    };
    page.body = centred(board_rows, board.width, board.height);
    BoardLayout {
        page,
        grid,
        info: InfoArea::Strip(strip),
    }
}
