//! Deleting guests who have not been back for a long time.

use super::Admin;
use crate::model::admin_log::AdminAction;
use crate::model::admin_reason::AdminReason;
use crate::model::listing::AbsentGuest;
use crate::model::time::Timestamp;
use crate::service::error::RequestError;
use crate::service::{erasure, map_in_slices};
use crate::store::LockKey;
use crate::text::format::count;

/// Guests deleted in one transaction, so that saves can run in between.
const DELETED_AT_ONCE: usize = 100;

/// The guests who have not been seen since `since`, longest gone first.
pub(crate) async fn absent_guests(
    admin: &Admin,
    since: Timestamp,
) -> Result<Vec<AbsentGuest>, RequestError> {
    let services = admin.services();
    let guests = services
        .store
        .read()
        .await?
        .guests_unseen_since(since)
        .await?;
    let if_absent = |guest: AbsentGuest| {
        let player = guest.player;
        let is_here =
            services.core.registration(player).is_some() || services.core.has_game_of(player);
        // Deleting a banned guest would free their name.
        (!is_here && services.directory.visible(player).is_some()).then_some(guest)
    };
    Ok(map_in_slices(guests, if_absent).await)
}

/// Each batch has its own entry in the log.
pub(crate) async fn delete(
    admin: &Admin,
    guests: &[AbsentGuest],
    reason: &AdminReason,
) -> Result<(), RequestError> {
    let services = admin.services();
    for batch in guests.chunks(DELETED_AT_ONCE) {
        let mut transaction = services.begin().await?;
        transaction.lock(LockKey::Bans).await?;
        for guest in batch {
            erasure::erase(services, &mut transaction, guest.player).await?;
        }
        let target = count(batch.len() as u64, "guest");
        admin
            .commit(transaction, AdminAction::new("prune", target, reason))
            .await?;
        for guest in batch {
            erasure::trace(guest.player);
        }
    }
    services.store.erase_deleted().await;
    Ok(())
}
