//! Reading the results of settled races.

use super::{advance, ghosts, lobby};
use crate::model::id::{PlayerId, RaceId};
use crate::model::races::room::Room;
use crate::model::races::standings::{Standing, standings};
use crate::model::races::{Race, RaceEntry};
use crate::service::Services;
use crate::service::error::RequestError;
use crate::service::play::latest::Latest;
use crate::service::session::Viewer;

pub(crate) struct SettledRace {
    pub race: Race,
    /// `None` outside a room, and for a room that may not be named.
    pub room: Option<Room>,
    /// With the best challengers. Banned players are left out.
    pub standings: Vec<Standing>,
}

/// Text that is no code is refused as a race that does not exist is.
pub(crate) fn race_id(code: &str) -> Result<RaceId, RequestError> {
    code.parse().or(Err(RequestError::UnknownRace))
}

/// A player's settled races, newest first.
pub(crate) async fn races_of(
    viewer: Viewer<'_>,
    player: PlayerId,
    limit: usize,
) -> Result<Vec<RaceEntry>, RequestError> {
    let services = viewer.services();
    let mut races = Latest::of(services, player)
        .read()
        .await?
        .races_of(player, limit)
        .await?;
    races.retain(|race| !lobby::is_closed(services, race.room.as_ref()));
    Ok(races)
}

pub(crate) async fn of_race(viewer: Viewer<'_>, id: RaceId) -> Result<SettledRace, RequestError> {
    let race = read_settled(viewer, id).await?;
    let runners = ghosts::all_runners(viewer, &race, ghosts::CHALLENGERS_SHOWN).await?;
    let room = race.room().cloned();
    Ok(SettledRace {
        standings: standings(&race, runners),
        room: room.filter(|room| !lobby::is_closed(viewer.services(), Some(room))),
        race,
    })
}

/// Refuses a race that is unknown or has no outcome. It waits briefly for one that has just ended.
pub(crate) async fn read_settled(viewer: Viewer<'_>, id: RaceId) -> Result<Race, RequestError> {
    let services = viewer.services();
    let mut race = read(services, id).await?;
    let entrant = race.players().next();
    if let Some(entrant) = entrant.filter(|_| race.outcome.is_none()) {
        let is_in_memory = services.core.race(id).is_some();
        if !is_in_memory && race.is_over(services.now()) {
            advance::advance(services, id).await?;
        }
        let stored = Latest::of(services, entrant).read().await?.race(id).await?;
        race = stored.ok_or(RequestError::UnknownRace)?;
    }
    match race.outcome {
        Some(_) => Ok(race),
        None => Err(RequestError::RaceNotOver),
    }
}

async fn read(services: &Services, id: RaceId) -> Result<Race, RequestError> {
    let stored = services.store.read().await?.race(id).await?;
    stored.ok_or(RequestError::UnknownRace)
}
