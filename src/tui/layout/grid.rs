//! The sizes that a board's tiles come in.

use ratatui::layout::{Position, Rect, Size};

use super::surface::Surface;
use crate::game::Board;
use crate::term::Font;

/// A board has block digits only if this many fit on a tile, so that all up to 8192 look alike.
const MIN_BLOCK_DIGITS: u16 = 4;
const USUAL_GAP: Size = Size::new(2, 1);

/// Largest first. A cell is about twice as tall as it is wide, so most of these look square.
/// Heights are odd, so that a number has a middle row.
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
    /// The space between the outer tiles and the board's edge.
    margin: Size,
    font: Font,
}

/// How many digits the largest tile has.
pub(crate) fn digits_on(board: &Board) -> u16 {
    board.max_tile().max(1).ilog10() as u16 + 1
}

impl Grid {
    /// The last resort. Long numbers are shortened to fit it.
    pub const SMALLEST: Grid = Grid::without_margin(3, 1, Size::new(1, 0));
    /// It is not square, and so is used only for the sake of its block digits.
    const WIDE: Grid = Grid::with_margin(17, 5);

    /// The grids that a terminal can show, largest first, with room for numbers of this length.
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

    /// Its tiles are two rows high, with the gaps in the halves of their first and last rows.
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

    /// A tile with block digits is wide enough for any number, in some font.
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

    /// The size of a board that has this many tiles to a side.
    pub fn board_size(self, side: usize) -> Size {
        let side = side as u16;
        let length = |tile: u16, gap: u16, margin: u16| side * (tile + gap) - gap + 2 * margin;
        Size::new(
            length(self.tile.width, self.gap.width, self.margin.width),
            length(self.tile.height, self.gap.height, self.margin.height),
        )
    }

    /// Where a tile goes. Cells are counted row by row, from the top left of the board at `origin`.
    pub fn tile_area(self, origin: Position, side: usize, cell: usize) -> Rect {
        let row = (cell / side) as u16;
        let column = (cell % side) as u16;
        let x = origin.x + self.margin.width + column * (self.tile.width + self.gap.width);
        let y = origin.y + self.margin.height + row * (self.tile.height + self.gap.height);
        Rect::new(x, y, self.tile.width, self.tile.height)
    }
}
