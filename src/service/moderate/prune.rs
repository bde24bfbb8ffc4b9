//! Deleting guests who have not been back for a long time.

use super::Admin;
use crate::cluster::Event;
use crate::model::disconnect::DisconnectReason;
use crate::model::listing::AbsentGuest;
use crate::model::time::Timestamp;
use crate::service::error::RequestError;

/// Guests deleted in one transaction, so that saves can run in between.
const DELETED_AT_ONCE: usize = 200;

/// The guests who have not been seen since `since`, longest gone first.
pub(crate) async fn absent_guests(
    admin: Admin<'_>,
    since: Timestamp,
) -> Result<Vec<AbsentGuest>, RequestError> {
    let services = admin.services();
    let mut guests = services
        .store
        .read()
        .await?
        .guests_unseen_since(since)
        .await?;
    guests.retain(|&AbsentGuest { player, .. }| {
        let state = services.state();
        let is_here = state.players.is_online(player) || state.games.of(player).next().is_some();
        // Deleting a banned guest would free their name.
        !is_here && state.bans.on_player(player).is_none()
    });
    Ok(guests)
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
    admin.log("prune", &format!("{} guests", guests.len()));
    Ok(())
}
