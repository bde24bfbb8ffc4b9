//! `keys`.

use serde_json::json;

use super::command::{Answer, Command, CommandContext, CommandError, table};
use crate::model::credential::LinkedCredential;
use crate::service::link;
use crate::text::table::Cell;

/// List the keys and passes that play as you
#[derive(clap::Args)]
pub(crate) struct KeysCommand;

impl Command for KeysCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let all = link::credentials(cx.session).await?;
        let is_current = |linked: &LinkedCredential| linked.credential == *cx.session.credential();

        let object = |linked: &LinkedCredential| {
            json!({
                "fingerprint": linked.credential.label(),
                "kind": linked.credential.kind(),
                "current": is_current(linked),
            })
        };
        let table = table(&all)
            .text("FINGERPRINT", |it| it.credential.label().to_owned())
            .text("ADDED (UTC)", |it| it.added_at.to_string())
            .text("", |it| Cell::optional(is_current(it).then_some("in use")));
        Ok(Answer::list(table.build(), &all, object))
    }
}
