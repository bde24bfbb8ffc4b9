//! Races and their entrants.

mod leagues;
pub(super) mod results;
mod schedules;

use serde::Serialize;

use super::value::{Row, Value, values};
use super::{Result, Sql, StoreError};
use crate::model::id::{PlayerId, RaceId, ServerId, grouped};
use crate::model::listing::RaceOutline;
use crate::model::races::{
    Departure, Entrant, HouseBot, HouseRun, LONGEST_RACE, Race, RaceData, RaceKind, RaceOutcome,
    RaceResult, Room, RoomState, Strength,
};
use crate::model::time::{HOUR, Timestamp};

impl Sql {
    /// Reads the races that `condition` picks, newest first, without the wins of their series.
    async fn races_where(&mut self, condition: &str, values: Vec<Value>) -> Result<Vec<RaceData>> {
        // Both parts of each key come from `e`. Otherwise PostgreSQL may read all of an entrant's history.
        let text = format!(
            "SELECT e.race, e.player, e.server, ready, departure, rival_rating, rival_deviation,
                COALESCE(p.moves, g.moves, 0), COALESCE(g.ended, 0),
                e.player, COALESCE(results.game, 0), COALESCE(place, 0), COALESCE(runners, 0),
                COALESCE(results.score, 0), COALESCE(goal_ms, 0),
                COALESCE(rating_before, 0), COALESCE(rating_after, 0), COALESCE(deviation, 0), r.*
             FROM (SELECT {RACE_COLUMNS} FROM races WHERE {condition}) AS r
             JOIN entrants AS e ON e.race = r.id
             LEFT JOIN results ON results.race = e.race AND results.player = e.player
             LEFT JOIN games AS g
                ON g.kind = 'race' AND g.event = e.race AND g.player = e.player
                AND g.event <> 0 AND g.standing <> 2
             LEFT JOIN progress AS p ON p.game = g.id AND p.epoch = g.epoch
             ORDER BY starts_at DESC, r.id, lane"
        );
        let mut races: Vec<RaceData> = Vec::new();
        let read = self.rows(&text, values, |row| {
            let id: RaceId = row.get()?;
            let entrant = read_entrant(row)?;
            let result = Some(row.get::<RaceResult>()?).filter(|result| result.place > 0);
            let mut race = match races.pop_if(|race| race.id == id) {
                Some(race) => race,
                None => read_race(row)?,
            };
            race.entrants.push(entrant);
            race.results.extend(result);
            races.push(race);
            Ok(())
        });
        read.await?;
        Ok(races)
    }

    /// Reads the races that `condition` picks, with the wins of each room's series. If the first value is a
    /// list, they must be among it, so an empty list takes no round trip.
    async fn whole_races(&mut self, condition: &str, values: Vec<Value>) -> Result<Vec<Race>> {
        if values.first().is_some_and(Value::is_empty_list) {
            return Ok(Vec::new());
        }
        let mut races = self.races_where(condition, values).await?;
        // A series whose first race has not started has no wins.
        let series_with_wins = |race: &RaceData| match &race.kind {
            RaceKind::Room(room) if room.series != race.id || race.starts_at.is_some() => {
                Some(room.series)
            }
            _ => None,
        };
        let series: Vec<_> = races.iter().filter_map(series_with_wins).collect();
        let wins = grouped(self.wins_in_series(&series).await?, |&(series, _)| series);
        for race in &mut races {
            if let RaceKind::Room(room) = &mut race.kind
                && let Some(wins) = wins.get(&room.series)
            {
                room.wins = wins.iter().map(|&(_, of_player)| of_player).collect();
            }
        }
        Ok(races.into_iter().map(Race::from).collect())
    }

    pub async fn race(&mut self, id: RaceId) -> Result<Option<Race>> {
        Ok(self.races(&[id]).await?.pop())
    }

    pub async fn races(&mut self, ids: &[RaceId]) -> Result<Vec<Race>> {
        self.whole_races("id = ANY(?)", values![ids]).await
    }

    /// Reads the races that these rooms' names lead to. They may be over.
    pub async fn races_in_rooms(&mut self, rooms: &[Room]) -> Result<Vec<Race>> {
        self.whole_races("room = ANY(?) AND open = 1", values![rooms])
            .await
    }

    /// Reads these rooms' races that started after `since`, newest first.
    pub async fn last_races_in(&mut self, rooms: &[Room], since: Timestamp) -> Result<Vec<Race>> {
        self.whole_races(
            "room = ANY(?) AND room <> '' AND starts_at > ?",
            values![rooms, since],
        )
        .await
    }

