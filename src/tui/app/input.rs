//! What the app does with keys, clicks, drags and the wheel. The top screen sees each first.

use ratatui::layout::{Position, Rect};

use super::{App, race_offers};
use crate::client::StopReason;
use crate::game::Direction;
use crate::model::accounts::KeyLayout;
use crate::model::time::{Millis, SECOND};
use crate::term::{Gesture, Key};
use crate::text::Message;
use crate::tui::frame::{Frame, MouseTarget};
use crate::tui::keys;
use crate::tui::route::Route;
use crate::tui::screen::{Action, Question};

impl App {
    /// Whether `q` would ask to leave, and not be typed or move.
    pub fn quits_on_q(&self) -> bool {
        !self.screens.top().kind().takes_text() && self.cx.preferences().keys == KeyLayout::Qwerty
    }

    /// Handles a key. Returns an error if it ends the session.
    pub fn press(&mut self, pressed: Key) -> Result<(), StopReason> {
        let key = match pressed {
            Key::Interrupt => return Err(StopReason::Quit),
            _ if self.screens.top().kind().takes_text() => pressed,
            Key::Pasted(_) => return Ok(()),
            _ => keys::translate(pressed, self.cx.preferences().keys),
        };
        self.is_using_mouse = false;
        let handled = self.handle_key(key, pressed);
        self.cx.note_key(key);
        handled
    }

    /// Handles a key outside a question. `key` is what `pressed` means on the player's keyboard.
    pub(super) fn handle_key(&mut self, key: Key, pressed: Key) -> Result<(), StopReason> {
        self.cx.notices_mut().clear();
        self.cx.site_lines_mut().hide_welcome();
        let action = match self.question.take() {
            Some((question, if_yes)) => self.answer(question, if_yes, key, pressed),
            None => self.action_for(key, pressed),
        };
        if matches!(action, Action::Quit) {
            return Err(StopReason::Quit);
        }
        self.apply(action);
        self.cx.notices_mut().end_welcome();
        Ok(())
    }

    fn action_for(&mut self, key: Key, pressed: Key) -> Action {
        if !self.screens.top().kind().takes_text()
            && let Some(action) = self.offers.input(key, &self.cx)
        {
            return action;
        }
        match self.screens.top_mut().input(key, &mut self.cx) {
            Some(action) => action,
            None if pressed.lowercase() == Key::Char('z') && key == pressed => {
                Action::UseAzerty.if_confirmed(Question::use_azerty())
            }
            None => self.global_key(key, pressed),
        }
    }

    fn global_key(&mut self, key: Key, pressed: Key) -> Action {
        match key.lowercase() {
            Key::Char('q') if self.is_racing() => Action::Quit.if_confirmed(Question::new(
                Message::AskLeaveRace,
                Message::AskLeaveRaceText,
            )),
            Key::Char('q') => Action::Quit,
            Key::Escape => Action::Back,
            Key::Tab | Key::Char('t') => Action::Open(Route::Leaderboard),
            Key::Char('m') => Action::Open(Route::Menu),
            Key::Char('?') => Action::Open(Route::Help),
            Key::Char('p') => match self.screens.top().chosen_player() {
                Some(player) => Action::Open(Route::Profile(player)),
                None => Action::Stay,
            },
            Key::Char('c') => {
                if let Some(text) = self.screens.top().text_to_copy() {
                    self.cx.copy(text);
                }
                Action::Stay
            }
            _ if matches!(pressed, Key::Char(c) if !c.is_ascii()) => {
                self.cx.inform(Message::OtherScript);
                Action::Stay
            }
            _ => Action::Stay,
        }
    }

    /// Handles a key while a question is open. Any key but an answer closes the card, and one that
    /// moves also makes its move.
    fn answer(&mut self, question: Question, if_yes: Action, key: Key, pressed: Key) -> Action {
        let is_about_azerty = matches!(if_yes, Action::UseAzerty);
        match (key.lowercase(), question.inviter()) {
            (Key::Char('y'), _) => if_yes,
            (Key::Enter, _) if is_about_azerty => if_yes,
            // A hand that goes on playing must not close the card, and then quit with its next q.
            (Key::Char('z' | 'q' | 's' | 'd'), _) if is_about_azerty => {
                if_yes.if_confirmed(question)
            }
            (Key::Char('b'), Some(inviter)) => race_offers::block(inviter, &self.cx),
            _ if key.move_on_board().is_some() => self.action_for(key, pressed),
            _ => Action::Stay,
        }
    }
}

const TIME_TO_SELECT: Millis = 10 * SECOND;

impl App {
    /// Whether the terminal should report the mouse. On a screen with text to copy, it is left to
    /// the terminal to select that text. A player who came by mouse may have no other way back, so
    /// they lose it only for a while after a drag.
    pub fn wants_mouse(&self) -> bool {
        let is_expected = !self.is_using_mouse && self.screens.top().is_for_copying();
        let may_select = is_expected || self.cx.now() < self.selecting_until;
        let is_for_selecting = may_select && self.screens.top().text_to_copy().is_some();
        self.cx.preferences().mouse && !is_for_selecting
    }

    /// Handles a gesture, which mostly presses a key. Returns an error if that ends the session.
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
        let mut choose = |key| drop(self.screens.top_mut().input(key, &mut self.cx));
        match target {
            MouseTarget::Key(key) => return Some(key),
            MouseTarget::Card => {}
            _ if self.question.is_some() => return Some(Key::Escape),
            MouseTarget::RowToOpen(index) => {
                choose(Key::ClickRow(index as u32));
                return Some(Key::Enter);
            }
            MouseTarget::RowToChoose(index) => choose(Key::ClickRow(index as u32)),
            MouseTarget::Tab(index) => choose(Key::ClickTab(index as u32)),
            MouseTarget::Board(area) => return edge_at(position, area).map(Key::Arrow),
            MouseTarget::TextToCopy => {}
        }
        None
    }
}

/// Returns the edge of a board that a position is near, within a quarter of its size. Some touch
/// screens send a swipe as the wheel, so that a tap is their only way to move.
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
