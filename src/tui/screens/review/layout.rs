//! Where the parts of a review go.

use ratatui::layout::{Position, Rect, Size};

use super::chart::chart_area;
use crate::game::Board;
use crate::tui::layout::{Grid, PageLayout, Surface, below, digits_on, top};

const LARGEST_PAGE: Size = Size::new(126, 40);
const MIN_BOARD_GAP: u16 = 2;
const MAX_BOARD_GAP: u16 = 8;
/// A move needs a label, the smallest 4×4, the verdict and four rows of text.
const MIN_HEIGHT: u16 = 10;
/// Nearly every move's chances and reason fit in this many cells.
const TEXT_LENGTH: u16 = 120;

/// How many boards stand side by side, and how large.
#[derive(Clone, Copy, Default)]
pub(super) struct BoardRow {
    pub count: u16,
    pub grid: Grid,
    pub size: Size,
}

#[derive(Clone, Copy, Default)]
pub(super) struct NotesLayout {
    pub page: PageLayout,
    /// The chart's area, which is empty if there is no room for it.
    pub chart: Rect,
    pub boards: BoardRow,
    /// A row of labels, and the boards below it.
    boards_area: Rect,
    pub text: Rect,
}

/// Returns a review's page, and the area for its contents. A notice is rare there, so its row is
/// used, and if need be the gap below the header.
pub(super) fn page_of(surface: Surface) -> (PageLayout, Rect) {
    let page = PageLayout::no_larger_than(LARGEST_PAGE, surface);
    let area = page.body.union(page.notice);
    match area.height < MIN_HEIGHT {
        true => (page, area.union(page.gap)),
        false => (page, area),
    }
}

impl NotesLayout {
    /// Lays a move's page out. `last` is the game's last board, which has its longest number. The
    /// boards come before the chart in their claim on room.
    pub fn new(surface: Surface, last: &Board) -> NotesLayout {
        let (page, area) = page_of(surface);
        let text_rows = 1 + TEXT_LENGTH.div_ceil(area.width.max(1)).min(4);
        let room = Size::new(area.width, area.height.saturating_sub(1 + text_rows));
        let boards = board_row(surface, last, room).unwrap_or(BoardRow {
            count: 1,
            grid: Grid::SMALLEST,
            size: Grid::SMALLEST.board_size(last.size()),
        });
        let spare = room.height.saturating_sub(boards.size.height);
        let gap = spare.min(1);
        let chart = chart_area(area, spare - gap);
        let boards_area = top(below(area, chart.height), 1 + boards.size.height);
        NotesLayout {
            page,
            chart,
            boards,
            boards_area,
            text: below(area, chart.height + boards_area.height + gap),
        }
    }

    /// Returns the label's area and the top left corner of the board in this place, counted from
    /// the left.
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

/// Fits as many boards as can show their numbers whole, as large as they can then be. Three need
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
