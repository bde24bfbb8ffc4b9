//! What a profile is worked out from.

use super::game_row::if_readable;
use super::value::{Row, values};
use super::{Result, Sql, StoreError};
use crate::game::Board;
use crate::model::id::{GameId, PlayerId};
use crate::model::rating::points;
use crate::model::stats::{RaceRecord, SoloGame};

fn read_solo_game(id: GameId, row: &mut Row) -> Result<SoloGame> {
    Ok(SoloGame {
        id,
        mode: row.get().map_err(|_| StoreError::NewerGame)?,
        started_at: row.get()?,
        ended: row.get()?,
        score: row.get()?,
        max_exponent: row.get::<Board>()?.max_exponent(),
    })
}

fn read_race_record(row: &mut Row) -> Result<RaceRecord> {
    Ok(RaceRecord {
        played: row.get()?,
        won: row.get()?,
    })
}

impl Sql {
    /// The ranked solo games in which these players have moved.
    pub async fn solo_games_of(&mut self, players: &[PlayerId]) -> Result<Vec<SoloGame>> {
        let text = "SELECT id, mode, started_at, ended, score, board FROM current_games
                    WHERE player = ANY(?) AND kind = 'solo' AND standing = 0 AND moves > 0";
        let found = self.rows(text, values![players], |row| {
            let id = row.get()?;
            Ok(if_readable(id, read_solo_game(id, row)))
        });
        Ok(found.await?.into_iter().flatten().collect())
    }

    pub async fn race_record(&mut self, player: PlayerId) -> Result<RaceRecord> {
        let text = "SELECT COUNT(*), COUNT(CASE WHEN place = 1 THEN 1 END)
                    FROM results JOIN races ON id = race WHERE player = ? AND outcome = 0";
        let mut found = self.rows(text, values![player], read_race_record).await?;
        Ok(found.pop().unwrap_or_default())
    }

    /// The races that both ran, and in how many `player` finished ahead.
    pub async fn record_against(
        &mut self,
        player: PlayerId,
        rival: PlayerId,
    ) -> Result<RaceRecord> {
        let text = "SELECT COUNT(*), COUNT(CASE WHEN own.place < other.place THEN 1 END)
                    FROM results AS own JOIN results AS other ON other.race = own.race
                    JOIN races ON id = own.race
                    WHERE own.player = ? AND other.player = ? AND outcome = 0";
        let mut found = self
            .rows(text, values![player, rival], read_race_record)
            .await?;
        Ok(found.pop().unwrap_or_default())
    }

    /// The ratings around a player's latest rated races, in points and oldest first.
    pub async fn rating_history(&mut self, player: PlayerId, races: usize) -> Result<Vec<i64>> {
        let text = "SELECT rating_before, rating_after FROM results
                    WHERE player = ? AND deviation <> 0 ORDER BY started_at DESC LIMIT ?";
        let newest_first = self.rows(text, values![player, races], |row| {
            Ok((row.get()?, row.get()?))
        });
        let newest_first: Vec<(i64, i64)> = newest_first.await?;
        let first = newest_first.last().map(|&(before, _)| before);
        let later = newest_first.iter().rev().map(|&(_, after)| after);
        Ok(first.into_iter().chain(later).map(points).collect())
    }
}
