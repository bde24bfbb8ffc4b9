//! Bans.

use super::value::values;
use super::{Result, Sql, StoreError};
use crate::model::ban::{Ban, BanExpiry, BanTarget};
use crate::model::time::Timestamp;

const COLUMNS: &str = "target, ends_at, reason";

fn table_for(target: &BanTarget) -> &'static str {
    match target {
        BanTarget::Key(_) => "key_bans",
        BanTarget::Player(_) | BanTarget::Range(_) => "bans",
    }
}

impl Sql {
    pub async fn bans(&mut self) -> Result<Vec<(BanTarget, Ban)>> {
        let text = format!("SELECT {COLUMNS} FROM bans UNION ALL SELECT {COLUMNS} FROM key_bans");
        self.rows(&text, values![], |row| {
            let target = row.get::<String>()?.parse();
            let ban = Ban {
                expiry: BanExpiry(row.nonzero(Timestamp)?),
                reason: row.get()?,
            };
            Ok((target.map_err(|_| StoreError::Damaged("ban"))?, ban))
        })
        .await
    }

    pub async fn ban(&mut self, target: &BanTarget, ban: &Ban) -> Result<()> {
        let text = format!(
            "INSERT INTO {} ({COLUMNS}) VALUES (?, ?, ?) ON CONFLICT (target)
             DO UPDATE SET ends_at = excluded.ends_at, reason = excluded.reason",
            table_for(target)
        );
        let ends_at = ban.expiry.0.unwrap_or_default();
        let row = values![target.to_string(), ends_at, ban.reason.as_str()];
        self.run(&text, row).await
    }

    pub async fn unban(&mut self, target: &BanTarget) -> Result<()> {
        let text = format!("DELETE FROM {} WHERE target = ?", table_for(target));
        self.run(&text, values![target.to_string()]).await
    }

    pub async fn delete_ended_bans(&mut self, now: Timestamp) -> Result<()> {
        for table in ["bans", "key_bans"] {
            let text = format!("DELETE FROM {table} WHERE ends_at BETWEEN 1 AND ?");
            self.run(&text, values![now]).await?;
        }
        Ok(())
    }
}
