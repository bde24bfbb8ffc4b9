//! `admin who`.

use serde_json::json;

use super::{AdminContext, RunAsAdmin};
use crate::commands::command::{Answer, CommandError, answer_list, table};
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
    let object = |entry: &RosterEntry| {
        json!({
            "name": entry.name,
            "address": entry.address,
            "seconds": (now - entry.since) / SECOND,
            "server": entry.server,
        })
    };
    let table = table(everyone)
        .player(|it| &it.name)
        .text("ADDRESS", |it| it.address.to_string())
        .number("FOR", |it| clock(now - it.since))
        .number("SERVER", |it| it.server.0.to_string())
        .or_else("Nobody is playing.");
    Answer::list(table, everyone, object)
}
