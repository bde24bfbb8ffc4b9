//! Entering a race, getting ready, and leaving before it starts.

use super::{is_blocked, subscribe, with_finishers};
use crate::cluster::{Event, Transaction};
use crate::model::id::{PlayerId, RaceId};
use crate::model::race::{Entrant, Race, Rematch, Room};
use crate::model::topic::Topic;
use crate::service::error::RequestError;
use crate::service::session::PlayerSession;
use crate::service::subscription::Subscription;
use crate::service::viewer::Viewer;
use crate::service::{Services, State, account, admission};
use crate::store::{LockKey, Sql, StoreError};

/// Enters a room's race or a quick match, or returns to one. The place in a lobby lasts as long as
/// the subscription.
pub(crate) async fn enter(
    session: &PlayerSession,
    room: Option<Room>,
    rematch: Option<Rematch>,
) -> Result<(Race, Subscription), RequestError> {
    let services = session.services();
    let player = session.player();
    if is_blocked(services, room.as_ref()) {
        return Err(RequestError::NameBlocked);
    }
    let is_running_it = || super::unfinished(session).is_some_and(|race| race.room == room);
    if services.is_draining() && !is_running_it() {
        return Err(RequestError::Draining);
    }
    let mut transaction = account::begin_change(session).await?;
    transaction.sql().lock(LockKey::Room(room.as_ref())).await?;
    let found = match &room {
        Some(room) => race_in_room(services, transaction.sql(), room).await?,
        None => quick_match_for(services, transaction.sql(), player).await?,
    };
    let now = services.now();
    let mut race = found.unwrap_or_else(|| {
        Race::new(
            RaceId(services.next_id()),
            room,
            services.seeds.for_new_game(),
            rematch.map_or(0, |rematch| rematch.runners),
            now,
        )
    });
    let subscription = subscribe(session, race.id);
    drop_leavers(services, &mut race);
    let is_ready = rematch.is_some();
    race.join(player, services.cluster.server(), is_ready, now)?;
    commit_race(transaction, race.clone()).await?;
    Ok((race, subscription))
}

pub(crate) async fn toggle_ready(session: &PlayerSession, id: RaceId) -> Result<(), RequestError> {
    let services = session.services();
    admission::count_change(session)?;
    Ok(change_race(services, id, |race| {
        race.toggle_ready(session.player(), services.now())
    })
    .await?)
}

/// How many are waiting for the next race in this race's room.
pub(crate) fn waiting_for_rematch(viewer: Viewer, race: &Race) -> usize {
    let Some(room) = &race.room else { return 0 };
    let now = viewer.services().now();
    let state = viewer.services().state();
    let next = state
        .races
        .in_room(room)
        .find(|next| !next.has_started(now));
    next.map_or(0, |next| next.entrants.len())
}

/// Frees the places of those who have left lobbies.
pub(in crate::service) async fn free_places(services: &Services) -> Result<(), StoreError> {
    for id in lobbies_with_leavers(services).await {
        change_race(services, id, |_| {}).await?;
    }
    Ok(())
}

async fn race_in_room(
    services: &Services,
    sql: &mut Sql,
    room: &Room,
) -> Result<Option<Race>, StoreError> {
    let stored = sql.race_in_room(room).await?;
    let race = stored.map(|race| with_finishers(&services.state(), race));
    Ok(race.filter(|race| !race.is_over(services.now())))
}

/// The quick match that the player is still running, or else the next to start that has room.
async fn quick_match_for(
    services: &Services,
    sql: &mut Sql,
    player: PlayerId,
) -> Result<Option<Race>, StoreError> {
    let now = services.now();
    let newest_first = sql.quick_matches(player, now).await?;
    let is_open = |race: &Race| match race.entrant(player) {
        Some(own) => !own.finished,
        None => race.check_open(now).is_ok(),
    };
    let races = newest_first
        .into_iter()
        .map(|race| with_finishers(&services.state(), race));
    let open = races.filter(|race| !race.is_over(now) && is_open(race));
    // Of equals, `max_by_key` takes the last, which is the oldest.
    Ok(open.max_by_key(|race| race.entrant(player).is_some()))
}

/// Reads a race, drops those who have left it, applies `change`, and writes it back.
async fn change_race(
    services: &Services,
    id: RaceId,
    change: impl FnOnce(&mut Race),
) -> Result<(), StoreError> {
    let mut transaction = services.begin().await?;
    transaction.sql().lock(LockKey::Race(id)).await?;
    let Some(mut race) = transaction.sql().race(id).await? else {
        services.state().races.remove(id);
        return Ok(());
    };
    drop_leavers(services, &mut race);
    change(&mut race);
    commit_race(transaction, race).await
}

async fn commit_race(mut transaction: Transaction<'_>, race: Race) -> Result<(), StoreError> {
    transaction.sql().put_race(&race).await?;
    transaction.publish(Event::RaceChanged(race));
    transaction.commit().await
}

async fn lobbies_with_leavers(services: &Services) -> Vec<RaceId> {
    let lobbies: Vec<_> = services.state().races.lobbies().collect();
    let if_left = |state: &State, &id: &RaceId| {
        let mut entrants = state.races.get(id)?.entrants.iter();
        let has_leaver = entrants.any(|entrant| has_left(services, state, id, entrant));
        has_leaver.then_some(id)
    };
    services.read_each(&lobbies, if_left).await
}

fn drop_leavers(services: &Services, race: &mut Race) {
    let id = race.id;
    let state = services.state();
    race.drop_entrants(
        |entrant| has_left(services, &state, id, entrant),
        services.now(),
    );
}

/// Whether an entrant has closed the lobby's screen, or their server is draining or has died.
fn has_left(services: &Services, state: &State, race: RaceId, entrant: &Entrant) -> bool {
    if entrant.server != services.cluster.server() {
        return !state.peers.is_alive(entrant.server);
    }
    let is_waiting = state
        .topics
        .has_subscriber(Topic::Race(race), entrant.player);
    !is_waiting || services.is_draining()
}
