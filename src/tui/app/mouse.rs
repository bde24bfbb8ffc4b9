//! What the app does with clicks, drags and the wheel.

use ratatui::layout::{Position, Rect};

use super::App;
use crate::client::StopReason;
use crate::game::Direction;
use crate::model::time::{Millis, SECOND};
use crate::term::{Gesture, Key};
use crate::text::Message;
use crate::tui::frame::Frame;
use crate::tui::target::MouseTarget;

const TIME_TO_SELECT: Millis = 10 * SECOND;

impl App {
    /// Where there is text to copy, the mouse is left to the terminal to select it. It may be the
    /// only way back for someone who came by mouse, so they lose it only for a while after a drag.
    pub fn wants_mouse(&self) -> bool {
        let is_expected = !self.is_using_mouse && self.screens.top().is_for_copying();
        let may_select = is_expected || self.cx.now() < self.selecting_until;
        let is_for_selecting = may_select && self.screens.top().text_to_copy().is_some();
        self.cx.preferences().mouse && !is_for_selecting
    }

    /// Most gestures press a key. Returns an error if that ends the session.
    pub fn use_mouse(&mut self, gesture: Gesture) -> Result<(), StopReason> {
        // Reports can still be on their way when the mouse is turned off.
        if !self.wants_mouse() {
            return Ok(());
        }
        self.update_top();
        self.is_using_mouse = true;
        let targets = Frame::find_targets(self.cx.frame_info(), |frame| self.draw(frame));
        let key = match gesture {
            Gesture::Click(position) => targets
                .at(position)
                .and_then(|target| self.click(target, position)),
            Gesture::Drag { from, towards } => match targets.at(from) {
                Some(MouseTarget::Board(_)) => Some(Key::Arrow(towards)),
                Some(MouseTarget::TextToCopy) => {
                    self.start_selecting();
                    None
                }
                _ => None,
            },
            Gesture::Wheel(direction) => targets.has_list().then_some(Key::Arrow(direction)),
        };
        let Some(key) = key else { return Ok(()) };
        // A click is never a brushed key, so the moves before it are forgotten first.
        self.cx.note_key(key);
        self.handle_key(key, key)
    }

    fn start_selecting(&mut self) {
        if let Some(text) = self.screens.top().text_to_copy() {
            self.cx.copy(text);
            self.cx.report_success(Message::CopiedAndSelectable);
            self.selecting_until = self.cx.now() + TIME_TO_SELECT;
        }
    }

    /// Returns the key that the click presses, if it presses one.
    fn click(&mut self, target: MouseTarget, position: Position) -> Option<Key> {
        let screen = self.screens.top_mut();
        match target {
            MouseTarget::Key(key) => return Some(key),
            MouseTarget::Card => {}
            _ if self.question.is_some() => return Some(Key::Escape),
            MouseTarget::RowToOpen(index) => {
                screen.choose_row(index);
                return Some(Key::Enter);
            }
            MouseTarget::RowToChoose(index) => screen.choose_row(index),
            MouseTarget::Tab(index) => screen.choose_tab(index, &mut self.cx),
            MouseTarget::Board(area) => return edge_at(position, area).map(Key::Arrow),
            MouseTarget::TextToCopy => {}
        }
        None
    }
}

/// The nearest edge of a board, if that is within a quarter of its size. Some touch screens send a
/// swipe as the wheel, so that a tap is their only way to move.
fn edge_at(position: Position, board: Rect) -> Option<Direction> {
    let share = |cells: u16, of: u16| (f32::from(cells) + 0.5) / f32::from(of);
    let across = share(position.x - board.x, board.width);
    let down = share(position.y - board.y, board.height);
    let distances = [
        (across, Direction::Left),
        (1.0 - across, Direction::Right),
        (down, Direction::Up),
        (1.0 - down, Direction::Down),
    ];
    let (distance, edge) = distances.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
    (distance < 0.25).then_some(edge)
}
