//! Rebuilding the leaderboards without reading every game.

use super::game_row::{if_readable, read_slot};
use super::value::{Row, Value, values};
use super::{Result, Sql};
use crate::game::Board;
use crate::model::id::{GameId, PlayerId};
use crate::model::leaderboard::{LeaderboardEntry, RankedScore};
use crate::model::time::{Day, Timestamp};

const COLUMNS: &str = "id, player, kind, event, mode, started_at, score, scored_at, moves, board";

fn read_score(game: GameId, row: &mut Row) -> Result<RankedScore> {
    let player = row.get()?;
    let slot = read_slot(row)?;
    let day = row.get::<Timestamp>()?.day();
    let entry = LeaderboardEntry {
        player,
        game,
        score: row.get()?,
        scored_at: row.get()?,
        moves: row.get()?,
        max_exponent: row.get::<Board>()?.max_exponent(),
    };
    Ok(RankedScore { slot, day, entry })
}

impl Sql {
    /// Every stored game that may be on a current leaderboard, of one player or of all.
    pub async fn scores(&mut self, only: Option<PlayerId>, today: Day) -> Result<Vec<RankedScore>> {
        let whose = only.map_or(String::new(), |player| format!("AND player = {}", player.0));
        // The inner queries are answered from an index alone. `IN` then fetches the rows in their
        // order on disk, where a join would jump about.
        let finished = "ended = 1 AND standing = 0 AND started_at >= ?";
        let best_since = format!(
            "id IN (
                SELECT (SELECT id FROM games
                        WHERE {finished} AND player = slot.player AND kind = slot.kind
                        AND mode = slot.mode ORDER BY score DESC, scored_at LIMIT 1)
                FROM (SELECT player, kind, mode FROM games
                      WHERE {finished} AND kind <> 'daily' {whose}
                      GROUP BY player, kind, mode) AS slot)"
        );
        let in_progress = format!("id IN (SELECT id FROM games WHERE ended = 0 {whose})");
        // A game that the clock has ended may have gone further than its row of `games` says.
        let open = match only {
            Some(_) => format!("server <> 0 {whose}"),
            None => "id IN (SELECT game FROM progress)".to_owned(),
        };
        let dailies = format!(
            "id IN (SELECT id FROM games
                       WHERE kind = 'daily' AND event >= ? AND event <> 0
                       AND standing <> 2 {whose})"
        );
        let week = today.monday().start();
        let mut scores = Vec::new();
        for (condition, values) in [
            (&best_since, values![0i64, 0i64]),
            (&best_since, values![week, week]),
            (&in_progress, values![]),
            (&open, values![]),
            (&dailies, values![today.0 - 1]),
        ] {
            scores.extend(self.scores_where(condition, values).await?);
        }
        Ok(scores)
    }

    /// Those of these games that are ranked.
    pub async fn scores_of_games(&mut self, games: &[GameId]) -> Result<Vec<RankedScore>> {
        self.scores_where("id = ANY(?)", values![games]).await
    }

    async fn scores_where(
        &mut self,
        condition: &str,
        values: Vec<Value>,
    ) -> Result<Vec<RankedScore>> {
        let text = format!(
            "SELECT {COLUMNS} FROM current_games WHERE standing = 0 AND moves > 0 AND {condition}"
        );
        let found = self.rows(&text, values, |row| {
            let game = row.get()?;
            Ok(if_readable(game, read_score(game, row)))
        });
        Ok(found.await?.into_iter().flatten().collect())
    }
}
