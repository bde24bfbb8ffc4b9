//! Where the parts of a review go: the chart above, and the boards of one move below.

use ratatui::layout::{Position, Rect, Size};

use crate::game::Board;
use crate::tui::layout::{Grid, PageLayout, Surface, below, digits_on, row, top};

const LARGEST_PAGE: Size = Size::new(126, 40);
const MIN_BOARD_GAP: u16 = 2;
const MAX_BOARD_GAP: u16 = 8;
/// Its title, two rows of bars, its axis, its numbers and a gap.
const MIN_CHART_HEIGHT: u16 = 6;
const MAX_CHART_HEIGHT: u16 = 14;
/// The summary, a label, the smallest 4×4, the verdict and three rows of a reason.
const MIN_HEIGHT: u16 = 10;
/// Nearly every reason fits in this many cells.
const REASON_LENGTH: u16 = 66;

/// How many boards stand side by side, and how large.
#[derive(Clone, Copy, Default)]
pub(super) struct BoardRow {
    pub count: u16,
    pub grid: Grid,
    pub size: Size,
}

#[derive(Clone, Copy, Default)]
pub(super) struct ReviewLayout {
    pub page: PageLayout,
    pub summary: Rect,
    /// Empty if there is no room for it.
    pub chart: Rect,
    pub boards: BoardRow,
    /// A row of labels, and the boards below it.
    boards_area: Rect,
    pub verdict: Rect,
    pub reason: Rect,
}

impl ReviewLayout {
    /// `last` is the game's last board, which has its longest number.
    pub fn new(surface: Surface, last: &Board) -> ReviewLayout {
        let page = PageLayout::no_larger_than(LARGEST_PAGE, surface);
        // A notice is rare here, so its row is used, and if need be the gap below the header.
        let mut area = page.body.union(page.notice);
        if area.height < MIN_HEIGHT {
            area = area.union(page.gap);
        }
        let reason_rows = REASON_LENGTH.div_ceil(area.width.max(1));
        // The summary, the labels and the verdict take a row each.
        let room = area.height.saturating_sub(3 + reason_rows);
        let fitting = |rows| board_row(surface, last, Size::new(area.width, rows));
        let above_chart = fitting(room.saturating_sub(MIN_CHART_HEIGHT));
        let boards = above_chart.or_else(|| fitting(room)).unwrap_or(BoardRow {
            count: 1,
            grid: Grid::SMALLEST,
            size: Grid::SMALLEST.board_size(last.size()),
        });

        let mut spare = room.saturating_sub(boards.size.height);
        let mut gap = || {
            let rows = u16::from(spare > MIN_CHART_HEIGHT + 1);
            spare -= rows;
            rows
        };
        let below_boards = gap();
        let below_summary = gap();
        let _above_footer = gap();
        let chart_rows = if spare < MIN_CHART_HEIGHT {
            0
        } else {
            spare.min(MAX_CHART_HEIGHT)
        };

        let rest = below(area, 1 + below_summary);
        let boards_area = top(below(rest, chart_rows), 1 + boards.size.height);
        let text = below(rest, chart_rows + boards_area.height + below_boards);
        ReviewLayout {
            page,
            summary: row(area, 0),
            chart: top(rest, chart_rows.saturating_sub(1)),
            boards,
            boards_area,
            verdict: row(text, 0),
            reason: below(text, 1),
        }
    }

    /// The label of the board in this place, from the left, and that board's top left corner.
    pub fn board_at(&self, place: u16) -> (Rect, Position) {
        let BoardRow { count, size, .. } = self.boards;
        let area = self.boards_area;
        let gaps = area.width.saturating_sub(count * size.width);
        let gap = (gaps / count.saturating_sub(1).max(1)).min(MAX_BOARD_GAP);
        let x = area.x + place * (size.width + gap);
        let is_last = place + 1 == count;
        let width = if is_last {
            area.right().saturating_sub(x)
        } else {
            size.width + gap - 1
        };
        (Rect::new(x, area.y, width, 1), Position::new(x, area.y + 1))
    }
}

/// As many boards as fit with their numbers whole, and then as large as they can be. Three need
/// gaps between their rows, since so many dense boards are hard to read.
fn board_row(surface: Surface, last: &Board, room: Size) -> Option<BoardRow> {
    let largest = |count: u16| {
        let rows = Grid::all(surface, digits_on(last)).map(|grid| BoardRow {
            count,
            grid,
            size: grid.board_size(last.size()),
        });
        let mut readable = rows.filter(|row| count < 3 || row.grid.has_gaps_between_rows());
        readable.find(|row| {
            let width = count * (row.size.width + MIN_BOARD_GAP) - MIN_BOARD_GAP;
            width <= room.width && row.size.height <= room.height
        })
    };
    [3, 2, 1].into_iter().find_map(largest)
}
