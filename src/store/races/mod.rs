//! Races and their entrants.

pub(super) mod results;

use serde::Serialize;

use self::results::read_result;
use super::value::{Row, Value, values};
use super::{Result, Sql, StoreError};
use crate::model::id::{PlayerId, RaceId, ServerId};
use crate::model::listing::RaceOutline;
use crate::model::races::house_bot::{HouseBot, HouseRun};
use crate::model::races::rating::Strength;
use crate::model::races::room::{Room, RoomState};
use crate::model::races::{Departure, Entrant, Race, RaceData, RaceFormat, RaceKind, RaceOutcome};
use crate::model::time::{HOUR, Timestamp};

impl Sql {
    /// `condition` picks and orders rows of `races`. They come newest first, without series' wins.
    async fn races_where(&mut self, condition: &str, values: Vec<Value>) -> Result<Vec<RaceData>> {
        let text = format!(
            "SELECT e.race, e.player, e.server, ready, departure, rival_rating, rival_deviation,
                COALESCE(p.moves, g.moves, 0), COALESCE(g.ended, 0),
                e.player, COALESCE(results.game, 0), COALESCE(place, 0), COALESCE(results.score, 0),
                COALESCE(rating_before, 0), COALESCE(rating_after, 0), COALESCE(deviation, 0), r.*
             FROM (SELECT {RACE_COLUMNS} FROM races WHERE {condition}) AS r
             JOIN entrants AS e ON e.race = r.id
             LEFT JOIN results ON results.race = r.id AND results.player = e.player
             LEFT JOIN games AS g
                ON g.kind = 'race' AND g.event = r.id AND g.player = e.player
                AND g.event <> 0 AND g.standing <> 2
             LEFT JOIN progress AS p ON p.game = g.id AND p.epoch = g.epoch
             ORDER BY starts_at DESC, r.id, lane"
        );
        let mut races: Vec<RaceData> = Vec::new();
        let read = self.rows(&text, values, |row| {
            let id: RaceId = row.get()?;
            let entrant = read_entrant(row)?;
            let result = Some(read_result(row)?).filter(|result| result.place > 0);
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

    /// As [`Sql::races_where`], with the wins of each room's series.
    async fn whole_races(&mut self, condition: &str, values: Vec<Value>) -> Result<Vec<Race>> {
        let mut races = self.races_where(condition, values).await?;
        for race in &mut races {
            if let RaceKind::Room(room) = &mut race.kind {
                room.wins = self.wins_in_series(room.series).await?;
            }
        }
        Ok(races.into_iter().map(Race::from).collect())
    }

    pub async fn race(&mut self, id: RaceId) -> Result<Option<Race>> {
        Ok(self.whole_races("id = ?", values![id]).await?.pop())
    }

    /// The last race to hold this room's name. It may be over.
    pub async fn race_in_room(&mut self, room: &Room) -> Result<Option<Race>> {
        let found = self.whole_races("room = ? AND open = 1", values![room.to_string()]);
        Ok(found.await?.pop())
    }

    /// The room's latest race among those that started after `since`.
    pub async fn last_race_in(&mut self, room: &Room, since: Timestamp) -> Result<Option<Race>> {
        let condition = "starts_at > ? AND room = ? ORDER BY starts_at DESC LIMIT 1";
        let found = self.whole_races(condition, values![since, room.to_string()]);
        Ok(found.await?.pop())
    }

    /// Lobbies, the races of the last hour that are not settled, and those that are `known`.
    pub async fn current_races(&mut self, known: &[RaceId], now: Timestamp) -> Result<Vec<Race>> {
        let condition = "id IN (SELECT id FROM races WHERE id = ANY(?) UNION
            SELECT id FROM races WHERE settled = 0 AND (starts_at = 0 OR starts_at > ?))";
        self.whole_races(condition, values![known, now - HOUR])
            .await
    }

    /// Races whose time has run out, and that are not settled. The newest are first.
    pub async fn unsettled_races(&mut self, now: Timestamp, limit: usize) -> Result<Vec<RaceId>> {
        let text = "SELECT id FROM races WHERE settled = 0 AND starts_at BETWEEN 1 AND ?
                    AND EXISTS (SELECT 1 FROM entrants WHERE race = id)
                    ORDER BY starts_at DESC LIMIT ?";
        let latest_start = now - RaceFormat::STANDARD.length;
        self.column(text, values![latest_start, limit]).await
    }

    /// The latest races that were finished, and in which a player scored.
    pub async fn recent_races(&mut self, limit: usize) -> Result<Vec<Race>> {
        let condition = "starts_at > 0 AND outcome = 0
                         AND EXISTS (SELECT 1 FROM results WHERE race = races.id AND score > 0)
                         ORDER BY starts_at DESC LIMIT ?";
        let races = self.races_where(condition, values![limit]).await?;
        Ok(races.into_iter().map(Race::from).collect())
    }

    /// What these races were to one who ran them.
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
                house_bot: HouseBot::from_number(row.get()?),
                rival: row.nonzero(PlayerId)?,
            })
        })
        .await
    }

    /// The starts of the rated races that this player has called off since a time.
    pub async fn call_offs(
        &mut self,
        player: PlayerId,
        since: Timestamp,
    ) -> Result<Vec<Timestamp>> {
        let text = "SELECT started_at FROM results JOIN entrants USING (race, player)
                    JOIN races ON id = race WHERE player = ? AND started_at > ?
                    AND rated = 1 AND outcome = 1 AND departure <> 0";
        self.column(text, values![player, since]).await
    }

    /// Makes a stored race the one that its room's name leads to.
    pub async fn give_room_to(&mut self, race: RaceId, room: &Room) -> Result<()> {
        let text = "UPDATE races SET open = 0 WHERE room = ? AND open = 1";
        self.run(text, values![room.to_string()]).await?;
        let text = "UPDATE races SET open = 1 WHERE id = ?";
        self.run(text, values![race]).await
    }

    /// Stores a race, without its results. A race with no entrants is deleted.
    pub async fn put_race(&mut self, race: &Race) -> Result<()> {
        if race.entrants.is_empty() {
            return self
                .run("DELETE FROM races WHERE id = ?", values![race.id])
                .await;
        }
        let text = format!(
            "INSERT INTO races ({RACE_COLUMNS}) {{rows}} ON CONFLICT (id) DO UPDATE SET
                starts_at = excluded.starts_at, settled = excluded.settled,
                outcome = excluded.outcome, was_cut = excluded.was_cut, awaited = excluded.awaited,
                rematch_at = excluded.rematch_at, locked_to = excluded.locked_to,
                removed = excluded.removed"
        );
        self.run_many(&text, vec![write_race(race)]).await?;

        self.run("DELETE FROM entrants WHERE race = ?", values![race.id])
            .await?;
        let lanes = race.entrants.iter().enumerate();
        let rows = lanes.map(|(lane, entrant)| write_entrant(race.id, lane, entrant));
        let text = format!("INSERT INTO entrants ({ENTRANT_COLUMNS}) {{rows}}");
        self.run_many(&text, rows.collect()).await?;
        Ok(())
    }
}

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
