//! Asks for the player's new name.

use super::prelude::*;
use crate::service::account;
use crate::tui::components::{Prompt, PromptText};

const TEXT: PromptText = PromptText {
    title: Message::TitleName,
    question: Message::NameQuestion,
    hint: Message::NameHint,
};

pub(crate) fn open() -> impl Screen {
    Prompt::new(&TEXT, rename)
}

fn rename(text: &str, cx: &mut Context) -> Action {
    let session = cx.session().clone();
    let text = text.to_owned();
    Action::run(async move {
        let name = account::rename(&session, &text).await?;
        Ok(Action::ReturnToGame(
            Message::NameChanged.with("name", &name),
        ))
    })
}
