//! What belongs to the site as a whole: its servers, its secret and its bans.

use super::value::values;
use super::{Result, Sql, StoreError};
use crate::game::Seed;
use crate::model::ban::{BanExpiry, BanTarget};
use crate::model::id::ServerId;
use crate::model::time::Timestamp;

impl Sql {
    /// Numbers a starting server, and gives it the site's secret.
    pub async fn register_server(&mut self) -> Result<(ServerId, Seed)> {
        let text = "UPDATE site SET servers = servers + 1 RETURNING servers, secret";
        let mut rows = self
            .rows(text, values![], |row| Ok((row.get()?, row.get()?)))
            .await?;
        rows.pop().ok_or(StoreError::Damaged("site"))
    }

    pub async fn bans(&mut self) -> Result<Vec<(BanTarget, BanExpiry)>> {
        let bans = self.rows("SELECT target, ends_at FROM bans", values![], |row| {
            let target = row.get::<String>()?.parse();
            Ok((
                target.map_err(|_| StoreError::Damaged("ban"))?,
                BanExpiry(row.nonzero(Timestamp)?),
            ))
        });
        bans.await
    }

    pub async fn ban(&mut self, banned: BanTarget, expiry: BanExpiry) -> Result<()> {
        let text = "INSERT INTO bans (target, ends_at) VALUES (?, ?)
                    ON CONFLICT (target) DO UPDATE SET ends_at = excluded.ends_at";
        self.run(
            text,
            values![banned.to_string(), expiry.0.unwrap_or_default()],
        )
        .await
    }

    /// Says whether there was such a ban.
    pub async fn unban(&mut self, banned: BanTarget) -> Result<bool> {
        let text = "DELETE FROM bans WHERE target = ? RETURNING ends_at";
        Ok(self
            .value::<i64>(text, values![banned.to_string()])
            .await?
            .is_some())
    }
}
