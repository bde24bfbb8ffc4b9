//! `admin who`.

use serde_json::{Value, json};

use super::{AdminContext, RunAsAdmin};
use crate::commands::command::{Answer, CommandError, answer_list};
use crate::commands::table::table;
use crate::model::presence::RosterEntry;
use crate::model::time::{SECOND, Timestamp};
use crate::service::moderate::roster;
use crate::text::format::clock;

/// List who is playing, and from where
#[derive(clap::Args)]
pub(crate) struct WhoCommand;

impl RunAsAdmin for WhoCommand {
    async fn run(self, cx: &AdminContext) -> Result<Answer, CommandError> {
        let services = cx.admin.services();
        let everyone = roster::everyone(&cx.admin).await.playing;
        let now = services.now();
        Ok(answer_list(services, everyone, move |everyone| answer(everyone, now)).await)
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
