//! What the app asks before it acts.

use super::frame::Frame;
use super::hint::{self, KeyHint, KeyHints};
use super::popup;
use crate::model::id::PlayerId;
use crate::text::{Message, Text};

const YES: KeyHint = KeyHint::letter("y", Message::KeyYes);
const NO: KeyHint = KeyHint::letter("n", Message::KeyNo);
const ANSWERS: KeyHints = &[YES, NO];
const INVITATION_ANSWERS: KeyHints = &[YES, NO, hint::BLOCK];

/// A stray key must not commit a player to anything, so only `y` says yes.
pub(super) struct Question {
    title: Text,
    text: Text,
    /// The player whom `b` blocks.
    inviter: Option<PlayerId>,
}

impl Question {
    pub fn new(title: impl Into<Text>, text: impl Into<Text>) -> Question {
        Question {
            title: title.into(),
            text: text.into(),
            inviter: None,
        }
    }

    pub fn new_game() -> Question {
        Question::new(Message::AskNewGame, Message::AskNewGameText)
    }

    pub fn use_azerty() -> Question {
        Question::new(Message::AskAzerty, Message::AskAzertyText)
    }

    pub fn with_inviter(self, inviter: Option<PlayerId>) -> Question {
        Question { inviter, ..self }
    }

    pub fn inviter(&self) -> Option<PlayerId> {
        self.inviter
    }

    pub fn view(&self, frame: &mut Frame) {
        let answers = self.inviter.map_or(ANSWERS, |_| INVITATION_ANSWERS);
        popup::view(frame, self.title.clone(), self.text.clone(), answers);
    }
}
