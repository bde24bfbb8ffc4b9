//! Who will not race whom.

use super::value::values;
use super::{Result, Sql};
use crate::model::id::PlayerId;
use crate::model::offer::MAX_BLOCKS;

impl Sql {
    pub async fn blocked_by(&mut self, player: PlayerId) -> Result<Vec<PlayerId>> {
        let text = "SELECT blocked FROM blocks WHERE player = ?";
        self.column(text, values![player]).await
    }

    /// All whom a player blocks, and as many of those who block them. Any others are only shown the
    /// player's offers, and cannot accept them.
    pub async fn avoided_by(&mut self, player: PlayerId) -> Result<Vec<PlayerId>> {
        let text = "SELECT blocked FROM blocks WHERE player = ? UNION SELECT player FROM
                    (SELECT player FROM blocks WHERE blocked = ? LIMIT ?) AS blockers";
        self.column(text, values![player, player, MAX_BLOCKS]).await
    }

    pub async fn block(&mut self, player: PlayerId, other: PlayerId) -> Result<()> {
        let text = "INSERT INTO blocks (player, blocked) VALUES (?, ?) ON CONFLICT DO NOTHING";
        self.run(text, values![player, other]).await
    }

    pub async fn unblock(&mut self, player: PlayerId, other: PlayerId) -> Result<()> {
        let text = "DELETE FROM blocks WHERE player = ? AND blocked = ?";
        self.run(text, values![player, other]).await
    }

    /// Whoever blocked the joiner blocks the host, who gets as many of the joiner's blocks as there
    /// is room for.
    pub(super) async fn merge_blocks(&mut self, joiner: PlayerId, host: PlayerId) -> Result<()> {
        let text = "INSERT INTO blocks (player, blocked)
                    SELECT player, ? FROM blocks WHERE blocked = ? AND player <> ?
                    ON CONFLICT DO NOTHING";
        self.run(text, values![host, joiner, host]).await?;
        let room = MAX_BLOCKS.saturating_sub(self.blocked_by(host).await?.len());
        let text = "INSERT INTO blocks (player, blocked)
                    SELECT ?, blocked FROM blocks WHERE player = ? AND blocked <> ?
                    AND blocked NOT IN (SELECT blocked FROM blocks WHERE player = ?) LIMIT ?";
        self.run(text, values![host, joiner, host, host, room])
            .await
    }
}
