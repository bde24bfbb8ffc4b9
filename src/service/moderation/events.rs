//! Scheduling a room, and cancelling that.

use super::Admin;
use crate::cluster::Event;
use crate::model::id::ScheduleId;
use crate::model::races::schedule::MAX_SCHEDULES;
use crate::model::races::{EventPlan, ListedEvent, Room, Schedule};
use crate::service::error::RequestError;
use crate::service::{Result, races};
use crate::store::LockKey;
use crate::text::events;

/// Gives a room a schedule. It also deletes those of single events that are over.
pub(crate) async fn add(admin: &Admin, plan: EventPlan) -> Result<ListedEvent> {
    let services = admin.services();
    let room = plan.room.clone();
    services.directory.check_room(&room)?;
    races::check_servers_know_formats(services).await?;
    let locks = [LockKey::Schedules, LockKey::Room(room.clone())];
    let mut transaction = services.begin_locked(&locks).await?;
    let now = services.now();
    let mut coming = transaction.sql().schedules().await?;
    let over = coming.extract_if(.., |_, schedule| schedule.listed(now).is_none());
    let mut to_delete: Vec<_> = over.map(|(room, _)| room).collect();
    if coming.contains_key(&room) {
        return Err(RequestError::refused(format!(
            "The room {room} has an event already. Use another room, or run `admin event cancel {room}` first."
        )));
    }
    if coming.len() >= MAX_SCHEDULES {
        return Err(RequestError::refused(format!(
            "A site has at most {MAX_SCHEDULES} events. Cancel one with `admin event cancel ROOM`."
        )));
    }
    let schedule = Schedule {
        id: ScheduleId(services.next_id()),
        plan,
        zone: services.settings().zone().clone(),
        added_at: now,
        last_round: None,
    };
    let event = schedule.listed(now).ok_or(RequestError::Busy)?;
    // The room may have a schedule that cannot be read.
    to_delete.push(room.clone());
    transaction.sql().delete_schedules(&to_delete).await?;
    transaction.sql().add_schedule(&schedule).await?;
    transaction.publish(Event::SiteChanged);
    let detail = events::in_words(&event, &schedule.zone);
    admin
        .commit(
            transaction,
            admin.action("event add", room).with_detail(detail),
        )
        .await?;
    Ok(event)
}

/// Takes a room's schedule away. A round that has started runs to its end, and the league stays.
pub(crate) async fn cancel(admin: &Admin, room: &Room) -> Result<()> {
    let services = admin.services();
    let locks = [LockKey::Schedules, LockKey::Room(room.clone())];
    let mut transaction = services.begin_locked(&locks).await?;
    let schedules = transaction.sql().schedules().await?;
    if schedules
        .get(room)
        .and_then(|it| it.listed(services.now()))
        .is_none()
    {
        return Err(RequestError::refused(format!(
            "The room {room} has no event. `events` lists those that have."
        )));
    }
    transaction
        .sql()
        .delete_schedules(std::slice::from_ref(room))
        .await?;
    transaction.publish(Event::SiteChanged);
    Ok(admin
        .commit(transaction, admin.action("event cancel", room))
        .await?)
}
