//! Adding up a room's results.

use std::ops::Range;

use crate::model::races::{LeagueSpan, LeagueTotal, Room};
use crate::model::time::Timestamp;
use crate::store::value::{rows_of, values};
use crate::store::{Result, Sql};

rows_of! { LeagueTotal { player, points, races, wins, best } }

impl Sql {
    /// Adds up each player's results in a room's races that started within `times`.
    pub async fn league_totals(
        &mut self,
        room: &Room,
        span: LeagueSpan,
        times: Range<Timestamp>,
        only_rounds: bool,
    ) -> Result<Vec<LeagueTotal>> {
        // An evening's few races are found by their time. For many, the league's own index is quicker,
        // since it is in the order of the players. With `=` for the name, PostgreSQL may sort the whole table.
        let (rows, mut values) = match span {
            LeagueSpan::Evening => (
                "races CROSS JOIN results WHERE race = id AND room = ? AND room <> ''
                 AND starts_at >= ? AND starts_at < ?",
                values![room.clone()],
            ),
            _ => (
                "results WHERE league BETWEEN ? AND ? AND started_at >= ? AND started_at < ?",
                values![room.clone(), room.clone()],
            ),
        };
        values.extend(values![times.start, times.end, only_rounds]);
        let text = format!(
            "SELECT player, CAST(SUM(points) AS BIGINT), COUNT(*), COUNT(*) FILTER (WHERE place = 1), MAX(score)
             FROM {rows} AND league <> '' AND is_round >= ? GROUP BY league, player"
        );
        self.all(&text, values).await
    }

    /// Returns the start of the first round of the last evening that an event has had in a room before
    /// `end`.
    pub async fn last_evening_in(
        &mut self,
        room: &Room,
        end: Timestamp,
    ) -> Result<Option<Timestamp>> {
        let text = "SELECT COALESCE(MIN(NULLIF(starts_at, 0)), 0) FROM races WHERE series <> 0 AND series = (
                        SELECT series FROM races WHERE room = ? AND round <> ''
                        AND starts_at > 0 AND starts_at < ? ORDER BY starts_at DESC LIMIT 1)";
        Ok(self.one(text, values![room.clone(), end]).await?.flatten())
    }

    /// Returns when the room's latest race started.
    pub async fn last_start_in(&mut self, room: &Room) -> Result<Option<Timestamp>> {
        let text = "SELECT starts_at FROM races WHERE room = ? AND room <> '' AND starts_at > 0
                    ORDER BY starts_at DESC LIMIT 1";
        self.one(text, values![room.clone()]).await
    }
}
