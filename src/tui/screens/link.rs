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
    let effect = format!(
        "Its SSH key will then play as {name} too. The code works once; keep it to yourself."
    );
    Ok(TextPage::new("link")
        .paragraph(
            StyleRole::Plain,
            "On your other machine, within 10 minutes, run:",
        )
        .gap()
        .paragraph(StyleRole::Accent, format!("{ssh} link {code}"))
        .gap()
        .paragraph(StyleRole::Plain, effect)
        .gap()
        .paragraph(
            StyleRole::Faint,
            "The commands keys, unlink and forget manage what is linked.",
        ))
}
