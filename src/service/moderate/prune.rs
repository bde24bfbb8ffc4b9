//! Deleting guests who have not been back for a long time.

use super::Admin;
use crate::cluster::Event;
use crate::model::disconnect::DisconnectReason;
use crate::model::listing::AbsentGuest;
use crate::model::time::Timestamp;
use crate::service::State;
use crate::service::error::RequestError;

/// Guests deleted in one transaction, so that saves can run in between.
const DELETED_AT_ONCE: usize = 200;

/// The guests who have not been seen since `since`, longest gone first.
pub(crate) async fn absent_guests(
    admin: Admin<'_>,
    since: Timestamp,
) -> Result<Vec<AbsentGuest>, RequestError> {
    let services = admin.services();
    let guests = services
        .store
        .read()
        .await?
        .guests_unseen_since(since)
        .await?;
    let if_absent = |state: &State, guest: &AbsentGuest| {
        let player = guest.player;
        let is_here = state.players.is_online(player) || state.games.of(player).next().is_some();
        // Deleting a banned guest would free their name.
        (!is_here && state.bans.on_player(player).is_none()).then_some(*guest)
    };
    Ok(services.read_each(&guests, if_absent).await)
}

pub(crate) async fn delete(admin: Admin<'_>, guests: &[AbsentGuest]) -> Result<(), RequestError> {
    for batch in guests.chunks(DELETED_AT_ONCE) {
        let mut transaction = admin.services().begin().await?;
        for guest in batch {
            transaction.sql().delete_player(guest.player).await?;
            transaction.publish(Event::PlayerDeleted(
                guest.player,
                DisconnectReason::Forgotten,
            ));
        }
        transaction.commit().await?;
    }
    admin.services().store.erase_deleted().await;
    admin.log("prune", &format!("guests: {}", guests.len()));
    Ok(())
}
