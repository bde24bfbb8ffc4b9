//! Shows what the player has asked to share, for a terminal that does not let the game copy it.

use super::prelude::*;
use crate::tui::components::TextPage;

pub(crate) fn open(text: String) -> impl Screen {
    TextPage::new(Message::TitleShare)
        .paragraph_to_copy(StyleRole::Plain, text)
        .gap()
        .paragraph(StyleRole::Faint, Message::ShareHint)
}

pub(crate) fn open_link(link: String) -> impl Screen {
    TextPage::new(Message::TitleShareGame)
        .paragraph(StyleRole::Plain, Message::ShareGameHint)
        .gap()
        .paragraph_to_copy(StyleRole::Accent, link)
}

pub(crate) fn open_race(command: String) -> impl Screen {
    TextPage::new(Message::TitleShareGame)
        .paragraph(StyleRole::Plain, Message::ShareRaceHint)
        .gap()
        .paragraph_to_copy(StyleRole::Accent, command)
}
