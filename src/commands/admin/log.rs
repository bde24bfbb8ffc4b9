//! `admin log`.

use serde_json::{Value, json};

use super::{AdminContext, RunAsAdmin};
use crate::commands::command::{Answer, CommandError, answer_list, table};
use crate::commands::player_json;
use crate::commands::usage::number_in;
use crate::model::admin_log::{AdminAction, LogEntry};
use crate::service::moderate;
use crate::text::table::{Cell, Table};

const KEY_CHARS: usize = 6;

/// List what admins have done, newest first
#[derive(clap::Args)]
pub(crate) struct LogCommand {
    /// How many
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = number_in::<1, 10_000>)]
    limit: u16,
}

impl RunAsAdmin for LogCommand {
    async fn run(self, cx: &AdminContext) -> Result<Answer, CommandError> {
        let entries = moderate::log(&cx.admin, self.limit.into()).await?;
        let answer = |entries: &[LogEntry]| Answer::list(text(entries), entries, object);
        Ok(answer_list(cx.admin.services(), entries, answer).await)
    }
}

pub(super) fn text(entries: &[LogEntry]) -> Table {
    table(entries)
        .text("WHEN (UTC)", |it| it.at.to_string())
        .text("ADMIN", |it| it.admin.clone())
        .text("KEY", |it| Cell::optional(it.key.as_deref().map(short_key)))
        .text("ACTION", |it| describe(&it.action))
        .or_else("No admin has done anything yet.")
}

/// An admin chooses their own name, so only their key tells them apart.
fn short_key(fingerprint: &str) -> String {
    let hash = fingerprint.trim_start_matches("SHA256:");
    hash.chars().take(KEY_CHARS).collect()
}

/// `ban ada (until further notice). Reason: spam`.
fn describe(action: &AdminAction) -> String {
    let mut text = format!("{} {}", action.command, action.target);
    if !action.detail.is_empty() {
        text += &format!(" ({})", action.detail);
    }
    if let Some(reason) = action.reason.text() {
        text += &format!(". Reason: {reason}");
    }
    text
}

pub(super) fn object(entry: &LogEntry) -> Value {
    let mut object = player_json::action(entry);
    object["admin"] = json!(entry.admin);
    object["key"] = json!(entry.key);
    object
}
