//! `admin who`.

use serde_json::{Value, json};

use crate::commands::command::{Answer, Command, CommandContext, CommandError};
use crate::commands::table::table;
use crate::model::presence::RosterEntry;
use crate::model::time::{SECOND, Timestamp};
use crate::service::moderate::{self, Admin};
use crate::text::format::clock;

/// List who is playing, and from where
#[derive(clap::Args)]
pub(crate) struct WhoCommand;

impl Command for WhoCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let everyone = moderate::who(Admin::check(cx.session)?).await?;
        let now = cx.session.services().now();
        Ok(cx
            .answer_list(everyone, move |everyone| answer(everyone, now))
            .await)
    }
}

fn answer(everyone: &[RosterEntry], now: Timestamp) -> Answer {
    let cells = |entry: &RosterEntry| {
        [
            entry.name.to_string(),
            entry.address.to_string(),
            clock(now - entry.since),
            entry.server.0.to_string(),
        ]
    };
    let object = |entry: &RosterEntry| {
        json!({
            "name": entry.name,
            "address": entry.address,
            "seconds": (now - entry.since) / SECOND,
            "server": entry.server,
        })
    };
    let headings = ["NAME", "ADDRESS", ">FOR", ">SERVER"];
    let text = table(headings, everyone.iter().map(cells), "Nobody is playing.");
    Answer::new(text, Value::from_iter(everyone.iter().map(object)))
}
