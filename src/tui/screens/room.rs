//! Asks which room to race friends in.

use super::prelude::*;
use crate::tui::components::{Prompt, PromptText};

const TEXT: PromptText = PromptText {
    title: "race friends",
    question: "What is the room called?",
    hint: "Make one up, like friday, or type the one that a friend gave you.",
};

pub(crate) fn open() -> impl Screen {
    Prompt::new(&TEXT, enter_room)
}

fn enter_room(text: &str, cx: &mut Context) -> Action {
    let Ok(room) = text.parse() else {
        cx.warn("A room's name is 1 to 20 letters, digits or hyphens.");
        return Action::Stay;
    };
    Action::Open(Route::lobby(Some(room)))
}
