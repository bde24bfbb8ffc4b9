//! Asks for the player's new name.

use super::prelude::*;
use crate::service::account;
use crate::tui::components::{Prompt, PromptText};

const TEXT: PromptText = PromptText {
    title: "name",
    question: "What should others call you?",
    hint: "Any script, no spaces, and 2 to 16 cells wide. A character like 明 takes two.",
};

pub(crate) fn open() -> impl Screen {
    Prompt::new(&TEXT, rename)
}

fn rename(text: &str, cx: &mut Context) -> Action {
    let session = cx.session().clone();
    let text = text.to_owned();
    Action::run(async move {
        let name = account::rename(&session, &text).await?;
        Ok(Action::ReturnToGame(format!("You are now {name}.")))
    })
}
