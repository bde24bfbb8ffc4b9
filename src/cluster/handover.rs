//! Making this server the owner of a player's game.
//!
//! A claim raises the game's epoch, and the database refuses a save from an earlier epoch. So a
//! game has one owner, even if the last one is frozen and never lets go.

use std::time::Duration;

use tokio::time::sleep;

use super::Cluster;
use super::event::Event;
use super::message::PeerRequest;
use super::replica::Replica;
use super::transaction::Transaction;
use crate::model::id::{PlayerId, ServerId};
use crate::model::play::{GameRecord, GameSlot, GameToSave, StoredGame};
use crate::store::{LockKey, Sql, StoreError};

/// The database is asked this often, since the owner may let go without a reply, as when it shuts
/// down.
const POLL_EVERY: Duration = Duration::from_millis(250);
/// How many other servers may be asked in turn.
const MAX_ASKED: usize = 3;

#[derive(Debug, thiserror::Error)]
pub(crate) enum ClaimError {
    #[error("other servers claimed the game first each time")]
    Contested,
    #[error(transparent)]
    Store(#[from] StoreError),
}

/// A game that this server may now play.
pub(crate) struct Claimed {
    pub record: GameRecord,
    /// Whether the database has the game as open here.
    pub is_stored_open: bool,
}

/// A game that needed no claim: one that is new, or that this server has already.
impl From<GameRecord> for Claimed {
    fn from(record: GameRecord) -> Claimed {
        Claimed {
            record,
            is_stored_open: false,
        }
    }
}

/// Claims the player's stored game in the slot of `new`, or else returns `new` itself.
pub(crate) async fn claim_game(
    cluster: &Cluster,
    replica: &dyn Replica,
    new: GameRecord,
) -> Result<Claimed, ClaimError> {
    let player = new.player;
    let slot = new.slot();
    // One server needs no claim, so its players can come back while saves fail.
    if !cluster.is_shared() {
        let mut stored = cluster
            .store
            .read()
            .await?
            .games_in_slot(player, slot)
            .await?;
        if stored.len() <= 1 {
            return Ok(stored.pop().map_or(new, |stored| stored.record).into());
        }
    }

    let mut asked = Vec::new();
    while asked.len() <= MAX_ASKED {
        let mut transaction = Transaction::begin(cluster, replica).await?;
        transaction.sql().lock(LockKey::Player(player)).await?;
        let owners = other_owners(cluster, replica, transaction.sql(), player, slot).await?;
        let Some(owner) = owners.into_iter().find(|owner| !asked.contains(owner)) else {
            let record = claim(cluster, &mut transaction, new).await?;
            transaction.commit().await?;
            return Ok(Claimed {
                record,
                is_stored_open: true,
            });
        };
        transaction.commit().await?;
        ask_to_release(cluster, replica, owner, player, slot).await?;
        asked.push(owner);
    }
    Err(ClaimError::Contested)
}

/// Lists the live servers that have a game open in the slot. A game that has ended counts, since
/// its player may just have started the next.
///
/// The leases alone do not say who is alive, since an outage of the database expires them all.
async fn other_owners(
    cluster: &Cluster,
    replica: &dyn Replica,
    sql: &mut Sql,
    player: PlayerId,
    slot: GameSlot,
) -> Result<Vec<ServerId>, StoreError> {
    let mut owners = Vec::new();
    for StoredGame { record, holder } in sql.open_games_of(player).await? {
        if let Some(holder) = holder.filter(|&holder| holder != cluster.server)
            && record.slot() == slot
            && cluster.is_shared()
            && (replica.is_alive(holder) || sql.holds_lease(holder).await?)
        {
            owners.push(holder);
        }
    }
    Ok(owners)
}

/// Waits until `owner` has saved the slot's game and let go of it, or its time is up.
async fn ask_to_release(
    cluster: &Cluster,
    replica: &dyn Replica,
    owner: ServerId,
    player: PlayerId,
    slot: GameSlot,
) -> Result<(), StoreError> {
    let released = async {
        loop {
            sleep(POLL_EVERY).await;
            let mut sql = cluster.store.read_briefly().await?;
            let owners = other_owners(cluster, replica, &mut sql, player, slot).await?;
            if !owners.contains(&owner) {
                return Ok(());
            }
        }
    };
    tokio::select! {
        _ = cluster.ask(vec![owner], PeerRequest::Release { player, slot }) => Ok(()),
        released = released => released,
    }
}

async fn claim(
    cluster: &Cluster,
    transaction: &mut Transaction<'_>,
    new: GameRecord,
) -> Result<GameRecord, ClaimError> {
    let mut earlier = transaction
        .sql()
        .games_in_slot(new.player, new.slot())
        .await?;
    let Some(latest) = earlier.pop() else {
        let game = GameToSave {
            record: new.clone(),
            holder: Some(cluster.server),
            was_open: false,
        };
        transaction.sql().save_games(&[game]).await?;
        return Ok(new);
    };
    // Servers that were out of touch can each have started a game in the slot. The latest stays.
    for game in earlier {
        transaction.sql().end_game(game.record.id).await?;
        transaction.publish(Event::Superseded {
            game: game.record.id,
        });
    }
    let claimed = transaction
        .sql()
        .claim(latest.record.id, cluster.server)
        .await?;
    let record = claimed.filter(GameRecord::is_resumable);
    let record = record.ok_or(ClaimError::Contested)?;
    if latest.holder.is_some() {
        transaction.publish_to_others(Event::Taken {
            game: record.id,
            epoch: record.epoch,
        });
    }
    Ok(record)
}
