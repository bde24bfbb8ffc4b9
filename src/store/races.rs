//! Races and their entrants.

use super::value::{Value, values};
use super::{Result, Sql};
use crate::model::id::{PlayerId, RaceId};
use crate::model::race::{Entrant, RACE_LENGTH, Race, Room};
use crate::model::time::{MINUTE, Timestamp};

impl Sql {
    /// `condition` picks and orders rows of `races`.
    async fn races_where(&mut self, condition: &str, values: Vec<Value>) -> Result<Vec<Race>> {
        let text = format!(
            "SELECT r.id, room, r.seed, starts_at, expected,
                e.player, e.server, ready, COALESCE(g.ended, 0)
             FROM (SELECT * FROM races WHERE {condition}) AS r JOIN entrants AS e ON e.race = r.id
             LEFT JOIN games AS g
                ON g.kind = 'race' AND g.event = r.id AND g.player = e.player
                AND g.event <> 0 AND g.standing <> 2
             ORDER BY starts_at DESC, r.id, lane"
        );
        let mut races: Vec<Race> = Vec::new();
        let read = self.rows(&text, values, |row| {
            let id = row.get()?;
            let room = row.get::<String>()?.parse().ok();
            let seed = row.get()?;
            let starts_at = row.nonzero(Timestamp)?;
            let expected = row.get()?;
            let entrant = Entrant {
                player: row.get()?,
                server: row.get()?,
                ready: row.get()?,
                finished: row.get()?,
            };
            match races.last_mut().filter(|race| race.id == id) {
                Some(race) => race.entrants.push(entrant),
                None => races.push(Race {
                    id,
                    room,
                    seed,
                    starts_at,
                    expected,
                    entrants: vec![entrant],
                }),
            }
            Ok(())
        });
        read.await?;
        Ok(races)
    }

    pub async fn race(&mut self, id: RaceId) -> Result<Option<Race>> {
        Ok(self.races_where("id = ?", values![id]).await?.pop())
    }

    /// The last race to hold this room's name. It may be over.
    pub async fn race_in_room(&mut self, room: &Room) -> Result<Option<Race>> {
        Ok(self
            .races_where("room = ? AND open = 1", values![room.to_string()])
            .await?
            .pop())
    }

    /// The quick matches that the player may still be running, and those about to start.
    pub async fn quick_matches(&mut self, player: PlayerId, now: Timestamp) -> Result<Vec<Race>> {
        let condition = "room = '' AND starts_at > ? AND
                         (starts_at > ? OR id IN (SELECT race FROM entrants WHERE player = ?))";
        self.races_where(condition, values![now - RACE_LENGTH, now, player])
            .await
    }

    /// Lobbies, and races whose time has not run out.
    pub async fn current_races(&mut self, now: Timestamp) -> Result<Vec<Race>> {
        self.races_where("starts_at = 0 OR starts_at > ?", values![now - RACE_LENGTH])
            .await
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
        let room = race.room.as_ref().map(Room::to_string).unwrap_or_default();
        if race.room.is_some() {
            let text = "UPDATE races SET open = 0 WHERE room = ? AND open = 1 AND id <> ?";
            self.run(text, values![&*room, race.id]).await?;
        }
        let text = "INSERT INTO races (id, room, open, seed, starts_at, expected)
                    VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (id)
                    DO UPDATE SET starts_at = excluded.starts_at, expected = excluded.expected";
        let starts_at = race.starts_at.unwrap_or_default();
        self.run(
            text,
            values![
                race.id,
                room,
                race.room.is_some(),
                race.seed,
                starts_at,
                race.expected
            ],
        )
        .await?;
        self.run("DELETE FROM entrants WHERE race = ?", values![race.id])
            .await?;
        let row = |(index, entrant): (usize, &Entrant)| {
            values![
                race.id,
                entrant.player,
                index,
                entrant.server,
                entrant.ready
            ]
        };
        let rows = race.entrants.iter().enumerate().map(row).collect();
        let text = "INSERT INTO entrants (race, player, lane, server, ready) {rows}";
        self.run_many(text, rows).await?;
        Ok(())
    }
}
