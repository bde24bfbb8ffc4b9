//! Blocking a player. The two then see none of each other's offers and are never paired, and the one
//! who is blocked is not told.

use super::account;
use super::error::RequestError;
use super::friends::{self, ListedPlayer};
use super::session::PlayerSession;
use crate::cluster::Event;
use crate::model::id::PlayerId;
use crate::model::offer::MAX_BLOCKS;
use crate::store::LockKey;
use crate::text::Message;

/// In order of name. Banned players are listed too, since their bans may end.
pub(crate) async fn list(session: &PlayerSession) -> Result<Vec<ListedPlayer>, RequestError> {
    let services = session.services();
    let mut sql = services.store.read().await?;
    let blocked = sql.blocked_by(session.player()).await?;
    Ok(friends::by_name(blocked, |player| {
        Some(services.directory.name_even_if_banned(player))
    })
    .await)
}

pub(crate) async fn block(session: &PlayerSession, other: PlayerId) -> Result<(), RequestError> {
    let services = session.services();
    let player = session.player();
    if other == player {
        return Err(RequestError::refused(
            "That is you. Give the name of the player to block.",
        ));
    }
    let mut transaction = account::begin_change_about(session, other).await?;
    let blocked = transaction.sql().blocked_by(player).await?;
    if blocked.contains(&other) {
        return Ok(());
    }
    if blocked.len() >= MAX_BLOCKS {
        return Err(RequestError::refused(
            Message::ErrorTooManyBlocks.with("limit", MAX_BLOCKS),
        ));
    }
    transaction.sql().block(player, other).await?;
    transaction.lock(LockKey::Offers).await?;
    for (asker, avoided) in [(player, other), (other, player)] {
        if let Some(mut offer) = services.core.offer_of(asker) {
            offer.avoids = offer.avoids.iter().copied().chain([avoided]).collect();
            transaction.publish(Event::RaceOffer(offer));
        }
    }
    Ok(transaction.commit().await?)
}

pub(crate) async fn unblock(session: &PlayerSession, other: PlayerId) -> Result<(), RequestError> {
    let mut transaction = account::begin_change(session).await?;
    transaction.sql().unblock(session.player(), other).await?;
    Ok(transaction.commit().await?)
}
