//! `admin bans`.

use serde_json::{Value, json};

use crate::commands::command::{Answer, Command, CommandContext, CommandError};
use crate::commands::table::table;
use crate::model::time::SECOND;
use crate::service::moderate::Admin;
use crate::service::moderate::bans::{self, NamedBan};

/// List the bans
#[derive(clap::Args)]
pub(crate) struct BansCommand;

impl Command for BansCommand {
    async fn run(self, cx: &CommandContext<'_>) -> Result<Answer, CommandError> {
        let all = bans::list(Admin::check(cx.session)?).await;
        Ok(cx.answer_list(all, answer).await)
    }
}

fn answer(all: &[NamedBan]) -> Answer {
    let cells = |ban: &NamedBan| [ban.target.clone(), ban.expiry.to_string()];
    let object = |ban: &NamedBan| {
        let unix_seconds = ban.expiry.0.map(|until| until.0 / SECOND);
        json!({ "target": ban.target, "until": unix_seconds })
    };
    let text = table(["BANNED", ""], all.iter().map(cells), "Nobody is banned.");
    Answer::new(text, Value::from_iter(all.iter().map(object)))
}
