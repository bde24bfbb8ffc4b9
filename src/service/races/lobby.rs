//! Rooms: entering one, getting ready, hosting, and finding one to watch.

use super::draft::Draft;
use super::{change, events};
use crate::live::Audience;
use crate::model::id::{PlayerId, RaceId};
use crate::model::play::Topic;
use crate::model::races::{EntryWish, HostAction, LobbyError, Race, RaceFormat, Room};
use crate::service::session::{PlayerSession, Viewer};

use crate::service::subscription::Subscription;
use crate::service::{Result, Services, races};
use crate::store::LockKey;

/// Enters a room's race, or returns to it. The place in a lobby lasts as long as the subscription.
pub(crate) async fn enter(
    session: &PlayerSession,
    room: Room,
    wish: EntryWish,
) -> Result<(Race, Subscription)> {
    let services = session.services();
    races::check_not_running(services, session.player())?;
    services.directory.check_room(&room)?;
    if matches!(wish, EntryWish::Format(format) if format != RaceFormat::STANDARD) {
        races::check_servers_know_formats(services).await?;
    }
    let permit = races::permit_new_race(session)?;
    let is_admin = session.is_admin();
    let (player, waker) = (session.player(), session.waker().clone());
    let locks = [LockKey::Room(room.clone())];
    let step = move |draft: &mut Draft| {
        let services = draft.services;
        let mut race = draft.race_to_enter(&room);
        // From here on the subscription holds the place, so no later step takes the player for gone.
        let place = Subscription::start(
            services.clone(),
            Topic::Race(race.id),
            Audience::Player(player),
            waker.clone(),
        );
        services.core.gather(&mut race, None, draft.now);
        if is_admin {
            race.open_to_admin(player);
        }
        race.join(player, services.cluster.server(), wish, draft.now)?;
        draft.free(player, Some(race.id));
        draft.put(race.clone());
        Ok((race, place))
    };
    let entered = races::enter_with(session, &locks, step).await?;
    permit.spend();
    Ok(entered)
}

pub(crate) async fn toggle_ready(session: &PlayerSession, id: RaceId) -> Result<()> {
    let player = session.player();
    races::admit(session)?;
    change(session.services(), id, move |race, now| {
        race.toggle_ready(player, now)
    })
    .await?;
    Ok(())
}

pub(crate) async fn act_as_host(
    session: &PlayerSession,
    id: RaceId,
    action: HostAction,
) -> Result<()> {
    let (player, is_admin) = (session.player(), session.is_admin());
    races::admit(session)?;
    if let HostAction::Change(_) = action {
        races::check_servers_know_formats(session.services()).await?;
    }
    let acted = change(session.services(), id, move |race, now| {
        race.act_as_host(player, is_admin, action, now)
    })
    .await?;
    Ok(acted.unwrap_or(Err(LobbyError::NotHost))?)
}

/// Returns the room's latest race that has started, while memory has that, and its lobby.
pub(crate) fn races_in(viewer: Viewer, room: &Room) -> (Option<Race>, Option<Race>) {
    match check_room(viewer, room) {
        Ok(()) => viewer.services().core.races_in(room),
        Err(_) => (None, None),
    }
}

/// Whether a race keeps its room's next lobby from opening.
pub(crate) fn is_holding_room(viewer: Viewer, race: &Race) -> bool {
    let now = viewer.services().now();
    let open = race
        .room()
        .and_then(|room| events::open_round(viewer.services(), room, now));
    race.holds_room(open, now)
}

/// Returns the race that came after this one in its room, unless that is over too.
pub(crate) fn next_after(viewer: Viewer, race: &Race) -> Option<Race> {
    let (last, lobby) = races_in(viewer, race.room()?);
    let latest = lobby.or(last)?;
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

/// Refuses a room that may not be entered or watched.
pub(crate) fn check_room(viewer: Viewer, room: &Room) -> Result<()> {
    Ok(viewer.services().directory.check_room(room)?)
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
