//! The boards of a runner's rivals, as large as there is room for.

use std::ops::Range;

use ratatui::layout::{Alignment, Rect, Size};

use super::board::view_still;
use crate::game::Board;
use crate::model::races::{RunState, Runner, RunnerRole};
use crate::text::format::stopwatch;
use crate::text::{Message, names};
use crate::tui::frame::Frame;
use crate::tui::layout::{Grid, below, digits_on, row, split_at};
use crate::tui::theme::StyleRole;

/// The gap between two rivals.
const GAP: Size = Size::new(3, 1);
/// Above a narrower board, the name and the score have a row each.
const MIN_WIDTH_FOR_ONE_ROW: u16 = 28;

/// A list needs lines for a leader, a gap, and a runner between their neighbours.
const MIN_CROWD_LINES: u16 = 5;

const MAX_LEADERS: usize = 8;

struct Rival<'a> {
    place: usize,
    runner: &'a Runner,
}

/// An area, divided into slots that each hold a caption and a board.
struct RivalSlots {
    area: Rect,
    grid: Grid,
    /// How many tiles a board has to a side.
    side: usize,
}

impl RivalSlots {
    /// Makes the largest slots that hold all these rivals, with tiles no taller than `tallest`. If none
    /// do, it makes the smallest.
    fn for_all(rivals: &[Rival], area: Rect, tallest: u16, frame: &Frame) -> RivalSlots {
        let boards = rivals.iter().map(|rival| rival.runner.game.board());
        let side = boards.clone().next().map_or(1, Board::size);
        let grids = Grid::all(
            frame.info().surface,
            boards.map(digits_on).max().unwrap_or(1),
        );
        let slots_for = |grid| RivalSlots { area, grid, side };
        let mut slots = grids
            .filter(|grid| grid.tile_size().height <= tallest)
            .map(slots_for);
        let largest = slots.find(|slots| slots.count() >= rivals.len());
        largest.unwrap_or(slots_for(Grid::SMALLEST))
    }