    /// Reads the lobbies, the unsettled races of the last hour, and the `known` races.
    pub async fn current_races(&mut self, known: &[RaceId], now: Timestamp) -> Result<Vec<Race>> {
        let condition =
            "id IN (SELECT id FROM races WHERE settled = 0 AND (starts_at = 0 OR starts_at > ?)
                         UNION SELECT id FROM races WHERE id = ANY(?))";
        self.whole_races(condition, values![now - HOUR, known])
            .await
    }

    /// Lists the races whose time has surely run out and that are not settled, newest first.
    pub async fn unsettled_races(&mut self, now: Timestamp, limit: usize) -> Result<Vec<RaceId>> {
        let text = "SELECT id FROM races WHERE settled = 0 AND starts_at BETWEEN 1 AND ?
                    AND EXISTS (SELECT 1 FROM entrants WHERE race = id)
                    ORDER BY starts_at DESC LIMIT ?";
        let latest_start = now - LONGEST_RACE;
        self.all(text, values![latest_start, limit]).await
    }

    /// Reads the latest finished races in which a player scored.
    pub async fn recent_races(&mut self, limit: usize) -> Result<Vec<Race>> {
        let condition = "starts_at > 0 AND outcome = 0
                         AND EXISTS (SELECT 1 FROM results WHERE race = races.id AND score > 0)
                         ORDER BY starts_at DESC LIMIT ?";
        let races = self.races_where(condition, values![limit]).await?;
        Ok(races.into_iter().map(Race::from).collect())
    }

    /// Reads the outcome, the room and the rival of these races, for one of their runners.
    pub async fn race_outlines(
        &mut self,
        races: &[RaceId],
        runner: PlayerId,
    ) -> Result<Vec<RaceOutline>> {
        let text = "SELECT id, room, outcome, bot, COALESCE(
                        (SELECT MIN(player) FROM entrants WHERE race = id AND player <> ?), 0)
                    FROM races WHERE id = ANY(?)";
        self.rows(text, values![runner, races], |row| {
            Ok(RaceOutline {
                id: row.get()?,
                room: row.get::<String>()?.parse().ok(),
                outcome: RaceOutcome::from_number(row.get()?),
                house_bot: HouseBot::from_repr(row.get()?),
                rival: row.get()?,
            })
        })
        .await
    }

    /// Lists the start times of the rated races that these players have called off since `since`.
    pub async fn call_offs(
        &mut self,
        players: &[PlayerId],
        since: Timestamp,
    ) -> Result<Vec<(PlayerId, Timestamp)>> {
        let text = "SELECT player, started_at FROM results JOIN entrants USING (race, player)
                    JOIN races ON id = race WHERE player = ANY(?) AND started_at > ?
                    AND rated = 1 AND outcome = 1 AND departure <> 0";
        self.all_among(text, values![players, since]).await
    }

    /// Makes stored races the ones that their rooms' names lead to. Each must be in another room.
    pub async fn give_rooms_to(&mut self, races: &[RaceId]) -> Result<()> {
        let text = "UPDATE races SET open = 0 WHERE open = 1
                    AND room IN (SELECT room FROM races WHERE id = ANY(?))";
        self.defer(text, values![races]).await?;
        self.defer(
            "UPDATE races SET open = 1 WHERE id = ANY(?)",
            values![races],
        )
        .await
    }

    /// Stores races, without their results. A race with no entrants is deleted.
    pub async fn put_races(&mut self, races: &[Race]) -> Result<()> {
        let (empty, kept): (Vec<_>, Vec<_>) =
            races.iter().partition(|race| race.entrants.is_empty());
        let ids = |races: &[&Race]| Vec::from_iter(races.iter().map(|race| race.id));
        self.defer(
            "DELETE FROM races WHERE id = ANY(?)",
            values![&*ids(&empty)],
        )
        .await?;
        let text = format!(
            "INSERT INTO races ({RACE_COLUMNS}) {{rows}} ON CONFLICT (id) DO UPDATE SET
                starts_at = excluded.starts_at, settled = excluded.settled,
                outcome = excluded.outcome, was_cut = excluded.was_cut, awaited = excluded.awaited,
                rematch_at = excluded.rematch_at, locked_to = excluded.locked_to,
                removed = excluded.removed, format = excluded.format, round = excluded.round,
                series = excluded.series, first_host = excluded.first_host,
                host_due_by = excluded.host_due_by, last_runners = excluded.last_runners"
        );
        self.defer_many(&text, kept.iter().map(|race| write_race(race)).collect())
            .await?;

        self.defer(
            "DELETE FROM entrants WHERE race = ANY(?)",
            values![&*ids(&kept)],
        )
        .await?;
        let rows = kept.iter().flat_map(|race| {
            let lanes = race.entrants.iter().enumerate();
            lanes.map(|(lane, entrant)| write_entrant(race.id, lane, entrant))
        });
        let text = format!("INSERT INTO entrants ({ENTRANT_COLUMNS}) {{rows}}");
        self.defer_many(&text, rows.collect()).await
    }
}

