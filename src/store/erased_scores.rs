//! What stays of an erased player: their places in past dailies and races, with no name.

use super::game_row::read_slot;
use super::value::{Value, values};
use super::{Result, Sql, StoreError};
use crate::game::{Board, Game};
use crate::model::id::{GameId, PlayerId, RaceId};
use crate::model::leaderboard::{LeaderboardEntry, Placing};
use crate::model::race::Race;
use crate::model::race_result::RaceResult;
use crate::model::record::{ErasedPlace, GameRecord};
use crate::model::runner::Runner;
use crate::model::time::{Day, Timestamp};

const COLUMNS: &str = "game, kind, event, started_at, score, scored_at, moves, board";

impl Sql {
    /// Newest first.
    pub async fn erased_places(&mut self, limit: usize) -> Result<Vec<ErasedPlace>> {
        self.erased_places_by(
            "ORDER BY started_at DESC, game DESC LIMIT ?",
            values![limit],
        )
        .await
    }

    /// Nobody else can change it until this transaction ends.
    pub async fn lock_erased_place(&mut self, game: GameId) -> Result<Option<ErasedPlace>> {
        let choice = format!("WHERE game = ? {}", self.for_update());
        Ok(self.erased_places_by(&choice, values![game]).await?.pop())
    }

    async fn erased_places_by(
        &mut self,
        choice: &str,
        values: Vec<Value>,
    ) -> Result<Vec<ErasedPlace>> {
        let text = format!(
            "SELECT game, kind, event, 'classic', started_at, score, removed
             FROM erased_scores {choice}"
        );
        self.rows(&text, values, |row| {
            Ok(ErasedPlace {
                game: row.get()?,
                slot: read_slot(row)?,
                started_at: row.get()?,
                score: row.get()?,
                is_removed: row.get()?,
            })
        })
        .await
    }

    /// The places in a race that an admin has taken from erased runners. Those have no row among
    /// `results`, so their places follow from their scores.
    pub(super) async fn removed_erased_places(
        &mut self,
        race: RaceId,
        results: &[RaceResult],
    ) -> Result<Vec<usize>> {
        let text = "SELECT score, scored_at FROM erased_scores
                    WHERE kind = 'race' AND event = ? AND removed = 1";
        let removed = self.rows(text, values![race], |row| Ok((row.get()?, row.get()?)));
        let removed: Vec<(u64, Timestamp)> = removed.await?;
        let mut places = Vec::new();
        for (score, scored_at) in removed {
            // The two `<>` terms match the partial index `games_one_attempt`.
            let text = "SELECT player FROM current_games WHERE kind = 'race' AND event = ?
                        AND event <> 0 AND standing <> 2 AND scored_at <= ?";
            let sooner: Vec<PlayerId> = self.column(text, values![race, scored_at]).await?;
            let is_ahead = |other: &&RaceResult| {
                (other.score, sooner.contains(&other.player)) > (score, false)
            };
            let last_ahead = results.iter().filter(is_ahead).map(|it| it.place).max();
            places.push(last_ahead.unwrap_or(0) + 1);
        }
        Ok(places)
    }

    /// Call it just before the player is deleted.
    pub async fn keep_past_scores(&mut self, player: PlayerId, today: Day) -> Result<()> {
        let condition = "player = ? AND standing = 0 AND moves > 0
            AND ((kind = 'daily' AND event < ?)
                OR id IN (SELECT game FROM results WHERE player = ?))";
        let records = self.records_where(condition, values![player, today, player]);
        let row = |record: GameRecord| {
            values![
                record.id,
                record.kind.name(),
                record.kind.event(),
                record.started_at,
                record.game.score(),
                record.scored_at,
                record.game.moves(),
                record.game.board().to_string(),
            ]
        };
        let rows = records.await?.into_iter().map(row).collect();
        let text = format!("INSERT INTO erased_scores ({COLUMNS}) {{rows}} ON CONFLICT DO NOTHING");
        self.run_many(&text, rows).await.map(drop)
    }

    pub async fn erased_runners(&mut self, race: &Race) -> Result<Vec<Runner>> {
        let text = "SELECT board, score, moves, scored_at - started_at FROM erased_scores
                    WHERE kind = 'race' AND event = ? AND removed = 0";
        self.rows(text, values![race.id], |row| {
            let damaged = || StoreError::Damaged("board");
            let board: Board = row.get::<String>()?.parse().map_err(|_| damaged())?;
            let game = Game::resume(race.format().mode, race.seed, board, row.get()?, row.get()?);
            Ok(Runner::erased(game.map_err(|_| damaged())?, row.get()?))
        })
        .await
    }

    /// Corrects a placing in a past daily that counts only the players who remain.
    pub async fn count_erased_in(
        &mut self,
        day: Day,
        own: &LeaderboardEntry,
        placing: Placing,
    ) -> Result<Placing> {
        let text = "SELECT COUNT(CASE WHEN (?, scored_at) < (score, ?) THEN 1 END), COUNT(*)
                    FROM erased_scores WHERE kind = 'daily' AND event = ? AND removed = 0";
        let found = self.rows(text, values![own.score, own.scored_at, day], |row| {
            Ok(Placing {
                rank: placing.rank + row.get::<usize>()?,
                total: placing.total + row.get::<usize>()?,
            })
        });
        Ok(found.await?.pop().unwrap_or(placing))
    }
}
