//! A race as a row of `races`, and its entrants as rows of `entrants`.

use serde::Serialize;

use super::value::{Row, Value, values};
use super::{Result, StoreError};
use crate::model::house_bot::HouseRun;
use crate::model::id::{PlayerId, RaceId, ServerId};
use crate::model::race::{Departure, Entrant, Race, RaceData, RaceKind};
use crate::model::race_result::RaceOutcome;
use crate::model::rating::Strength;
use crate::model::room::RoomState;
use crate::model::time::Timestamp;

/// In the order of [`write_race`] and [`read_race`].
pub(super) const RACE_COLUMNS: &str = "id, room, open, seed, starts_at, expected, \
    rated, settled, outcome, was_cut, awaited, series, first_host, host_due_by, last_runners, \
    rematch_at, locked_to, removed, bot, bot_moves";
pub(super) const ENTRANT_COLUMNS: &str =
    "race, player, lane, server, ready, departure, rival_rating, rival_deviation";

fn write_ids(ids: &[impl Serialize]) -> String {
    serde_json::json!(ids).to_string()
}

fn read_ids<T>(row: &mut Row, id: fn(i64) -> T) -> Result<Vec<T>> {
    let ids: Vec<i64> = serde_json::from_str(&row.get::<String>()?)
        .map_err(|_| StoreError::Damaged("list of ids"))?;
    Ok(ids.into_iter().map(id).collect())
}

/// The row does not hold its room's name yet.
pub(super) fn write_race(race: &Race) -> Vec<Value> {
    let room = race.room_state();
    let (bot, bot_moves) = HouseRun::to_stored(race.house_run.as_ref());
    values![
        race.id,
        room.map(|room| room.name.to_string()).unwrap_or_default(),
        false,
        race.seed,
        race.starts_at.unwrap_or_default(),
        room.map_or(0, |room| room.last_runners.len()),
        race.kind == RaceKind::Rated,
        race.outcome.is_some(),
        race.outcome.map_or(0, |outcome| outcome as i64),
        race.was_cut,
        write_ids(&race.awaited),
        room.map_or(0, |room| room.series.0),
        room.and_then(|room| room.first_host)
            .map_or(0, |host| host.0),
        room.map(|room| room.host_due_by).unwrap_or_default(),
        write_ids(room.map_or(&[], |room| &room.last_runners)),
        room.and_then(|room| room.rematch_at).unwrap_or_default(),
        write_ids(room.map_or(&[], |room| &room.locked_to)),
        write_ids(room.map_or(&[], |room| &room.removed)),
        bot,
        bot_moves.to_vec(),
    ]
}

/// The race has no entrants or results yet, and its series no wins.
pub(super) fn read_race(row: &mut Row) -> Result<RaceData> {
    let id = row.get()?;
    let name = row.get::<String>()?.parse().ok();
    let _holds_name: bool = row.get()?;
    let seed = row.get()?;
    let starts_at = row.nonzero(Timestamp)?;
    let expected: usize = row.get()?;
    let is_rated: bool = row.get()?;
    let is_settled: bool = row.get()?;
    let outcome = RaceOutcome::from_number(row.get()?);
    let was_cut = row.get()?;
    let awaited = read_ids(row, ServerId)?;
    let series = row.nonzero(RaceId)?.unwrap_or(id);
    let first_host = row.nonzero(PlayerId)?;
    let host_due_by = row.get()?;
    let last_runners = read_ids(row, PlayerId)?;
    let rematch_at = row.nonzero(Timestamp)?;
    let locked_to = read_ids(row, PlayerId)?;
    let removed = read_ids(row, PlayerId)?;
    let mut house_run = HouseRun::from_stored(row.get()?, row.get()?);
    // Release 0.1.0 counted a quick match's entrants in `expected`, and gave a lone one its bot.
    if name.is_none() && expected == 1 {
        house_run = Some(HouseRun::Original);
    }
    let kind = match name {
        Some(name) => RaceKind::Room(RoomState {
            first_host,
            host_due_by,
            last_runners,
            rematch_at,
            locked_to,
            removed,
            ..RoomState::new(name, series)
        }),
        None if is_rated => RaceKind::Rated,
        None => RaceKind::Unrated,
    };
    Ok(RaceData {
        starts_at,
        house_run,
        awaited,
        was_cut,
        outcome: is_settled.then_some(outcome),
        ..RaceData::new(id, kind, seed)
    })
}

pub(super) fn write_entrant(race: RaceId, lane: usize, entrant: &Entrant) -> Vec<Value> {
    values![
        race,
        entrant.player,
        lane,
        entrant.server,
        entrant.ready,
        entrant.departure.map_or(0, |departure| departure as i64),
        entrant.rival.map_or(0, |rival| rival.value),
        entrant.rival.map_or(0, |rival| rival.deviation),
    ]
}

/// Reads an entrant's own columns, and then their game's count of moves and whether it has ended.
pub(super) fn read_entrant(row: &mut Row) -> Result<Entrant> {
    Ok(Entrant {
        player: row.get()?,
        server: row.get()?,
        ready: row.get()?,
        departure: Departure::from_number(row.get()?),
        rival: Strength::from_stored(row.get()?, row.get()?),
        has_moved: row.get::<u64>()? > 0,
        finished: row.get()?,
    })
}
