//! Asks which room to race friends in.

use super::prelude::*;
use crate::model::name::Name;
use crate::tui::components::{Prompt, PromptText};

const TEXT: PromptText = PromptText {
    title: Message::TitleRaceFriends,
    question: Message::RoomQuestion,
    hint: Message::RoomHint,
};

pub(crate) fn open() -> impl Screen {
    // The digits make it unlikely that strangers are offered the same room.
    let suggestion = Name::generated(rand::random(), 1);
    Prompt::new(&TEXT, enter_room).suggesting(suggestion.to_string())
}

fn enter_room(text: &str, cx: &mut Context) -> Action {
    let Ok(room) = text.parse() else {
        cx.warn(Message::RoomRule);
        return Action::Stay;
    };
    Action::Open(Route::lobby(room))
}
