//! What the app does with a key: the screen has it first, and then the keys that work everywhere.

use super::App;
use crate::client::StopReason;
use crate::model::preferences::{KeyLayout, PreferenceChange};
use crate::term::Key;
use crate::text::Message;
use crate::tui::action::Action;
use crate::tui::key_layout;
use crate::tui::question::Question;
use crate::tui::route::Route;

impl App {
    /// Whether `q` would ask to leave, and not be typed or move.
    pub fn quits_on_q(&self) -> bool {
        !self.screens.top().takes_text() && self.cx.preferences().keys == KeyLayout::Qwerty
    }

    /// Returns an error if the key ends the session.
    pub fn press(&mut self, pressed: Key) -> Result<(), StopReason> {
        let key = match pressed {
            Key::Interrupt => return Err(StopReason::Quit),
            _ if self.screens.top().takes_text() => pressed,
            Key::Pasted(_) => return Ok(()),
            _ => key_layout::translate(pressed, self.cx.preferences().keys),
        };
        self.is_using_mouse = false;
        self.handle_key(key, pressed)
    }

    /// `key` is what `pressed` means on the player's keyboard.
    pub(super) fn handle_key(&mut self, key: Key, pressed: Key) -> Result<(), StopReason> {
        self.cx.notices_mut().clear();
        self.cx.site_lines_mut().hide_welcome();
        if let Some((question, if_yes)) = self.question.take() {
            return self.answer(question, if_yes, key);
        }
        if !self.screens.top().takes_text()
            && let Some(action) = self.offers.input(key, &self.cx)
        {
            self.apply(action);
            return Ok(());
        }
        let action = match self.screens.top_mut().input(key, &mut self.cx) {
            Some(action) => action,
            None if pressed.lowercase() == Key::Char('z') && key == pressed => {
                Action::Ask(Question::UseAzerty)
            }
            None => self.global_key(key, pressed)?,
        };
        self.apply(action);
        self.cx.notices_mut().end_welcome();
        Ok(())
    }

    fn global_key(&mut self, key: Key, pressed: Key) -> Result<Action, StopReason> {
        Ok(match key.lowercase() {
            Key::Char('q') if self.is_racing() => Action::Ask(Question::LeaveRace),
            Key::Char('q') => return Err(StopReason::Quit),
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
        })
    }

    fn answer(&mut self, question: Question, if_yes: Action, key: Key) -> Result<(), StopReason> {
        match (&question, key.lowercase()) {
            (Question::NewGame, Key::Char('y')) => {
                self.screens.top_mut().start_new_game(&mut self.cx)
            }
            (Question::LeaveRace, Key::Char('y')) => return Err(StopReason::Quit),
            (Question::UseAzerty, Key::Char('y') | Key::Enter) => self
                .cx
                .change_preference(PreferenceChange::Keys(KeyLayout::Azerty)),
            // A hand that goes on playing must not close the card, and then quit with its next q.
            (Question::UseAzerty, Key::Char('z' | 'q' | 's' | 'd')) => {
                self.question = Some((question, if_yes))
            }
            (_, Key::Char('y')) => self.apply(if_yes),
            _ => {}
        }
        Ok(())
    }
}
