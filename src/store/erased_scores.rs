//! What stays of an erased player: their places in past dailies and races, with no name.

use super::value::values;
use super::{Result, Sql, StoreError};
use crate::game::{Board, Game, Mode};
use crate::model::id::PlayerId;
use crate::model::leaderboard::{LeaderboardEntry, Placing};
use crate::model::race::Race;
use crate::model::record::GameRecord;
use crate::model::runner::Runner;
use crate::model::time::Day;

pub(super) const COLUMNS: &str = "game, kind, event, started_at, score, scored_at, moves, board";

impl Sql {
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
                    WHERE kind = 'race' AND event = ?";
        self.rows(text, values![race.id], |row| {
            let damaged = || StoreError::Damaged("board");
            let board: Board = row.get::<String>()?.parse().map_err(|_| damaged())?;
            let game = Game::resume(Mode::Classic, race.seed, board, row.get()?, row.get()?);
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
                    FROM erased_scores WHERE kind = 'daily' AND event = ?";
        let found = self.rows(text, values![own.score, own.scored_at, day], |row| {
            Ok(Placing {
                rank: placing.rank + row.get::<usize>()?,
                total: placing.total + row.get::<usize>()?,
            })
        });
        Ok(found.await?.pop().unwrap_or(placing))
    }
}
