//! The layout of every screen that has a board: the board, and a panel where there is room.

use ratatui::layout::{Position, Rect, Size};

use super::{
    MIN_HEADER_WIDTH, PageLayout, Surface, below, centred, footer_rows, screen_area, split_at, top,
};
use crate::game::Board;
use crate::term::Font;

/// Around the body are the header, the gap below it, the notice and one row of footer.
const ROWS_AROUND_BODY: u16 = 4;
/// The margins to the left and right of a board and its panel, together.
const SIDE_MARGINS: u16 = 2;
const PANEL_GAP: u16 = 3;
const MIN_SIDE_PANEL: Size = Size::new(28, 11);
const USUAL_PANEL: Size = Size::new(35, 17);
const MIN_LOWER_PANEL: Size = Size::new(28, 9);
/// A board is not made narrower than this for the sake of a panel.
const MIN_WIDTH_WITH_PANEL: u16 = 29;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum PanelWidth {
    #[default]
    Usual,
    /// A panel as wide as the board, if the terminal allows, so that it can hold another board.
    ForRivals,
}

/// All that a layout depends on. It changes on a resize, and when a tile gets one more digit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct BoardShape {
    surface: Surface,
    side: usize,
    digits: u16,
    panel: PanelWidth,
}

impl BoardShape {
    pub fn new(surface: Surface, board: &Board, panel: PanelWidth) -> BoardShape {
        BoardShape {
            surface,
            side: board.size(),
            digits: digits_on(board),
            panel,
        }
    }
}

/// Where a screen shows the score, and whatever else goes with its board.
#[derive(Clone, Copy, Debug)]
pub(crate) enum InfoArea {
    /// A panel beside the board, or below it on a tall and narrow terminal.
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
    /// The page, whose body is the board.
    pub page: PageLayout,
    pub grid: Grid,
    pub info: InfoArea,
}

impl BoardLayout {
    pub fn new(shape: BoardShape) -> BoardLayout {
        let screen = screen_area(shape.surface);
        let grid = choose_grid(screen, shape);
        let board = grid.board_size(shape.side);
        let (page, info) = if fits_beside_panel(screen, board) {
            with_side_panel(screen, board, shape.panel)
        } else if fits_above_panel(screen, board) {
            with_lower_panel(screen, board)
        } else {
            with_strip(screen, board)
        };
        let page = page.with_banner(shape.surface);
        BoardLayout { page, grid, info }
    }
}

/// Chooses the largest tiles that leave room for a panel. The panel is given up before they get
/// small. Numbers are shortened only if no grid holds them whole.
fn choose_grid(screen: Rect, shape: BoardShape) -> Grid {
    let with_panel = Grid::all(shape.surface, shape.digits).find(|grid| {
        let board = grid.board_size(shape.side);
        let is_large = grid.tile_size().height > 1 && board.width >= MIN_WIDTH_WITH_PANEL;
        is_large && (fits_beside_panel(screen, board) || fits_above_panel(screen, board))
    });
    let alone = |digits| {
        Grid::all(shape.surface, digits).find(|grid| fits(screen, grid.board_size(shape.side)))
    };
    with_panel
        .or_else(|| alone(shape.digits))
        .or_else(|| alone(1))
        .unwrap_or(Grid::SMALLEST)
}

fn fits(screen: Rect, body: Size) -> bool {
    body.width <= screen.width && body.height + ROWS_AROUND_BODY <= screen.height
}

fn fits_beside_panel(screen: Rect, board: Size) -> bool {
    let width = board.width + PANEL_GAP + MIN_SIDE_PANEL.width + SIDE_MARGINS;
    fits(
        screen,
        Size::new(width, board.height.max(MIN_SIDE_PANEL.height)),
    )
}

fn fits_above_panel(screen: Rect, board: Size) -> bool {
    let width = board.width.max(MIN_LOWER_PANEL.width);
    fits(
        screen,
        Size::new(width, board.height + 1 + MIN_LOWER_PANEL.height),
    )
}

