//! Reading a race under its lock, and writing it back for every server to see.

use crate::cluster::{Event, Transaction};
use crate::model::id::RaceId;
use crate::model::race::Race;
use crate::service::Services;
use crate::store::{LockKey, StoreError};

/// Takes one step of a race, in a transaction of its own. `None` if the race is gone.
pub(super) async fn change<T>(
    services: &Services,
    id: RaceId,
    step: impl FnOnce(&mut Race) -> T,
) -> Result<Option<T>, StoreError> {
    let mut transaction = services.begin().await?;
    let Some(mut race) = lock(services, &mut transaction, id).await? else {
        return Ok(None);
    };
    services.core.gather(&mut race, services.now());
    let answer = step(&mut race);
    write(&mut transaction, race).await?;
    transaction.commit().await?;
    Ok(Some(answer))
}

/// Locks a race, and gives it with all that this server knows of it. `None` if it is gone.
pub(super) async fn lock(
    services: &Services,
    transaction: &mut Transaction<'_>,
    id: RaceId,
) -> Result<Option<Race>, StoreError> {
    transaction.lock(LockKey::Race(id)).await?;
    let stored = transaction.sql().race(id).await?;
    Ok(services.core.reconcile(id, stored))
}

pub(super) async fn write(transaction: &mut Transaction<'_>, race: Race) -> Result<(), StoreError> {
    transaction.sql().put_race(&race).await?;
    transaction.publish(Event::Race(Box::new(race)));
    Ok(())
}

/// Has every server that shows a race read it again, and the next race of its room.
pub(in crate::service) async fn publish_results(
    services: &Services,
    transaction: &mut Transaction<'_>,
    id: RaceId,
) -> Result<(), StoreError> {
    let is_current = services.core.race(id).is_some();
    let Some(race) = transaction.sql().race(id).await?.filter(|_| is_current) else {
        return Ok(());
    };
    if let Some(room) = race.room()
        && let Some(next) = transaction.sql().race_in_room(room).await?
        && next.id != id
    {
        // Without the lock, this could publish a lobby as it was before another server changed it.
        transaction.sql().lock(LockKey::Race(next.id)).await?;
        if let Some(next) = transaction.sql().race(next.id).await? {
            transaction.publish(Event::Race(Box::new(next)));
        }
    }
    transaction.publish(Event::Race(Box::new(race)));
    Ok(())
}
