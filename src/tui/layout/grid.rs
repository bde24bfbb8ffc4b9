//! The sizes that a board's tiles come in.

use ratatui::layout::{Position, Rect, Size};

/// The size of tiles, and of the gaps between them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Grid {
    tile: Size,
    gap: Size,
    /// The space between the outer tiles and the board's edge.
    margin: Size,
}

impl Grid {
    /// For rivals' boards, and for the smallest terminal. Long numbers are shortened to fit it.
    pub const SMALLEST: Grid = Grid::without_margin(Size::new(4, 1), Size::ZERO);

    /// Largest first. A cell is about twice as tall as it is wide, so the first ones look square.
    pub(super) const ALL: [Grid; 12] = [
        Grid::with_margin(Size::new(15, 7)),
        Grid::with_margin(Size::new(11, 5)),
        Grid::with_margin(Size::new(7, 3)),
        Grid::without_margin(Size::new(7, 3), Size::new(2, 1)),
        Grid::with_margin(Size::new(5, 2)),
        Grid::with_margin(Size::new(6, 1)),
        Grid::without_margin(Size::new(5, 1), Size::new(1, 1)),
        Grid::without_margin(Size::new(5, 1), Size::new(0, 1)),
        Grid::without_margin(Size::new(3, 1), Size::new(1, 1)),
        Grid::without_margin(Size::new(5, 1), Size::new(1, 0)),
        Grid::without_margin(Size::new(3, 1), Size::new(1, 0)),
        Grid::SMALLEST,
    ];

    const fn with_margin(tile: Size) -> Grid {
        let gap = Size::new(2, 1);
        Grid {
            tile,
            gap,
            margin: gap,
        }
    }

    const fn without_margin(tile: Size, gap: Size) -> Grid {
        Grid {
            tile,
            gap,
            margin: Size::ZERO,
        }
    }

    /// The same, with tiles at least this wide.
    pub(super) fn widened_to(mut self, columns: u16) -> Grid {
        self.tile.width = self.tile.width.max(columns);
        self
    }

    pub fn tile_width(self) -> u16 {
        self.tile.width
    }

    pub(super) fn tile_height(self) -> u16 {
        self.tile.height
    }

    pub fn has_gaps_between_rows(self) -> bool {
        self.gap.height > 0
    }

    /// How far a tile can grow to each side and stay on the board.
    pub fn spare_columns(self) -> u16 {
        self.margin.width / 2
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
