//! The log of what admins have done.

use super::value::{Row, values};
use super::{Result, Sql};
use crate::model::admin_log::{AdminAction, LogEntry, erased_name};
use crate::model::id::PlayerId;
use crate::model::plain_text::safe_to_show;

const COLUMNS: &str = "id, made_at, admin, admin_key, command, target, detail, player, reason";
const NEWEST_FIRST: &str = "ORDER BY made_at DESC, id DESC";

fn read_entry(row: &mut Row) -> Result<LogEntry> {
    let text = |row: &mut Row| row.get().map(|text: String| safe_to_show(&text));
    Ok(LogEntry {
        id: row.get()?,
        at: row.get()?,
        admin: text(row)?,
        key: Some(text(row)?).filter(|key| !key.is_empty()),
        action: AdminAction {
            command: text(row)?,
            target: text(row)?,
            detail: text(row)?,
            player: row.nonzero(PlayerId)?,
            reason: row.get()?,
        },
    })
}

impl Sql {
    /// Adding an entry again is harmless.
    pub async fn add_to_log(&mut self, entry: &LogEntry) -> Result<()> {
        let text = format!(
            "INSERT INTO admin_log ({COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
             ON CONFLICT DO NOTHING"
        );
        let action = &entry.action;
        let row = values![
            entry.id,
            entry.at,
            &*entry.admin,
            entry.key.as_deref().unwrap_or_default(),
            &*action.command,
            &*action.target,
            &*action.detail,
            action.player.map_or(0, |player| player.0),
            action.reason.as_str(),
        ];
        self.run(&text, row).await
    }

    /// Newest first.
    pub async fn admin_log(&mut self, limit: usize) -> Result<Vec<LogEntry>> {
        let text = format!("SELECT {COLUMNS} FROM admin_log {NEWEST_FIRST} LIMIT ?");
        self.rows(&text, values![limit], read_entry).await
    }

    /// What has been done to a player, newest first.
    pub async fn admin_log_of(&mut self, player: PlayerId) -> Result<Vec<LogEntry>> {
        let text = format!("SELECT {COLUMNS} FROM admin_log WHERE player = ? {NEWEST_FIRST}");
        self.rows(&text, values![player], read_entry).await
    }

    /// Takes a player's names and scores out of the log. What was done, by whom and why stays.
    pub async fn erase_from_log(&mut self, player: PlayerId) -> Result<()> {
        let text = "UPDATE admin_log SET target = ?,
                        detail = CASE WHEN command = 'ban' THEN detail ELSE '' END
                    WHERE player = ?";
        self.run(text, values![erased_name(player), player]).await
    }
}