/// Lays a page out in the middle of the screen. Spare rows go first below the body, and then to the
/// footer.
fn page_around(screen: Rect, body: Size) -> PageLayout {
    let needed = body.height + ROWS_AROUND_BODY;
    let has_two_spare = screen.height >= needed + 2;
    let footer = if has_two_spare {
        footer_rows(body.width)
    } else {
        1
    };
    PageLayout::within(centred(screen, body.width, needed + footer), footer)
}

fn with_side_panel(screen: Rect, board: Size, panel: PanelWidth) -> (PageLayout, InfoArea) {
    let panel_width = match panel {
        PanelWidth::Usual => USUAL_PANEL.width.max(board.width * 2 / 5),
        PanelWidth::ForRivals if screen.width <= 80 => USUAL_PANEL.width,
        PanelWidth::ForRivals => USUAL_PANEL.width.max(board.width),
    };
    let width = (board.width + PANEL_GAP + panel_width).min(screen.width - SIDE_MARGINS);
    let panel_height = USUAL_PANEL.height.min(screen.height - ROWS_AROUND_BODY);
    let height = board.height.max(panel_height);
    let mut page = page_around(screen, Size::new(width, height));
    let (left, rest) = split_at(top(page.body, height), board.width);
    let (_, panel) = split_at(rest, PANEL_GAP);
    page.body = top(left, board.height);
    (page, InfoArea::Panel(panel))
}

fn with_lower_panel(screen: Rect, board: Size) -> (PageLayout, InfoArea) {
    let width = board.width.max(MIN_HEADER_WIDTH);
    let room = screen.height - ROWS_AROUND_BODY - board.height - 1;
    let footer = if room > MIN_LOWER_PANEL.height {
        footer_rows(width)
    } else {
        1
    };
    let height = ROWS_AROUND_BODY + board.height + USUAL_PANEL.height + footer;
    let mut page = PageLayout::within(centred(screen, width, height), footer);
    let panel = below(page.body, board.height + 1);
    page.body = centred(top(page.body, board.height), board.width, board.height);
    (page, InfoArea::Panel(panel))
}

/// Lays a board out with a strip, which takes the gap below the header.
fn with_strip(screen: Rect, board: Size) -> (PageLayout, InfoArea) {
    let width = board.width.max(MIN_HEADER_WIDTH);
    let mut page = page_around(screen, Size::new(width, board.height));
    let strip = page.gap;
    page.body = centred(top(page.body, board.height), board.width, board.height);
    (page, InfoArea::Strip(strip))
}

/// A board has block digits only if this many fit on a tile, so that all up to 8192 look alike.
const MIN_BLOCK_DIGITS: u16 = 4;
const USUAL_GAP: Size = Size::new(2, 1);

/// The grids, largest first. A cell is about twice as tall as it is wide, so most of these look
/// square. Heights are odd, so that a number has a middle row.
const GRIDS: [Grid; 16] = [
    Grid::with_margin(25, 11),
    Grid::with_margin(21, 9),
    Grid::with_margin(17, 7),
    Grid::WIDE,
    Grid::with_margin(11, 5),
    Grid::with_margin(7, 3),
    Grid::without_margin(7, 3, USUAL_GAP),
    Grid::with_margin(5, 3),
    Grid::with_half_rows(5, 2),
    Grid::with_margin(5, 1),
    Grid::with_half_rows(3, 1),
    Grid::without_margin(5, 1, Size::new(1, 1)),
    Grid::without_margin(3, 1, Size::new(1, 1)),
    Grid::without_margin(5, 1, Size::new(1, 0)),
    Grid::without_margin(4, 1, Size::new(1, 0)),
    Grid::SMALLEST,
];

/// The size of tiles and of the gaps between them, and how their numbers are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Grid {
    tile: Size,
    gap: Size,
    /// Returns the space between the outer tiles and the board's edge.
    margin: Size,
    font: Font,
}

