//! Hiding a room: its lobby is emptied, its races leave every list, and nobody can enter it or begin
//! to watch it. A race that has started runs to its end.

use super::Admin;
use crate::cluster::Event;
use crate::model::admin_log::AdminAction;
use crate::model::admin_reason::AdminReason;
use crate::model::room::Room;
use crate::service::error::RequestError;

pub(crate) fn hidden(admin: &Admin) -> Vec<Room> {
    admin
        .services()
        .directory
        .site()
        .hidden_rooms
        .iter()
        .cloned()
        .collect()
}

pub(crate) async fn hide(
    admin: &Admin,
    room: &Room,
    reason: &AdminReason,
) -> Result<(), RequestError> {
    let mut transaction = admin.services().begin().await?;
    if !transaction.sql().set_room_hidden(room, true).await? {
        return Err(RequestError::NothingToChange(format!(
            "the room {room} is hidden already"
        )));
    }
    transaction.publish(Event::RoomHidden { room: room.clone() });
    Ok(admin
        .commit(transaction, AdminAction::new("hide", room, reason))
        .await?)
}

pub(crate) async fn unhide(
    admin: &Admin,
    room: &Room,
    reason: &AdminReason,
) -> Result<(), RequestError> {
    let mut transaction = admin.services().begin().await?;
    if !transaction.sql().set_room_hidden(room, false).await? {
        return Err(RequestError::refused(
            "That room is not hidden. `admin hidden` lists those that are.",
        ));
    }
    transaction.publish(Event::RoomUnhidden { room: room.clone() });
    Ok(admin
        .commit(transaction, AdminAction::new("unhide", room, reason))
        .await?)
}
