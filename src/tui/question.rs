//! What the app asks before it acts.

use super::frame::Frame;
use super::hint::{KeyHint, KeyHints};
use super::popup;
use crate::model::name::Name;
use crate::text::Message;

const ANSWERS: KeyHints = &[
    KeyHint::letter("y", Message::KeyYes),
    KeyHint::letter("n", Message::KeyNo),
];

/// A stray key must not end a game, so only `y` says yes to that.
pub(super) enum Question {
    NewGame,
    LeaveRace,
    UseAzerty,
    RemoveRunner(Name),
}

impl Question {
    pub fn view(&self, frame: &mut Frame) {
        let (title, text) = match self {
            Question::NewGame => (Message::AskNewGame, Message::AskNewGameText.into()),
            Question::LeaveRace => (Message::AskLeaveRace, Message::AskLeaveRaceText.into()),
            Question::UseAzerty => (Message::AskAzerty, Message::AskAzertyText.into()),
            Question::RemoveRunner(name) => (
                Message::AskRemove,
                Message::AskRemoveText.with("name", name),
            ),
        };
        popup::view(frame, title, text, ANSWERS);
    }
}
