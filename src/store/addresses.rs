//! The address that each player last came from, for as long as it is kept.

use std::net::IpAddr;

use super::value::values;
use super::{Result, Sql};
use crate::model::id::PlayerId;
use crate::model::player::{ADDRESS_KEPT_FOR, LastAddress};
use crate::model::time::Timestamp;

impl Sql {
    pub(super) async fn put_addresses(
        &mut self,
        addresses: &[(PlayerId, IpAddr)],
        now: Timestamp,
    ) -> Result<()> {
        let text = "INSERT INTO last_addresses (player, address, seen_at) {rows}
                    ON CONFLICT (player)
                    DO UPDATE SET address = excluded.address, seen_at = excluded.seen_at";
        let rows = addresses
            .iter()
            .map(|&(player, address)| values![player, address, now]);
        self.run_many(text, rows.collect()).await.map(drop)
    }

    pub async fn last_address(
        &mut self,
        player: PlayerId,
        now: Timestamp,
    ) -> Result<Option<LastAddress>> {
        let text = "SELECT address, seen_at FROM last_addresses WHERE player = ? AND seen_at > ?";
        let found = self.rows(text, values![player, now - ADDRESS_KEPT_FOR], |row| {
            Ok(LastAddress {
                address: row.get()?,
                at: row.get()?,
            })
        });
        Ok(found.await?.pop())
    }

    /// Latest first.
    pub async fn players_last_at(
        &mut self,
        address: IpAddr,
        now: Timestamp,
    ) -> Result<Vec<PlayerId>> {
        let text = "SELECT player FROM last_addresses WHERE address = ? AND seen_at > ?
                    ORDER BY seen_at DESC";
        self.column(text, values![address, now - ADDRESS_KEPT_FOR])
            .await
    }

    /// A row that a save is writing is left out, and not waited for.
    pub async fn delete_old_addresses(&mut self, now: Timestamp) -> Result<()> {
        let text = format!(
            "DELETE FROM last_addresses WHERE player IN
                (SELECT player FROM last_addresses WHERE seen_at <= ? {})",
            self.for_update_unless_locked()
        );
        self.run(&text, values![now - ADDRESS_KEPT_FOR]).await
    }
}
