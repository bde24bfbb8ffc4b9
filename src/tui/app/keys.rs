//! What the app does with a key: the screen has it first, and then the keys that work everywhere.

use super::{App, race_offers};
use crate::client::StopReason;
use crate::model::preferences::KeyLayout;
use crate::term::Key;
use crate::text::Message;
use crate::tui::action::Action;
use crate::tui::key_layout;
use crate::tui::question::Question;
use crate::tui::route::Route;

impl App {
    /// Whether `q` would ask to leave, and not be typed or move.
    pub fn quits_on_q(&self) -> bool {
        !self.screens.top().kind().takes_text() && self.cx.preferences().keys == KeyLayout::Qwerty
    }

    /// Returns an error if the key ends the session.
    pub fn press(&mut self, pressed: Key) -> Result<(), StopReason> {
        let key = match pressed {
            Key::Interrupt => return Err(StopReason::Quit),
            _ if self.screens.top().kind().takes_text() => pressed,
            Key::Pasted(_) => return Ok(()),
            _ => key_layout::translate(pressed, self.cx.preferences().keys),
        };
        self.is_using_mouse = false;
        let handled = self.handle_key(key, pressed);
        self.cx.note_key(key);
        handled
    }

    /// `key` is what `pressed` means on the player's keyboard.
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

    /// Any key but an answer closes the card, and one that moves also makes its move.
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
