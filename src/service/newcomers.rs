//! Turning a visitor into a stored player.
//!
//! Memory lets a save store only a visitor who has been counted, and only this file counts them.

use std::net::IpAddr;

use super::error::RequestError;
use super::{PlayerSession, Services, admission, save};
use crate::live::Registration;
use crate::live::admission::RateLimited;
use crate::model::id::PlayerId;

/// Counts the session's player as a new one, if they are. Their first move then gets them stored.
pub(super) fn count(session: &PlayerSession) -> Result<(), RequestError> {
    count_against(
        session.services(),
        session.player(),
        Some(session.address()),
    )
}

/// Makes sure that a player has a row in the database, even one who has only visited. A new player
/// counts against `address`, which is that of whoever needs the row. An admin has none.
pub(super) async fn store(
    services: &Services,
    player: PlayerId,
    address: Option<IpAddr>,
) -> Result<(), RequestError> {
    count_against(services, player, address)?;
    services.core.register(player);
    if services.core.registration(player) == Some(Registration::Pending) {
        save::save_players(services, &[player]).await?;
    }
    Ok(())
}

fn count_against(
    services: &Services,
    player: PlayerId,
    address: Option<IpAddr>,
) -> Result<(), RequestError> {
    if services.core.registration(player) != Some(Registration::Visitor) {
        return Ok(());
    }
    if let Some(address) = address {
        admission::count_at(services, address, RateLimited::NewPlayer)
            .map_err(|_| RequestError::TooManyNewPlayers)?;
    }
    services.core.mark_counted(player);
    Ok(())
}
