//! Rooms: entering one, getting ready, hosting, and finding one to watch.

use super::{change, subscribe};
use crate::cluster::Transaction;
use crate::model::id::{PlayerId, RaceId};
use crate::model::races::{HostAction, LobbyError, Race, RaceFormat, Room, SERIES_BREAK};
use crate::service::session::{PlayerSession, Viewer};
use crate::service::site::admission;
use crate::service::subscription::Subscription;
use crate::service::{Result, Services, races};
use crate::store::{LockKey, StoreError};

/// Enters a room's race, or returns to it. The place in a lobby lasts as long as the subscription.
pub(crate) async fn enter(
    session: &PlayerSession,
    room: Room,
    is_ready: bool,
) -> Result<(Race, Subscription)> {
    let services = session.services();
    races::check_not_running(services, session.player())?;
    services.directory.check_room(&room)?;
    let permit = races::permit_new_race(session)?;
    let mut transaction = races::begin_entering(session, Some(&room)).await?;
    transaction.lock(LockKey::Room(&room)).await?;
    let mut race = race_to_enter(services, &mut transaction, &room).await?;
    let is_new = race.entrants.is_empty();
    let subscription = subscribe(session, race.id);
    services.core.gather(&mut race, services.now());
    let here = services.cluster.server();
    race.join(session.player(), here, is_ready, services.now())?;
    races::write(&mut transaction, race.clone()).await?;
    if is_new {
        transaction.sql().give_room_to(race.id, &room).await?;
    }
    transaction.commit().await?;
    permit.spend();
    Ok((race, subscription))
}

pub(crate) async fn toggle_ready(session: &PlayerSession, id: RaceId) -> Result<()> {
    let services = session.services();
    admission::count_change(session)?;
    let toggle = |race: &mut Race| race.toggle_ready(session.player(), services.now());
    change(services, id, toggle).await?;
    Ok(())
}

pub(crate) async fn act_as_host(
    session: &PlayerSession,
    id: RaceId,
    action: HostAction,
) -> Result<()> {
    let services = session.services();
    admission::count_change(session)?;
    let act = |race: &mut Race| race.act_as_host(session.player(), action, services.now());
    let acted = change(services, id, act).await?;
    Ok(acted.unwrap_or(Err(LobbyError::NotHost))?)
}

/// Returns the room's race that is not over, or else its last race, while memory has that.
pub(crate) fn latest_in(viewer: Viewer, room: &Room) -> Option<Race> {
    viewer.services().directory.check_room(room).ok()?;
    viewer.services().core.latest_race_in(room)
}

/// Returns the race that came after this one in its room, unless that is over too.
pub(crate) fn next_after(viewer: Viewer, race: &Race) -> Option<Race> {
    let latest = latest_in(viewer, race.room()?)?;
    (latest.id != race.id && !latest.is_over(viewer.services().now())).then_some(latest)
}

/// Returns the room of the player's latest race, while memory has that race.
pub(crate) fn last_room(session: &PlayerSession) -> Option<Room> {
    session.services().engagement(session.player()).last_room
}

/// Whether the player has no offer, no place in a lobby and no running race. Only then does a
/// screen enter a lobby unasked.
pub(crate) fn is_free(session: &PlayerSession) -> bool {
    let own = session.services().engagement(session.player());
    own.offer.is_none() && own.lobby.is_none() && own.running.is_none()
}

pub(crate) fn is_hidden(viewer: Viewer, room: &Room) -> bool {
    viewer.services().directory.is_room_hidden(room)
}

/// Returns the room in whose lobby a player is waiting.
pub(crate) fn room_of(viewer: Viewer, player: PlayerId) -> Option<Room> {
    viewer
        .services()
        .directory
        .check_live_play(viewer.player(), player)
        .ok()?;
    let (_, room) = viewer.services().engagement(player).lobby?;
    (!is_hidden(viewer, &room)).then_some(room)
}

/// Whether a race's room may not be named, because it holds a forbidden word or an admin has hidden
/// it.
pub(in crate::service) fn is_name_withheld(services: &Services, room: Option<&Room>) -> bool {
    room.is_some_and(|room| services.directory.check_room(room).is_err())
}

/// Returns the room's race that is not over, or else a new lobby. The transaction must hold the
/// room's lock.
async fn race_to_enter(
    services: &Services,
    transaction: &mut Transaction<'_>,
    room: &Room,
) -> Result<Race, StoreError> {
    let now = services.now();
    let stored = transaction.sql().race_in_room(room).await?;
    let race = stored.and_then(|stored| services.core.reconcile(stored.id, Some(stored)));
    if let Some(race) = race.filter(|race| !race.is_over(now)) {
        return Ok(race);
    }
    let since = now - RaceFormat::STANDARD.length - SERIES_BREAK;
    let last = transaction.sql().last_race_in(room, since).await?;
    let (id, seed) = (RaceId(services.next_id()), services.seeds.for_new_game());
    Ok(Race::lobby(id, seed, room.clone(), last.as_ref(), now))
}
