//! The boards of a runner's rivals, as large as there is room for.

use ratatui::layout::{Alignment, Rect, Size};

use super::board::BoardDrawing;
use crate::game::Mode;
use crate::model::runner::Runner;
use crate::text::{Message, names};
use crate::tui::frame::Frame;
use crate::tui::layout::{Grid, below, digits_on, row, split_at};
use crate::tui::theme::StyleRole;

/// Between two rivals.
const GAP: Size = Size::new(3, 1);
/// Above a narrower board, the name and the score have a row each.
const MIN_WIDTH_FOR_ONE_ROW: u16 = 28;

pub(super) struct Rival<'a> {
    pub place: usize,
    pub runner: &'a Runner,
}

/// An area, divided into slots that each hold a caption and a board.
struct RivalSlots {
    area: Rect,
    grid: Grid,
}

impl RivalSlots {
    fn board(&self) -> Size {
        self.grid.board_size(Mode::Classic.size())
    }

    fn caption_rows(&self) -> u16 {
        if self.board().width < MIN_WIDTH_FOR_ONE_ROW {
            2
        } else {
            1
        }
    }

    fn slot(&self) -> Size {
        let board = self.board();
        Size::new(board.width, board.height + self.caption_rows())
    }

    fn across(&self) -> u16 {
        (self.area.width + GAP.width) / (self.slot().width + GAP.width)
    }

    fn count(&self) -> usize {
        let down = (self.area.height + GAP.height) / (self.slot().height + GAP.height);
        usize::from(self.across() * down)
    }

    fn area_of(&self, index: usize) -> Rect {
        let slot = self.slot();
        let across = self.across().max(1);
        let x = self.area.x + index as u16 % across * (slot.width + GAP.width);
        let y = self.area.y + index as u16 / across * (slot.height + GAP.height);
        Rect::new(x, y, slot.width, slot.height).intersection(self.area)
    }
}

/// The leaders get a board each, no larger than the runner's own. If not all fit, the last slot
/// lists the rest.
pub(super) fn view(frame: &mut Frame, area: Rect, own_grid: Grid, rivals: &[Rival]) {
    let digits = rivals
        .iter()
        .map(|rival| digits_on(rival.runner.game.board()));
    let grids = Grid::all(frame.info().surface, digits.max().unwrap_or(1));
    let grids = grids.filter(|grid| grid.tile_size().height <= own_grid.tile_size().height);
    let slots_for = |grid| RivalSlots { area, grid };
    let slots = grids
        .map(slots_for)
        .find(|slots| slots.count() >= rivals.len());
    let slots = slots.unwrap_or(slots_for(Grid::SMALLEST));

    let boards = match slots.count() {
        count if count >= rivals.len() => rivals.len(),
        count => count.saturating_sub(1),
    };
    let (leaders, others) = rivals.split_at(boards);
    for (index, rival) in leaders.iter().enumerate() {
        let area = slots.area_of(index);
        view_caption(frame, area, slots.caption_rows(), rival);
        let origin = below(area, slots.caption_rows()).as_position();
        BoardDrawing::new(frame, origin, slots.grid, &rival.runner.game).view(frame, None);
    }
    let mut list = slots.area_of(boards);
    list.width = area.right().saturating_sub(list.x);
    list.height = area.bottom().saturating_sub(list.y);
    for (line, rival) in list.rows().zip(others) {
        view_caption(frame, line, 1, rival);
    }
}

fn view_caption(frame: &mut Frame, area: Rect, rows: u16, rival: &Rival) {
    let Rival { place, runner } = *rival;
    let name = format!("{place} {}", frame.translate(names::runner(runner)));
    let score = runner.game.score();
    let has_room_for_word = rows > 1 || area.width >= MIN_WIDTH_FOR_ONE_ROW;
    let (role, score) = match runner.blocked {
        true if has_room_for_word => (StyleRole::Faint, Message::RivalBlocked.with("score", score)),
        true => (StyleRole::Faint, score.into()),
        false => (StyleRole::Strong, score.into()),
    };
    if rows > 1 {
        frame.text(area, StyleRole::Plain, name);
        let (_, below_name) = split_at(row(area, 1), 2);
        frame.text(below_name, role, score);
    } else {
        let score_width = frame.width_of(score.clone()) + 1;
        let (name_area, score_area) = split_at(area, area.width.saturating_sub(score_width));
        frame.text(name_area, StyleRole::Plain, name);
        frame.aligned_text(score_area, Alignment::Right, role, score);
    }
}
