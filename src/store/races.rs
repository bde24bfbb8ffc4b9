//! Races and their entrants.

use super::race_row::{
    ENTRANT_COLUMNS, RACE_COLUMNS, read_entrant, read_race, write_entrant, write_race,
};
use super::value::{Value, values};
use super::{Result, Sql};
use crate::model::id::RaceId;
use crate::model::race::{RACE_LENGTH, Race, RaceKind};
use crate::model::room::Room;
use crate::model::time::{HOUR, MINUTE, Timestamp};

impl Sql {
    /// `condition` picks and orders rows of `races`. They come newest first, without series' wins.
    async fn races_where(&mut self, condition: &str, values: Vec<Value>) -> Result<Vec<Race>> {
        let text = format!(
            "SELECT e.race, e.player, e.server, ready, COALESCE(g.ended, 0),
                rival_rating, rival_deviation, COALESCE(rating_before, 0),
                COALESCE(rating_after, 0), COALESCE(deviation, 0), r.*
             FROM (SELECT {RACE_COLUMNS} FROM races WHERE {condition}) AS r
             JOIN entrants AS e ON e.race = r.id
             LEFT JOIN results ON results.race = r.id AND results.player = e.player
             LEFT JOIN games AS g
                ON g.kind = 'race' AND g.event = r.id AND g.player = e.player
                AND g.event <> 0 AND g.standing <> 2
             ORDER BY starts_at DESC, r.id, lane"
        );
        let mut races: Vec<Race> = Vec::new();
        let read = self.rows(&text, values, |row| {
            let id: RaceId = row.get()?;
            let entrant = read_entrant(row)?;
            match races.last_mut().filter(|race| race.id == id) {
                Some(race) => race.entrants.push(entrant),
                None => races.push(Race {
                    entrants: vec![entrant],
                    ..read_race(row)?
                }),
            }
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
        Ok(races)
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

    /// Lobbies, races whose time has not run out, and those of the last hour that are not settled.
    pub async fn current_races(&mut self, now: Timestamp) -> Result<Vec<Race>> {
        let condition = "starts_at = 0 OR (starts_at > ? AND (settled = 0 OR starts_at > ?))";
        self.whole_races(condition, values![now - HOUR, now - RACE_LENGTH])
            .await
    }

    /// Races whose time has run out, and that are not settled. The newest are first.
    pub async fn unsettled_races(&mut self, now: Timestamp, limit: usize) -> Result<Vec<RaceId>> {
        let text = "SELECT id FROM races WHERE settled = 0 AND starts_at BETWEEN 1 AND ?
                    ORDER BY starts_at DESC LIMIT ?";
        self.column(text, values![now - RACE_LENGTH, limit]).await
    }

    /// Races that have started, newest first. Those in which no entrant moved are left out, unless
    /// they are so new that their moves may be unsaved.
    pub async fn recent_races(&mut self, now: Timestamp, limit: usize) -> Result<Vec<Race>> {
        // Standing 0 is ranked. The two `<>` terms match the partial index `games_one_attempt`.
        let condition = "starts_at BETWEEN 1 AND ? AND (starts_at > ? OR EXISTS (
                            SELECT 1 FROM current_games WHERE kind = 'race' AND event = races.id
                            AND event <> 0 AND standing <> 2 AND standing = 0 AND moves > 0))
                         ORDER BY starts_at DESC LIMIT ?";
        self.races_where(condition, values![now, now - RACE_LENGTH - MINUTE, limit])
            .await
    }

    /// Stores a race, which takes over its room's name. A race with no entrants is deleted.
    pub async fn put_race(&mut self, race: &Race) -> Result<()> {
        if race.entrants.is_empty() {
            return self
                .run("DELETE FROM races WHERE id = ?", values![race.id])
                .await;
        }
        if let Some(room) = race.room() {
            let text = "UPDATE races SET open = 0 WHERE room = ? AND open = 1 AND id <> ?";
            self.run(text, values![room.to_string(), race.id]).await?;
        }
        let text = format!(
            "INSERT INTO races ({RACE_COLUMNS}) {{rows}} ON CONFLICT (id) DO UPDATE SET
                starts_at = excluded.starts_at, locked_to = excluded.locked_to,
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
