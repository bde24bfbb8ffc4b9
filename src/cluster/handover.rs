//! Making this server the owner of a stored game.
//!
//! A claim raises the game's epoch, and the database refuses a save from an earlier epoch. So a
//! game has one owner, even if the last one is frozen and never lets go.

use std::time::Duration;

use tokio::time::{Instant, sleep};

use super::Cluster;
use super::event::Event;
use super::replica::Replica;
use super::transaction::Transaction;
use crate::model::id::{GameId, PlayerId, ServerId};
use crate::model::record::{GameRecord, GameSlot};
use crate::store::{StoreError, StoredGame};

/// How long another server has to save a game and let go of it.
const HANDOVER_TIMEOUT: Duration = Duration::from_secs(2);
const POLL_EVERY: Duration = Duration::from_millis(25);
const ATTEMPTS: usize = 3;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ClaimError {
    #[error("other servers claimed the game first each time")]
    Contested,
    #[error(transparent)]
    Store(#[from] StoreError),
}

/// The player's stored game to resume in a slot, now owned by this server.
pub(crate) async fn claim_game(
    cluster: &Cluster,
    replica: &dyn Replica,
    player: PlayerId,
    slot: GameSlot,
) -> Result<Option<GameRecord>, ClaimError> {
    for _ in 0..ATTEMPTS {
        let mut earlier = cluster
            .store
            .read()
            .await?
            .games_in_slot(player, slot)
            .await?;
        let Some(StoredGame { record, holder }) = earlier.pop() else {
            return Ok(None);
        };
        if !cluster.shared && earlier.is_empty() {
            return Ok(Some(record));
        }
        if let Some(holder) = holder.filter(|&holder| replica.is_alive(holder)) {
            ask_for(cluster, replica, record.id, holder).await?;
        }
        let mut transaction = Transaction::begin(cluster, replica).await?;
        // Two servers can each start a game in one slot at once. The earlier game ends here.
        for game in earlier {
            transaction.sql().end_game(game.record.id).await?;
            transaction.publish(Event::GameSuperseded(game.record.id));
        }
        let claimed = transaction
            .sql()
            .claim(record.id, record.epoch, cluster.server)
            .await?;
        transaction.commit().await?;
        if claimed.as_ref().is_some_and(GameRecord::is_resumable) {
            return Ok(claimed);
        }
    }
    Err(ClaimError::Contested)
}

/// Asks `holder` to let go of a game, and waits until it has or its time is up.
async fn ask_for(
    cluster: &Cluster,
    replica: &dyn Replica,
    game: GameId,
    holder: ServerId,
) -> Result<(), StoreError> {
    let mut transaction = Transaction::begin(cluster, replica).await?;
    transaction.publish(Event::GameWanted(game));
    transaction.commit().await?;

    let deadline = Instant::now() + HANDOVER_TIMEOUT;
    while Instant::now() < deadline {
        sleep(POLL_EVERY).await;
        let stored = cluster.store.read().await?.game(game).await?;
        if stored.is_none_or(|stored| stored.holder != Some(holder)) {
            break;
        }
    }
    Ok(())
}
