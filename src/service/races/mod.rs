//! Races. Each change reads a race under its lock, applies a step of the model, and writes it back.
//! A player is in one race at a time: they have one offer, one place in a lobby, or one run.

pub(super) mod advance;
pub(crate) mod ghosts;
pub(crate) mod lobby;
pub(crate) mod offers;
pub(crate) mod results;
pub(crate) mod running;
#[cfg(test)]
mod simulation;

use super::error::RequestError;
use super::play::latest::Latest;
use super::session::{PlayerSession, Viewer};
use super::site::admission::{self, NewGamePermit};
use super::subscription::Subscription;
use super::{Result, Services, accounts};
use crate::cluster::{Event, Transaction};
use crate::model::id::{PlayerId, RaceId};
use crate::model::play::{RankStatus, Topic};
use crate::model::races::{Race, Room, Runner};
use crate::store::{LockKey, StoreError};

/// Subscribes a watcher to a race. Unlike [`subscribe`], this holds no place in a lobby.
pub(crate) fn watch(session: &PlayerSession, race: RaceId) -> Subscription {
    Subscription::as_onlooker(session, Topic::Race(race))
}

/// Subscribes an entrant to a race. The subscription holds their place in its lobby.
pub(crate) fn subscribe(session: &PlayerSession, race: RaceId) -> Subscription {
    Subscription::new(session, Topic::Race(race))
}

/// Whether the player has an offer, or is in a race that is not settled.
pub(super) fn is_entered(services: &Services, player: PlayerId) -> bool {
    let engagement = services.engagement(player);
    engagement.offer.is_some() || engagement.is_unsettled
}

/// Returns a race that is in memory: one that is on, is being shown, or has only just ended.
pub(crate) fn current(viewer: Viewer, id: RaceId) -> Option<Race> {
    viewer.services().core.race(id)
}

/// Brings a screen's copy of a race and its runners up to date.
pub(crate) fn catch_up(viewer: Viewer, race: &mut Race, runners: &mut Vec<Runner>) {
    viewer
        .services()
        .core
        .catch_up_with_race(race, runners, viewer.services().now());
}

/// Applies one step to a race, in a transaction of its own. Returns `None` if the race is gone.
async fn change<T>(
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

/// Locks a race, and returns it with all that this server knows of it, or `None` if it is gone.
async fn lock(
    services: &Services,
    transaction: &mut Transaction<'_>,
    id: RaceId,
) -> Result<Option<Race>, StoreError> {
    transaction.lock(LockKey::Race(id)).await?;
    let stored = transaction.sql().race(id).await?;
    Ok(services.core.reconcile(id, stored))
}

async fn write(transaction: &mut Transaction<'_>, race: Race) -> Result<(), StoreError> {
    transaction.sql().put_race(&race).await?;
    transaction.publish(Event::Race(Box::new(race)));
    Ok(())
}

/// Sends every server a race as it is now stored, together with the next race of its room.
pub(super) async fn publish_results(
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

/// Starts a transaction in which the player is free for a new race. Their offer is closed with it,
/// and they have left any lobby but that of `room`.
async fn begin_entering<'a>(
    session: &'a PlayerSession,
    room: Option<&Room>,
) -> Result<Transaction<'a>> {
    let services = session.services();
    let player = session.player();
    let other_lobby = || {
        let (id, its_room) = services.engagement(player).lobby?;
        (Some(&its_room) != room).then_some(id)
    };
    check_not_running(services, player)?;
    if let Some(challenge) = running_challenge(services, player).await {
        return Err(RequestError::InChallenge(challenge));
    }
    if let Some(lobby) = other_lobby() {
        let leave = |race: &mut Race| race.gather(|it| it.player == player, services.now());
        change(services, lobby, leave).await?;
    }
    let mut transaction = accounts::begin_change(session).await?;
    if services.core.offer_of(player).is_some() {
        transaction.lock(LockKey::Offers).await?;
        transaction.publish(Event::OfferClosed { player });
    }
    check_not_running(services, player)?;
    match other_lobby() {
        Some(_) => Err(RequestError::Contested),
        None => Ok(transaction),
    }
}

/// Counts a player's request for a race as a new game of their address, and refuses it on a server
/// that is draining. The race itself starts later, in [`offers`] or in [`advance`].
fn permit_new_race(session: &PlayerSession) -> Result<NewGamePermit> {
    let services = session.services();
    if services.is_draining() {
        return Err(RequestError::Draining);
    }
    admission::permit_new_game(services, session.address())
}

async fn running_challenge(services: &Services, player: PlayerId) -> Option<RaceId> {
    let games = Latest::of(services, player).games_in_progress().await;
    let mut challenges = games
        .iter()
        .filter(|it| it.rank_status == RankStatus::Challenge);
    challenges.find_map(|record| record.kind.race())
}

fn check_not_running(services: &Services, player: PlayerId) -> Result<()> {
    match services.engagement(player).running {
        Some(race) => Err(RequestError::InRace(race)),
        None => Ok(()),
    }
}
