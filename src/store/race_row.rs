//! A race as a row of `races`, and its entrants as rows of `entrants`.

use super::results::read_rating_change;
use super::value::{Row, Value, values};
use super::{Result, StoreError};
use crate::model::house_bot::HouseRun;
use crate::model::id::{PlayerId, RaceId};
use crate::model::race::{Entrant, Race, RaceKind};
use crate::model::rating::Strength;
use crate::model::room::RoomState;
use crate::model::time::Timestamp;

/// In the order of [`write_race`] and [`read_race`].
pub(super) const RACE_COLUMNS: &str = "id, room, open, seed, starts_at, expected, \
    rated, settled, series, first_host, host_due_by, last_runners, \
    locked_to, removed, bot, bot_moves";
pub(super) const ENTRANT_COLUMNS: &str =
    "race, player, lane, server, ready, rival_rating, rival_deviation";

fn write_players(players: &[PlayerId]) -> String {
    serde_json::json!(players).to_string()
}

fn read_players(row: &mut Row) -> Result<Vec<PlayerId>> {
    let ids: Vec<i64> = serde_json::from_str(&row.get::<String>()?)
        .map_err(|_| StoreError::Damaged("list of players"))?;
    Ok(ids.into_iter().map(PlayerId).collect())
}

pub(super) fn write_race(race: &Race) -> Vec<Value> {
    let room = race.room_state();
    let (bot, bot_moves) = HouseRun::to_stored(race.house_run.as_ref());
    values![
        race.id,
        room.map(|room| room.name.to_string()).unwrap_or_default(),
        room.is_some(),
        race.seed,
        race.starts_at.unwrap_or_default(),
        room.map_or(0, |room| room.expected),
        race.kind == RaceKind::Rated,
        race.is_settled,
        room.map_or(0, |room| room.series.0),
        room.and_then(|room| room.first_host)
            .map_or(0, |host| host.0),
        room.map(|room| room.host_due_by).unwrap_or_default(),
        write_players(room.map_or(&[], |room| &room.last_runners)),
        write_players(room.map_or(&[], |room| &room.locked_to)),
        write_players(room.map_or(&[], |room| &room.removed)),
        bot,
        bot_moves.to_vec(),
    ]
}

/// The race has no entrants yet, and its series no wins.
pub(super) fn read_race(row: &mut Row) -> Result<Race> {
    let id = row.get()?;
    let name = row.get::<String>()?.parse().ok();
    let _holds_name: bool = row.get()?;
    let seed = row.get()?;
    let starts_at = row.nonzero(Timestamp)?;
    let expected = row.get()?;
    let is_rated: bool = row.get()?;
    let is_settled = row.get()?;
    let series = row.nonzero(RaceId)?.unwrap_or(id);
    let first_host = row.nonzero(PlayerId)?;
    let host_due_by = row.get()?;
    let last_runners = read_players(row)?;
    let locked_to = read_players(row)?;
    let removed = read_players(row)?;
    let mut house_run = HouseRun::from_stored(row.get()?, row.get()?);
    // Release 0.1.0 counted a quick match's entrants in `expected`, and gave a lone one its bot.
    if name.is_none() && expected == 1 {
        house_run = Some(HouseRun::Original);
    }
    let kind = match name {
        Some(name) => RaceKind::Room(RoomState {
            expected,
            first_host,
            host_due_by,
            last_runners,
            locked_to,
            removed,
            ..RoomState::new(name, series)
        }),
        None if is_rated => RaceKind::Rated,
        None => RaceKind::Unrated,
    };
    Ok(Race {
        starts_at,
        is_settled,
        house_run,
        ..Race::new(id, kind, seed)
    })
}

pub(super) fn write_entrant(race: RaceId, lane: usize, entrant: &Entrant) -> Vec<Value> {
    values![
        race,
        entrant.player,
        lane,
        entrant.server,
        entrant.ready,
        entrant.rival.map_or(0, |rival| rival.value),
        entrant.rival.map_or(0, |rival| rival.deviation),
    ]
}

/// Reads a player, a server, two flags, the rival's strength and a change of rating.
pub(super) fn read_entrant(row: &mut Row) -> Result<Entrant> {
    Ok(Entrant {
        player: row.get()?,
        server: row.get()?,
        ready: row.get()?,
        finished: row.get()?,
        rival: Strength::from_stored(row.get()?, row.get()?),
        rating_change: read_rating_change(row)?,
    })
}
