//! Shows the daily's result, for a terminal that does not let the game copy it.

use super::prelude::*;
use crate::tui::components::TextPage;

pub(crate) fn open(text: String) -> impl Screen {
    TextPage::new(Message::TitleShare)
        .paragraph_to_copy(StyleRole::Plain, text)
        .gap()
        .paragraph(StyleRole::Faint, Message::ShareHint)
}
