//! Shows a code that links another machine's key to this player.

use super::prelude::*;
use crate::service::{account, link};
use crate::tui::components::TextPage;

/// `ssh` is the command that connects to this site.
pub(crate) async fn open(
    session: Arc<PlayerSession>,
    ssh: String,
) -> Result<impl Screen, RequestError> {
    let code = link::make_code(&session).await?;
    let name = account::profile(&session).name;
    Ok(TextPage::new(Message::TitleLink)
        .paragraph(StyleRole::Plain, Message::LinkInstruction)
        .gap()
        .paragraph_to_copy(StyleRole::Accent, format!("{ssh} link {code}"))
        .gap()
        .paragraph(StyleRole::Plain, Message::LinkEffect.with("name", &name))
        .gap()
        .paragraph(StyleRole::Faint, Message::LinkCommands))
}