    fn board(&self) -> Size {
        self.grid.board_size(self.side)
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

/// Draws the rivals. The leaders get a board each, no larger than the one at `focus`. If not all
/// fit, the last slot lists the rest. If those do not fit either, the list takes the room of all
/// but one row of boards.
pub(super) fn view(
    frame: &mut Frame,
    area: Rect,
    own_grid: Grid,
    runners: &[Runner],
    focus: usize,
) {
    let rivals: Vec<_> = placed(runners)
        .filter(|rival| rival.place != focus + 1)
        .collect();
    let slots = RivalSlots::for_all(&rivals, area, own_grid.tile_size().height, frame);

    let boards = match slots.count() {
        count if count >= rivals.len() => rivals.len(),
        count => count.saturating_sub(1),
    };
    let mut list = slots.area_of(boards);
    list.width = area.right().saturating_sub(list.x);
    list.height = area.bottom().saturating_sub(list.y);
    let (leaders, others) = rivals.split_at(boards);
    if others.len() > list.height.into() {
        return view_crowd(frame, &slots, &rivals, runners, focus);
    }
    view_boards(frame, &slots, leaders, others.is_empty());
    for (line, rival) in list.rows().zip(others) {
        view_caption(frame, line, 1, rival, StyleRole::Plain);
    }
}

/// Draws the boards of the first few runners, as large as they fit.
pub(crate) fn view_leaders(frame: &mut Frame, area: Rect, runners: &[Runner]) {
    let leaders: Vec<_> = placed(runners).take(MAX_LEADERS).collect();
    let slots = RivalSlots::for_all(&leaders, area, u16::MAX, frame);
    view_boards(
        frame,
        &slots,
        &leaders[..leaders.len().min(slots.count())],
        false,
    );
}

/// Lists as many runners as fit, with a blank row between them if there is room for that.
pub(crate) fn view_list(frame: &mut Frame, area: Rect, runners: &[Runner]) {
    let step = if 2 * runners.len() <= area.height.into() {
        2
    } else {
        1
    };
    for (line, rival) in area.rows().step_by(step).zip(placed(runners)) {
        let indent = runners.len().ilog10() - rival.place.ilog10();
        view_caption(
            frame,
            split_at(line, indent as u16).1,
            1,
            &rival,
            StyleRole::Plain,
        );
    }
}

fn placed(runners: &[Runner]) -> impl Iterator<Item = Rival<'_>> {
    (1..)
        .zip(runners)
        .map(|(place, runner)| Rival { place, runner })
}

/// Draws the rivals' boards. `is_last` says that no list comes after them.
fn view_boards(frame: &mut Frame, slots: &RivalSlots, rivals: &[Rival], is_last: bool) {
    for (index, rival) in rivals.iter().enumerate() {
        let area = slots.area_of(index);
        let mut caption = area;
        // A name on a row of its own may run on past its board, if no other board is there.
        if slots.caption_rows() > 1 && index + 1 == rivals.len() && is_last {
            caption.width = slots.area.right().saturating_sub(area.x);
        }
        view_caption(
            frame,
            caption,
            slots.caption_rows(),
            rival,
            StyleRole::Plain,
        );
        let origin = below(area, slots.caption_rows()).as_position();
        view_still(frame, origin, slots.grid, &rival.runner.game);
    }
}

/// Draws a row of the leaders' boards if there is room, and then lists the next leaders and the
/// neighbours.
fn view_crowd(
    frame: &mut Frame,
    slots: &RivalSlots,
    rivals: &[Rival],
    runners: &[Runner],
    focus: usize,
) {
    let mut list = below(slots.area, slots.slot().height + GAP.height);
    let mut leaders = &rivals[..rivals.len().min(slots.across().into())];
    if list.height < MIN_CROWD_LINES {
        list = slots.area;
        leaders = &[];
    }
    view_boards(frame, slots, leaders, false);
    let first = leaders.last().map_or(0, |last| last.place);
    let indices = crowd_lines(first..runners.len(), focus, list.height.into());
    for (line, index) in list.rows().zip(indices) {
        let Some(index) = index else {
            frame.text(line, StyleRole::Faint, "⋮");
            continue;
        };
        let rival = Rival {
            place: index + 1,
            runner: &runners[index],
        };
        let role = if index == focus {
            StyleRole::Accent
        } else {
            StyleRole::Plain
        };
        view_caption(frame, line, 1, &rival, role);
    }
}

/// Chooses which of `indices` to list: the first few, and those around `focus`. `None` is the gap
/// between.
fn crowd_lines(indices: Range<usize>, focus: usize, lines: usize) -> Vec<Option<usize>> {
    let on_each_side = if lines >= 7 { 2 } else { 1 };
    let end = indices.end.min(focus + on_each_side + 1);
    if end <= indices.start + lines {
        return indices.take(lines).map(Some).collect();
    }
    let neighbours = focus.saturating_sub(on_each_side)..end;
    let leaders = indices.take(lines.saturating_sub(neighbours.len() + 1));
    leaders
        .map(Some)
        .chain([None])
        .chain(neighbours.map(Some))
        .collect()
}

fn view_caption(frame: &mut Frame, area: Rect, rows: u16, rival: &Rival, name_role: StyleRole) {
    let Rival { place, runner } = *rival;
    let whole = names::runner(runner.role, &runner.name);
    let short = match runner.role {
        RunnerRole::HouseBot(Some(bot)) => Message::HouseBotShort.with("level", names::level(bot)),
        _ => whole.clone(),
    };
    let names = [whole, short].map(|name| format!("{place} {}", frame.translate(name)).into());
    let score = runner.game.score();
    let has_room_for_word = rows > 1 || area.width >= MIN_WIDTH_FOR_ONE_ROW;
    let with_word = |word: Message| match has_room_for_word {
        true => (StyleRole::Faint, word.with("score", score)),
        false => (StyleRole::Faint, score.into()),
    };
    let (role, score) = match runner.state {
        RunState::Running => (StyleRole::Strong, score.into()),
        RunState::AtGoal => (
            StyleRole::Good,
            stopwatch(runner.goal_ms().unwrap_or(0)).into(),
        ),
        RunState::Blocked => with_word(Message::RivalBlocked),
        RunState::Stopped => with_word(Message::RivalStopped),
        RunState::Resigned => with_word(Message::RivalResigned),
    };
    if rows > 1 {
        frame.text(area, name_role, frame.first_that_fits(area.width, names));
        let (_, below_name) = split_at(row(area, 1), 2);
        frame.text(below_name, role, score);
    } else {
        let score_width = frame.width_of(score.clone()) + 1;
        let (name_area, score_area) = split_at(area, area.width.saturating_sub(score_width));
        let name = frame.first_that_fits(name_area.width, names);
        frame.text(name_area, name_role, name);
        frame.aligned_text(score_area, Alignment::Right, role, score);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crowd_shows_its_leaders_and_the_runner_between_their_neighbours() {
        let shown = |focus| {
            let lines = crowd_lines(2..100, focus, 7).into_iter();
            lines
                .map(|line| line.map_or(-1, |index| index as i32))
                .collect::<Vec<_>>()
        };
        assert_eq!(shown(0), [2, 3, 4, 5, 6, 7, 8]);
        assert_eq!(shown(6), [2, 3, 4, 5, 6, 7, 8]);
        assert_eq!(shown(7), [2, -1, 5, 6, 7, 8, 9]);
        assert_eq!(shown(99), [2, 3, 4, -1, 97, 98, 99]);
    }
}
