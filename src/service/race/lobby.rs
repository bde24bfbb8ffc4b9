//! Rooms: entering one, getting ready, hosting, and leaving before its race starts.

use super::{check_room_is_open, subscribe, with_finishers, write_race};
use crate::model::id::{PlayerId, RaceId};
use crate::model::lobby::{HostAction, LobbyError, Rematch, SERIES_BREAK};
use crate::model::race::{Entrant, RACE_LENGTH, Race, RaceKind};
use crate::model::room::{Room, RoomState};
use crate::model::topic::Topic;
use crate::service::error::RequestError;
use crate::service::session::PlayerSession;
use crate::service::subscription::Subscription;
use crate::service::viewer::Viewer;
use crate::service::{Services, State, account, admission};
use crate::store::{LockKey, Sql, StoreError};

/// Enters a room's race, or returns to it. The place in a lobby lasts as long as the subscription.
pub(crate) async fn enter(
    session: &PlayerSession,
    room: Room,
    rematch: Option<Rematch>,
) -> Result<(Race, Subscription), RequestError> {
    let services = session.services();
    let is_running_it = super::unfinished(session).is_some_and(|race| race.room() == Some(&room));
    let mut permit = None;
    if !is_running_it {
        check_room_is_open(services, &room)?;
        permit = Some(super::permit_new_race(session)?);
    }
    let mut transaction = account::begin_change(session).await?;
    transaction.sql().lock(LockKey::Room(&room)).await?;
    let mut race = match race_in_room(services, transaction.sql(), &room).await? {
        Some(race) => race,
        None => new_lobby(services, transaction.sql(), room, rematch).await?,
    };
    let subscription = subscribe(session, race.id);
    drop_leavers(services, &mut race);
    let is_ready = rematch.is_some();
    race.join(
        session.player(),
        services.cluster.server(),
        is_ready,
        services.now(),
    )?;
    write_race(&mut transaction, race.clone()).await?;
    transaction.commit().await?;
    if let Some(permit) = permit {
        permit.spend();
    }
    Ok((race, subscription))
}

pub(crate) async fn toggle_ready(session: &PlayerSession, id: RaceId) -> Result<(), RequestError> {
    let services = session.services();
    admission::count_change(session)?;
    let toggle = |race: &mut Race| race.toggle_ready(session.player(), services.now());
    change_race(services, id, toggle).await?;
    Ok(())
}

pub(crate) async fn act_as_host(
    session: &PlayerSession,
    id: RaceId,
    action: HostAction,
) -> Result<(), RequestError> {
    let services = session.services();
    admission::count_change(session)?;
    let act = |race: &mut Race| race.act_as_host(session.player(), action, services.now());
    let acted = change_race(services, id, act).await?;
    Ok(acted.unwrap_or(Err(LobbyError::NotHost))?)
}

/// The room's race that is not over, or else its last, for as long as memory has that.
pub(crate) fn latest_in(viewer: Viewer, room: &Room) -> Option<Race> {
    check_room_is_open(viewer.services(), room).ok()?;
    let state = viewer.services().state();
    let races = state.races.in_room(room);
    let latest = races.max_by_key(|race| (race.starts_at.is_none(), race.starts_at));
    latest.cloned()
}

pub(crate) fn is_hidden(viewer: Viewer, room: &Room) -> bool {
    viewer.services().state().hidden_rooms.contains(room)
}

/// The room in whose lobby a player is waiting.
pub(crate) fn room_of(viewer: Viewer, player: PlayerId) -> Option<Room> {
    let now = viewer.services().now();
    let state = viewer.services().state();
    viewer.check_privacy(&state, player).ok()?;
    let mut entered = state.races.entered_by(player);
    entered
        .find(|race| !race.has_countdown_begun(now))?
        .room()
        .filter(|room| !state.hidden_rooms.contains(room))
        .cloned()
}

/// How many are waiting for the next race in this race's room.
pub(crate) fn waiting_for_rematch(viewer: Viewer, race: &Race) -> usize {
    let Some(room) = race.room() else { return 0 };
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

/// It goes on with the room's series, if the last race was not long ago.
async fn new_lobby(
    services: &Services,
    sql: &mut Sql,
    name: Room,
    rematch: Option<Rematch>,
) -> Result<Race, StoreError> {
    let id = RaceId(services.next_id());
    let since = services.now() - RACE_LENGTH - SERIES_BREAK;
    let last_race = sql.last_race_in(&name, since).await?;
    let room = last_race.and_then(|race| race.room_for_rematch(services.now()));
    let room = room.unwrap_or_else(|| RoomState {
        expected: rematch.map_or(0, |rematch| rematch.runners),
        ..RoomState::new(name, id)
    });
    Ok(Race::new(
        id,
        RaceKind::Room(room),
        services.seeds.for_new_game(),
    ))
}

/// Reads a race, drops those who have left it, applies `change`, and writes it back. `None` if the
/// race is gone.
async fn change_race<T>(
    services: &Services,
    id: RaceId,
    change: impl FnOnce(&mut Race) -> T,
) -> Result<Option<T>, StoreError> {
    let mut transaction = services.begin().await?;
    transaction.sql().lock(LockKey::Race(id)).await?;
    let Some(mut race) = transaction.sql().race(id).await? else {
        services.state().races.remove(id);
        return Ok(None);
    };
    drop_leavers(services, &mut race);
    let changed = change(&mut race);
    write_race(&mut transaction, race).await?;
    transaction.commit().await?;
    Ok(Some(changed))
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

/// Whether an entrant has closed the lobby's screen, their server is draining or has died, or an
/// admin has hidden the room.
fn has_left(services: &Services, state: &State, race: RaceId, entrant: &Entrant) -> bool {
    let room = state.races.get(race).and_then(Race::room);
    if room.is_some_and(|room| state.hidden_rooms.contains(room)) {
        return true;
    }
    if entrant.server != services.cluster.server() {
        return !state.peers.is_alive(entrant.server);
    }
    let is_waiting = state
        .topics
        .has_subscriber(Topic::Race(race), entrant.player);
    !is_waiting || services.is_draining()
}
