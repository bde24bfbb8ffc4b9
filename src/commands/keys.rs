//! `keys`.

use serde_json::{Value, json};

use super::command::{Answer, Command, CommandContext, CommandError};
use super::table::table;
use crate::model::credential::LinkedCredential;
use crate::service::link;

/// List the keys and passes that play as you
#[derive(clap::Args)]
pub(crate) struct KeysCommand;

impl Command for KeysCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let all = link::credentials(cx.session).await?;
        let is_current = |linked: &LinkedCredential| linked.credential == *cx.session.credential();
        let cells = |linked: &LinkedCredential| {
            let note = if is_current(linked) { "in use" } else { "" };
            [
                linked.credential.label().to_owned(),
                linked.added_at.to_string(),
                note.to_owned(),
            ]
        };
        let object = |linked: &LinkedCredential| {
            json!({
                "fingerprint": linked.credential.label(),
                "kind": linked.credential.kind(),
                "current": is_current(linked),
            })
        };
        let text = table(
            ["FINGERPRINT", "ADDED (UTC)", ""],
            all.iter().map(cells),
            "",
        );
        Ok(Answer::new(text, Value::from_iter(all.iter().map(object))))
    }
}
