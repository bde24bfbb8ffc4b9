//! Reading the results of settled races.

use super::{advance, ghosts, lobby};
use crate::model::id::{PlayerId, RaceId};
use crate::model::races::{Race, RaceEntry, Room, Standing, standings};
use crate::service::error::RequestError;
use crate::service::play::latest::Latest;
use crate::service::session::Viewer;
use crate::service::{Result, Services};

pub(crate) struct SettledRace {
    pub race: Race,
    /// This is `None` outside a room, and for a room that may not be named.
    pub room: Option<Room>,
    /// The standings include the best challengers, and leave banned players out.
    pub standings: Vec<Standing>,
}

/// Parses a race's code. Text that is no code gets the same refusal as an unknown race.
pub(crate) fn race_id(code: &str) -> Result<RaceId> {
    code.parse().or(Err(RequestError::UnknownRace))
}

/// Lists a player's settled races, newest first. With a room, it lists only those in that room.
pub(crate) async fn races_of(
    viewer: Viewer<'_>,
    player: PlayerId,
    room: Option<&Room>,
    limit: usize,
) -> Result<Vec<RaceEntry>> {
    let services = viewer.services();
    let mut races = Latest::of(services, player)
        .read()
        .await?
        .races_of(player, room, limit)
        .await?;
    races.retain(|race| !lobby::is_name_withheld(services, race.room.as_ref()));
    Ok(races)
}

pub(crate) async fn of_race(viewer: Viewer<'_>, id: RaceId) -> Result<SettledRace> {
    let race = read_settled(viewer, id).await?;
    let runners = ghosts::all_runners(viewer, &race, ghosts::CHALLENGERS_SHOWN).await?;
    let room = race.room().cloned();
    Ok(SettledRace {
        standings: standings(&race, runners),
        room: room.filter(|room| !lobby::is_name_withheld(viewer.services(), Some(room))),
        race,
    })
}

/// Reads a race that has an outcome, and refuses any other. It waits briefly for a race that has
/// just ended.
pub(crate) async fn read_settled(viewer: Viewer<'_>, id: RaceId) -> Result<Race> {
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

async fn read(services: &Services, id: RaceId) -> Result<Race> {
    let stored = services.store.read().await?.race(id).await?;
    stored.ok_or(RequestError::UnknownRace)
}
