//! Asks which room to race friends in.

use super::prelude::*;
use crate::model::name::Name;
use crate::service::race::lobby;
use crate::tui::components::{Prompt, PromptText};

const TEXT: PromptText = PromptText {
    title: Message::TitleRaceFriends,
    question: Message::RoomQuestion,
    hint: Message::RoomHint,
};

/// It suggests the room that the player has just raced in, or else a new one.
pub(crate) fn open(cx: &Context) -> impl Screen + use<> {
    let suggestion = match lobby::last_room(cx.session()) {
        Some(room) => room.to_string(),
        // The digits make it unlikely that strangers are offered the same room.
        None => Name::generated(rand::random(), 1).to_string(),
    };
    Prompt::new(&TEXT, enter_room).suggesting(suggestion)
}

fn enter_room(text: &str, cx: &mut Context) -> Action {
    let Ok(room) = text.parse() else {
        cx.warn(Message::RoomRule);
        return Action::Stay;
    };
    Action::Open(Route::lobby(room))
}
