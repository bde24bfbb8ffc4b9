//! The record of what admins have done.

use super::admin_reason::AdminReason;
use super::id::{LogEntryId, PlayerId};
use super::time::Timestamp;

/// What an admin did. It is kept as words, since it outlives what it names.
#[derive(Clone, Debug)]
pub(crate) struct AdminAction {
    /// The word after `admin`.
    pub command: String,
    /// As the command would take it: a name, a range, a game's id.
    pub target: String,
    /// Whatever else the answer said, such as a game's mode and score.
    pub detail: String,
    /// Whom it was done to.
    pub player: Option<PlayerId>,
    pub reason: AdminReason,
}

impl AdminAction {
    pub fn new(command: &str, target: impl ToString, reason: &AdminReason) -> AdminAction {
        AdminAction {
            command: command.to_owned(),
            target: target.to_string(),
            detail: String::new(),
            player: None,
            reason: reason.clone(),
        }
    }

    pub fn with_detail(self, detail: impl ToString) -> AdminAction {
        AdminAction {
            detail: detail.to_string(),
            ..self
        }
    }

    pub fn done_to(self, player: impl Into<Option<PlayerId>>) -> AdminAction {
        AdminAction {
            player: player.into(),
            ..self
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct LogEntry {
    pub id: LogEntryId,
    pub at: Timestamp,
    /// The name that the admin had then.
    pub admin: String,
    /// The fingerprint of their key. An admin on the server's own host has none.
    pub key: Option<String>,
    pub action: AdminAction,
}

/// What the log calls a player who has been erased.
pub(crate) fn erased_name(player: PlayerId) -> String {
    format!("deleted player {player}")
}