/// The columns of `races`, in the order of [`write_race`] and [`read_race`].
pub(super) const RACE_COLUMNS: &str = "id, room, open, seed, starts_at, expected, \
    rated, settled, outcome, was_cut, awaited, series, first_host, host_due_by, last_runners, \
    rematch_at, locked_to, removed, bot, bot_moves, format, round";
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

/// Turns a race into a row. Its `open` is false until [`Sql::give_rooms_to`] sets it.
pub(super) fn write_race(race: &Race) -> Vec<Value> {
    let room = race.room_state();
    let (bot, bot_moves) = HouseRun::to_stored(race.house_run.as_ref());
    values![
        race.id,
        room.map(|room| room.name.to_string()).unwrap_or_default(),
        false,
        race.seed,
        race.starts_at,
        room.map_or(0, |room| room.last_runners.len()),
        race.kind == RaceKind::Rated,
        race.outcome.is_some(),
        race.outcome.map_or(0, |outcome| outcome as i64),
        race.was_cut,
        write_ids(&race.awaited),
        room.map(|room| room.series),
        room.and_then(|room| room.first_host),
        room.map(|room| room.host_due_by),
        write_ids(room.map_or(&[], |room| &room.last_runners)),
        room.and_then(|room| room.rematch_at),
        write_ids(room.map_or(&[], |room| &room.locked_to)),
        write_ids(room.map_or(&[], |room| &room.removed)),
        bot,
        bot_moves.to_vec(),
        race.format,
        race.round()
            .map_or(String::new(), |round| serde_json::json!(round).to_string()),
    ]
}

/// Reads a race, without its entrants, its results or the wins of its series.
pub(super) fn read_race(row: &mut Row) -> Result<RaceData> {
    let id = row.get()?;
    let name = row.get::<String>()?.parse().ok();
    let _holds_name: bool = row.get()?;
    let seed = row.get()?;
    let starts_at = row.get()?;
    let expected: usize = row.get()?;
    let is_rated: bool = row.get()?;
    let is_settled: bool = row.get()?;
    let outcome = RaceOutcome::from_number(row.get()?);
    let was_cut = row.get()?;
    let awaited = read_ids(row, ServerId)?;
    let series = row.get::<Option<RaceId>>()?.unwrap_or(id);
    let first_host = row.get()?;
    let host_due_by = row.get()?;
    let last_runners = read_ids(row, PlayerId)?;
    let rematch_at = row.get()?;
    let locked_to = read_ids(row, PlayerId)?;
    let removed = read_ids(row, PlayerId)?;
    let mut house_run = HouseRun::from_stored(row.get()?, row.get()?);
    let format = row.get()?;
    let round = Some(row.get::<String>()?).filter(|json| !json.is_empty());
    let round = round.map(|json| serde_json::from_str(&json)).transpose();
    let round = round.map_err(|_| StoreError::Damaged("round"))?;
    // Release 0.1.0 counted a quick match's entrants in `expected`, and gave a lone one its bot.
    if name.is_none() && expected == 1 {
        house_run = Some(HouseRun::Original);
    }
    let kind = match name {
        Some(name) => RaceKind::Room(Box::new(RoomState {
            round,
            first_host,
            host_due_by,
            last_runners,
            rematch_at,
            locked_to,
            removed,
            ..RoomState::new(name, series)
        })),
        None if is_rated => RaceKind::Rated,
        None => RaceKind::Unrated,
    };
    Ok(RaceData {
        format,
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
        departure: Departure::from_repr(row.get()?),
        rival: Strength::from_stored(row.get()?, row.get()?),
        has_moved: row.get::<u64>()? > 0,
        finished: row.get()?,
    })
}
