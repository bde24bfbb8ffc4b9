//! Making this server the owner of players' games.
//!
//! A claim raises the game's epoch, and the database refuses a save from an earlier epoch. So a
//! game has one owner, even if the last one is frozen and never lets go.

use super::Cluster;
use super::event::Event;
use super::replica::Replica;
use super::transaction::Transaction;
use crate::model::id::{IdMap, ServerId, grouped};
use crate::model::play::{GameOrigin, GameRecord, GameToSave, StoredGame};
use crate::model::site::ServerLease;
use crate::store::{LockKey, Sql, StoreError};

/// A request for the player's stored game in the slot of `new`, or else for `new` itself.
#[derive(Clone)]
pub(crate) struct Claim {
    pub new: GameRecord,
    /// The servers that have had their time to let go of the game.
    pub asked: Vec<ServerId>,
}

pub(crate) enum ClaimOutcome {
    /// This server may now play the game.
    Claimed(Box<GameRecord>, GameOrigin),
    /// This server has the game open, and must first be asked to let go of it.
    HeldBy(ServerId),
    /// The game ended while it was being claimed.
    Contested,
}

/// Makes claims, each for another player, and returns their outcomes in order.
pub(crate) async fn claim_games(
    cluster: &Cluster,
    replica: &dyn Replica,
    claims: &[Claim],
) -> Result<Vec<ClaimOutcome>, StoreError> {
    // One server needs no claim, so its players can come back while saves fail.
    if !cluster.is_shared() {
        let stored = games_in_slots(&mut cluster.store.read_briefly().await?, claims).await?;
        if stored.iter().all(|in_slot| in_slot.len() <= 1) {
            let outcome = |(claim, mut in_slot): (&Claim, Vec<StoredGame>)| match in_slot.pop() {
                Some(stored) => ClaimOutcome::Claimed(stored.record.into(), GameOrigin::Stored),
                None => ClaimOutcome::Claimed(claim.new.clone().into(), GameOrigin::New),
            };
            return Ok(claims.iter().zip(stored).map(outcome).collect());
        }
    }

    let locks: Vec<_> = claims
        .iter()
        .map(|claim| LockKey::Player(claim.new.player))
        .collect();
    let mut transaction = Transaction::begin(cluster, replica, &locks).await?;
    let owners = owners_to_ask(cluster, replica, transaction.sql(), claims).await?;
    let unowned = claims
        .iter()
        .zip(&owners)
        .filter(|(_, owner)| owner.is_none());
    let unowned: Vec<_> = unowned.map(|(claim, _)| claim.clone()).collect();
    let mut taken = take_games(cluster, &mut transaction, &unowned)
        .await?
        .into_iter();
    transaction.commit().await?;
    let outcome = |owner| match owner {
        Some(owner) => ClaimOutcome::HeldBy(owner),
        None => taken
            .next()
            .flatten()
            .map_or(ClaimOutcome::Contested, |record| {
                ClaimOutcome::Claimed(record.into(), GameOrigin::Claimed)
            }),
    };
    Ok(owners.into_iter().map(outcome).collect())
}

/// Lists the stored games that each claim must consider, oldest first.
async fn games_in_slots(
    sql: &mut Sql,
    claims: &[Claim],
) -> Result<Vec<Vec<StoredGame>>, StoreError> {
    let slots: Vec<_> = claims
        .iter()
        .map(|it| (it.new.player, it.new.slot()))
        .collect();
    let mut stored = grouped(sql.games_in_slots(&slots).await?, |game| game.record.player);
    let of_claim = |claim: &Claim| stored.remove(&claim.new.player).unwrap_or_default();
    Ok(claims.iter().map(of_claim).collect())
}

/// Finds, for each claim, a live server that has a game open in the slot and has not been asked. A game
/// that has ended counts, since its player may just have started the next.
///
/// The leases alone do not say who is alive, since an outage of the database expires them all.
async fn owners_to_ask(
    cluster: &Cluster,
    replica: &dyn Replica,
    sql: &mut Sql,
    claims: &[Claim],
) -> Result<Vec<Option<ServerId>>, StoreError> {
    let mut open = Vec::new();
    if cluster.is_shared() {
        let players: Vec<_> = claims.iter().map(|claim| claim.new.player).collect();
        open = sql.open_games_of(&players).await?;
        open.retain(|game| game.holder != Some(cluster.server));
    }
    let servers = if open.is_empty() {
        Vec::new()
    } else {
        sql.servers().await?
    };
    let is_alive = |holder| {
        let mut with_lease = servers.iter().filter(|it| it.lease == ServerLease::Held);
        replica.is_alive(holder) || with_lease.any(|it| it.server == holder)
    };
    let open = grouped(open, |game| game.record.player);
    let owner = |Claim { new, asked }: &Claim| {
        let in_slot = open
            .get(&new.player)?
            .iter()
            .filter(|it| it.record.slot() == new.slot());
        let mut holders = in_slot.filter_map(|game| game.holder);
        holders.find(|&holder| is_alive(holder) && !asked.contains(&holder))
    };
    Ok(claims.iter().map(owner).collect())
}

/// Stores a game as open here for each claim, and returns it. A game that has just ended gives `None`.
async fn take_games(
    cluster: &Cluster,
    transaction: &mut Transaction<'_>,
    claims: &[Claim],
) -> Result<Vec<Option<GameRecord>>, StoreError> {
    let (mut new, mut stored) = (Vec::new(), IdMap::default());
    for (claim, mut earlier) in claims
        .iter()
        .zip(games_in_slots(transaction.sql(), claims).await?)
    {
        match earlier.pop() {
            Some(latest) => drop(stored.insert(latest.record.id, latest.holder)),
            None => new.push(GameToSave {
                record: claim.new.clone(),
                holder: Some(cluster.server),
                was_open: false,
            }),
        }
        // Servers that were out of touch can each have started a game in the slot. The latest stays.
        for StoredGame { record, .. } in earlier {
            transaction.sql().end_game(record.id).await?;
            transaction.publish(Event::Superseded { game: record.id });
        }
    }
    transaction.sql().save_games(&new).await?;
    let ids: Vec<_> = stored.keys().copied().collect();
    let claimed = transaction.sql().claim(&ids, cluster.server).await?;
    for record in claimed
        .iter()
        .filter(|it| matches!(stored.get(&it.id), Some(Some(_))))
    {
        transaction.publish_to_others(Event::Taken {
            game: record.id,
            epoch: record.epoch,
        });
    }
    let records = claimed
        .into_iter()
        .chain(new.into_iter().map(|game| game.record));
    let mut taken: IdMap<_, _> = records.map(|record| (record.player, record)).collect();
    Ok(claims
        .iter()
        .map(|claim| taken.remove(&claim.new.player))
        .collect())
}
