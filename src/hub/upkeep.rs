//! Housekeeping: whatever falls due with time.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::sleep;

use super::Hub;
use crate::model::time::{MINUTE, Millis, Timestamp};
use crate::store::StoreError;

const PERIOD: Duration = Duration::from_millis(250);
/// A server that is cut off for longer than this reloads its leaderboards.
const JOURNAL_LIFE: Millis = 5 * MINUTE;

impl Hub {
    pub(super) async fn keep_house(self: Arc<Hub>) {
        let mut swept_at = self.now();
        loop {
            sleep(PERIOD).await;
            let now = self.now();
            let mut done = self.settle().await;
            if (now - swept_at).abs() >= MINUTE {
                swept_at = now;
                done = done.and(self.sweep(now).await);
            }
            // All of it is tried again, and the saver already reports an outage.
            if let Err(error) = done {
                tracing::debug!(%error, "housekeeping failed");
            }
        }
    }

    /// What players are waiting to see.
    async fn settle(&self) -> Result<(), StoreError> {
        self.tidy_lobbies().await?;
        self.lift_ended_bans().await?;
        let misranked: Vec<_> = self.state.lock().misranked.iter().copied().collect();
        for player in misranked {
            let mut change = self.begin().await?;
            change.rerank(player).await?;
            let _turn = change.commit_and_keep_turn().await?;
            self.state.lock().misranked.remove(&player);
        }
        Ok(())
    }

    /// What only takes up room.
    async fn sweep(&self, now: Timestamp) -> Result<(), StoreError> {
        self.door.lock().tidy(now);
        {
            let mut state = self.state.lock();
            state.rankings.drop_past(now.day());
            state.drop_past_races(now);
        }
        let expired = self.store.read().await?.expired_games(now).await?;
        if expired.is_empty() && !self.store.is_shared() {
            return Ok(());
        }
        let mut change = self.begin().await?;
        change.sql.mark_ended(&expired).await?;
        if self.store.is_shared() {
            change.sql.trim_journal(now + -JOURNAL_LIFE).await?;
        }
        change.commit().await
    }
}
