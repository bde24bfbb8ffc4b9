//! Changing what the whole site shows: announcements, the pinned line and hidden rooms.

use super::Admin;
use crate::cluster::{BusMessage, Event, Subject};
use crate::model::moderation::AdminAction;
use crate::model::races::Room;
use crate::model::site::{Announcement, PinnedLine};
use crate::model::time::{Millis, Timestamp};
use crate::service::error::RequestError;
use crate::service::{Result, Services};
use crate::text::Message;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Delivery {
    Stored,
    /// The database is away. Other servers have the line only if NATS carries their messages.
    InMemory,
}

pub(crate) async fn announce(admin: &Admin, text: &str) -> Result<Delivery> {
    let services = admin.services();
    check_words(services, text)?;
    let announcement = Announcement::new(text, services.now());
    services
        .core
        .apply(Event::Announced(announcement.clone()), services.now());
    services
        .cluster
        .send(Subject::Everyone, &[BusMessage::Announced(announcement)]);
    Ok(log(admin, admin.action("announce", text)).await)
}

/// Pins a line in place of any other. With no `span`, it stays until it is unpinned.
pub(crate) async fn pin(
    admin: &Admin,
    text: &str,
    span: Option<Millis>,
) -> Result<(PinnedLine, Delivery)> {
    let services = admin.services();
    check_words(services, text)?;
    let until = span.map(|span| services.now() + span);
    let (_, current) = services.directory.announcements();
    if (&*current.text, current.until) == (text, until) {
        return Err(RequestError::NothingToChange(
            "that line is pinned already".into(),
        ));
    }
    let line = set_pinned(services, text, until);
    let detail = match line.until {
        Some(until) => format!("pinned until {until} UTC"),
        None => "pinned".to_owned(),
    };
    let action = admin.action("announce", text).with_detail(detail);
    Ok((line, log(admin, action).await))
}

/// Takes the pinned line down, and returns it.
pub(crate) async fn unpin(admin: &Admin) -> Result<(PinnedLine, Delivery)> {
    let services = admin.services();
    let (_, line) = services.directory.announcements();
    if !line.is_shown(services.now()) {
        return Err(RequestError::refused(
            "Nothing is pinned. `admin announce TEXT --pin` pins a line.",
        ));
    }
    set_pinned(services, "", None);
    let action = admin.action("unpin", &line.text);
    Ok((line, log(admin, action).await))
}

fn set_pinned(services: &Services, text: &str, until: Option<Timestamp>) -> PinnedLine {
    let line = services.core.pin(text, until, services.now());
    services
        .cluster
        .send(Subject::Everyone, &[BusMessage::Pinned(line.clone())]);
    line
}

fn check_words(services: &Services, text: &str) -> Result<()> {
    let settings = services.settings();
    match text.split_whitespace().find(|word| settings.forbids(word)) {
        Some(word) => Err(RequestError::refused(
            Message::ErrorWordBlocked.with("word", format!("{word:?}")),
        )),
        None => Ok(()),
    }
}

async fn log(admin: &Admin, action: AdminAction) -> Delivery {
    if admin.log_soon(action).await {
        Delivery::Stored
    } else {
        Delivery::InMemory
    }
}

pub(crate) fn hidden_rooms(admin: &Admin) -> Vec<Room> {
    admin
        .services()
        .directory
        .site()
        .hidden_rooms
        .iter()
        .cloned()
        .collect()
}

/// Hides a room: its lobby is emptied, its races leave every list, and nobody can enter it or begin
/// to watch it. A race that has started runs to its end.
pub(crate) async fn hide_room(admin: &Admin, room: &Room) -> Result<()> {
    let mut transaction = admin.services().begin().await?;
    if !transaction.sql().set_room_hidden(room, true).await? {
        return Err(RequestError::NothingToChange(format!(
            "the room {room} is hidden already"
        )));
    }
    transaction.publish(Event::RoomHidden { room: room.clone() });
    Ok(admin
        .commit(transaction, admin.action("hide", room))
        .await?)
}

pub(crate) async fn unhide_room(admin: &Admin, room: &Room) -> Result<()> {
    let mut transaction = admin.services().begin().await?;
    if !transaction.sql().set_room_hidden(room, false).await? {
        return Err(RequestError::refused(
            "That room is not hidden. `admin hidden` lists those that are.",
        ));
    }
    transaction.publish(Event::RoomUnhidden { room: room.clone() });
    Ok(admin
        .commit(transaction, admin.action("unhide", room))
        .await?)
}
