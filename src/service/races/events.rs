//! What is coming: the events of the rooms that have a schedule.

use crate::model::races::{ListedEvent, Room, Round, Schedule};
use crate::model::time::Timestamp;
use crate::service::Services;
use crate::service::session::{PlayerSession, Viewer};

/// Lists the schedules of the rooms that may be named.
pub(crate) fn schedules(viewer: Viewer) -> Vec<Schedule> {
    let directory = &viewer.services().directory;
    let site = directory.site();
    let shown = site
        .schedules
        .values()
        .filter(|it| directory.check_room(&it.plan.room).is_ok());
    shown.cloned().collect()
}

/// Lists the events that are on or to come, by their next start.
pub(crate) fn list(viewer: Viewer) -> Vec<ListedEvent> {
    let now = viewer.services().now();
    let mut events: Vec<_> = schedules(viewer)
        .iter()
        .filter_map(|it| it.listed(now))
        .collect();
    events.sort_by_key(|event| event.at);
    events
}

/// Lists the same events, with those that can be joined now first.
pub(crate) fn nearest_first(viewer: Viewer) -> Vec<ListedEvent> {
    let mut events = list(viewer);
    events.sort_by_key(ListedEvent::nearest_start);
    events
}

/// Returns a room's event, unless that is over for good or the room may not be named.
pub(crate) fn in_room(viewer: Viewer, room: &Room) -> Option<ListedEvent> {
    let services = viewer.services();
    let site = services.directory.site();
    let event = site.schedules.get(room)?.listed(services.now());
    event.filter(|_| services.directory.check_room(room).is_ok())
}

/// Returns when a room got its event, unless that is over for good.
pub(super) fn scheduled_at(services: &Services, room: &Room) -> Option<Timestamp> {
    let site = services.directory.site();
    let schedule = site.schedules.get(room)?;
    schedule.listed(services.now()).map(|_| schedule.added_at)
}

/// Returns the round that a room's lobby is for, or would be for if someone entered it now.
pub(crate) fn open_round(services: &Services, room: &Room, now: Timestamp) -> Option<Round> {
    services
        .directory
        .site()
        .schedules
        .get(room)?
        .open_round(now)
}

/// Returns the room of the round that the player has just run, if its next round is still to start.
pub(crate) fn own_room_between_rounds(session: &PlayerSession) -> Option<Room> {
    let (services, now) = (session.services(), session.services().now());
    let room = services.engagement(session.player()).last_room?;
    let last = services.core.races_in(&room).0?;
    let has_run = last.round().is_some() && last.entrant(session.player()).is_some();
    let is_break = last.outcome.is_some() && open_round(services, &room, now)?.number > 1;
    (has_run && is_break).then_some(room)
}

/// Has boards tell of the open event that started last or starts next.
pub(in crate::service) fn note_open_event(services: &Services) {
    let now = services.now();
    let mut events = list(Viewer::new(services, None));
    events.sort_by_key(|event| (event.nearest_start() - now).abs());
    let open = events.iter().find_map(|event| event.if_open(now));
    services.core.set_open_event(open);
}