/// Returns how many digits the largest tile has.
pub(crate) fn digits_on(board: &Board) -> u16 {
    board.max_tile().max(1).ilog10() as u16 + 1
}

impl Grid {
    /// The grid of last resort. Long numbers are shortened to fit it.
    pub const SMALLEST: Grid = Grid::without_margin(3, 1, Size::new(1, 0));
    /// This grid is not square, and so is used only for the sake of its block digits.
    const WIDE: Grid = Grid::with_margin(17, 5);

    /// Lists the grids that a terminal can show, largest first, with room for numbers of this
    /// length.
    pub fn all(surface: Surface, digits: u16) -> impl Iterator<Item = Grid> {
        let fit = move |grid: Grid| {
            let font = grid.largest_font(surface);
            let is_usable = match grid {
                Grid::WIDE => font != Font::Plain,
                _ => surface.has_half_rows || !grid.has_half_rows(),
            };
            is_usable.then(|| Grid { font, ..grid }.widened_to(digits))
        };
        GRIDS.into_iter().filter_map(fit)
    }

    const fn with_margin(width: u16, height: u16) -> Grid {
        Grid {
            margin: USUAL_GAP,
            ..Grid::without_margin(width, height, USUAL_GAP)
        }
    }

    /// Makes a grid whose tiles are two rows high, with the gaps in the halves of their first and
    /// last rows.
    const fn with_half_rows(width: u16, gap: u16) -> Grid {
        let gap = Size::new(gap, 0);
        Grid {
            margin: gap,
            ..Grid::without_margin(width, 3, gap)
        }
    }

    const fn without_margin(width: u16, height: u16, gap: Size) -> Grid {
        Grid {
            tile: Size::new(width, height),
            gap,
            margin: Size::ZERO,
            font: Font::Plain,
        }
    }

    fn largest_font(self, surface: Surface) -> Font {
        let fits = |font: &Font| {
            let number = font.size_of(MIN_BLOCK_DIGITS);
            number.width + 2 <= self.tile.width && number.height + 2 <= self.tile.height
        };
        surface.fonts.iter().copied().find(fits).unwrap_or_default()
    }

    /// Widens the tiles for numbers of this length. A tile with block digits is wide enough for any
    /// number, in some font.
    fn widened_to(mut self, digits: u16) -> Grid {
        if self.font == Font::Plain {
            self.tile.width = self.tile.width.max(digits);
        }
        self
    }

    pub fn tile_size(self) -> Size {
        self.tile
    }

    pub fn font(self) -> Font {
        self.font
    }

    pub fn has_half_rows(self) -> bool {
        self.gap.height == 0 && self.tile.height > 1
    }

    pub fn has_gaps_between_rows(self) -> bool {
        self.gap.height > 0 || self.has_half_rows()
    }

    /// The space between the outer tiles and the board's edge.
    pub fn margin(self) -> Size {
        self.margin
    }

    /// Returns the size of a board that has this many tiles to a side.
    pub fn board_size(self, side: usize) -> Size {
        let side = side as u16;
        let length = |tile: u16, gap: u16, margin: u16| side * (tile + gap) - gap + 2 * margin;
        Size::new(
            length(self.tile.width, self.gap.width, self.margin.width),
            length(self.tile.height, self.gap.height, self.margin.height),
        )
    }

    /// Returns where a tile goes. Cells are counted row by row, from the top left of the board at
    /// `origin`.
    pub fn tile_area(self, origin: Position, side: usize, cell: usize) -> Rect {
        let row = (cell / side) as u16;
        let column = (cell % side) as u16;
        let x = origin.x + self.margin.width + column * (self.tile.width + self.gap.width);
        let y = origin.y + self.margin.height + row * (self.tile.height + self.gap.height);
        Rect::new(x, y, self.tile.width, self.tile.height)
    }
}
