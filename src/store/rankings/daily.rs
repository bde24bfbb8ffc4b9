//! The table of a past daily. With the stored counts of its scores, any page of it and any player's rank
//! take only a short range of an index.

use super::PlayerFilter;
use crate::model::id::{GameId, PlayerId};
use crate::model::rankings::{ScoreCounts, TableQuery};
use crate::model::time::{Day, Timestamp};
use crate::store::play::ATTEMPT;
use crate::store::value::{rows_of, values};
use crate::store::{Result, Sql};

const CLOSED_AT_ONCE: usize = 256;
/// This lock keeps a day from being counted while it changes: see migration 8.
const LOCK_DAY: &str = "SELECT pg_advisory_xact_lock(2048, (? % 64)::int)";

#[derive(Clone, Copy)]
pub(crate) struct DailyScore {
    pub game: GameId,
    /// This is `None` for an erased player, whose game is gone too.
    pub player: Option<PlayerId>,
    pub score: u64,
    scored_at: Timestamp,
}

rows_of! { DailyScore { game, player, score, scored_at } }

pub(crate) struct StoredDaily {
    day: Day,
    pub counts: ScoreCounts,
    /// Where its games are read from. A day that has stored counts has no open game, so the table `games` and
    /// its index are up to date.
    games: &'static str,
}

/// Returns a table of every ranked score of a day. Both of its parameters are that day.
fn all_scores(games: &str) -> String {
    format!(
        "(SELECT id, player, score, scored_at FROM {games}
          WHERE kind = 'daily' AND event = ? AND standing = 0 AND moves > 0
          UNION ALL SELECT game, 0, score, scored_at FROM erased_scores
          WHERE kind = 'daily' AND event = ? AND removed = 0) AS scores"
    )
}

/// The games of a day that has no stored counts, by way of the index `games_one_attempt`.
const UNCOUNTED: &str =
    "(SELECT * FROM current_games WHERE event <> 0 AND standing <> 2) AS attempts";

impl Sql {
    /// Reads the counts of a day's scores. If none are stored, it goes through all the day's games.
    pub async fn daily(&mut self, day: Day) -> Result<StoredDaily> {
        let stored: Option<String> = self
            .one(
                "SELECT counts FROM daily_totals WHERE day = ?",
                values![day],
            )
            .await?;
        Ok(
            match stored.and_then(|json| serde_json::from_str(&json).ok()) {
                Some(counts) => StoredDaily {
                    day,
                    counts,
                    games: "games",
                },
                None => StoredDaily {
                    day,
                    counts: self.count_scores(day, UNCOUNTED).await?,
                    games: UNCOUNTED,
                },
            },
        )
    }

    async fn count_scores(&mut self, day: Day, games: &str) -> Result<ScoreCounts> {
        let text = format!(
            "SELECT score, COUNT(*) FROM {} GROUP BY score",
            all_scores(games)
        );
        Ok(self
            .all(&text, values![day, day])
            .await?
            .into_iter()
            .collect())
    }

    /// Lists these players' ranked scores of a day, best first.
    pub async fn daily_scores_of(
        &mut self,
        players: &[PlayerId],
        day: Day,
    ) -> Result<Vec<DailyScore>> {
        let text = format!(
            "SELECT id, player, score, scored_at FROM current_games
             WHERE player = ANY(?) AND kind = 'daily' AND event = ? AND {ATTEMPT}
             AND standing = 0 AND moves > 0"
        );
        let mut scores: Vec<DailyScore> = self.all_among(&text, values![players, day]).await?;
        // SQLite would rather read all the day's scores in order than sort a few.
        scores.sort_by_key(|it| (std::cmp::Reverse(it.score), it.scored_at, it.player));
        Ok(scores)
    }

    /// Reads a page of a daily, best first. Its counts must hold only the players whom `filter` lets through.
    pub async fn daily_page(
        &mut self,
        daily: &StoredDaily,
        filter: &PlayerFilter,
        query: TableQuery,
    ) -> Result<Vec<DailyScore>> {
        let StoredDaily { day, counts, games } = daily;
        let Some(highest) = counts.score_at(query.skip) else {
            return Ok(Vec::new());
        };
        let lowest = counts
            .score_at(query.skip.saturating_add(query.limit))
            .unwrap_or(0);
        let text = format!(
            "SELECT id, player, score, scored_at FROM {} WHERE score BETWEEN ? AND ? AND {}
             ORDER BY score DESC, scored_at, player LIMIT ? OFFSET ?",
            all_scores(games),
            filter.condition()
        );
        let tied_ahead = query.skip - counts.count_above(highest);
        self.all(
            &text,
            values![
                *day,
                *day,
                lowest,
                highest,
                filter.value(),
                query.limit,
                tied_ahead
            ],
        )
        .await
    }

    /// Returns a score's rank in a daily, from 1. Its counts must be as for [`Sql::daily_page`].
    pub async fn daily_rank(
        &mut self,
        daily: &StoredDaily,
        filter: &PlayerFilter,
        own: DailyScore,
    ) -> Result<usize> {
        let text = format!(
            "SELECT COUNT(*) FROM {} WHERE score = ? AND (scored_at, player) < (?, ?) AND {}",
            all_scores(daily.games),
            filter.condition()
        );
        let values = values![
            daily.day,
            daily.day,
            own.score,
            own.scored_at,
            own.player,
            filter.value()
        ];
        let tied_ahead: usize = self.one(&text, values).await?.unwrap_or(0);
        Ok(daily.counts.count_above(own.score) + tied_ahead + 1)
    }

    /// Finds the latest day before `end` that has games and no stored counts.
    pub async fn day_to_count(&mut self, end: Day) -> Result<Option<Day>> {
        let day_before = |day| {
            format!(
                "(SELECT MAX(event) FROM games WHERE kind = 'daily' AND event < {day} AND {ATTEMPT})"
            )
        };
        let text = format!(
            "WITH RECURSIVE days (played) AS
                (SELECT {} UNION ALL SELECT {} FROM days WHERE played IS NOT NULL)
             SELECT played FROM days WHERE played IS NOT NULL
             AND NOT EXISTS (SELECT 1 FROM daily_totals WHERE day = played) LIMIT 1",
            day_before("?"),
            day_before("played")
        );
        self.one(&text, values![end]).await
    }

    /// Closes some of a past day's games that are still open, or else stores the counts of its scores.
    pub async fn count_day(&mut self, day: Day) -> Result<()> {
        let text = "SELECT game FROM progress
                    WHERE (SELECT event FROM games WHERE id = game AND kind = 'daily') = ? LIMIT ?";
        let open: Vec<GameId> = self.all(text, values![day, CLOSED_AT_ONCE]).await?;
        if !open.is_empty() {
            return self.close_games(&open).await;
        }
        if self.is_postgres() {
            self.defer(LOCK_DAY, values![day]).await?;
        }
        let counts = serde_json::json!(self.count_scores(day, "games").await?).to_string();
        let text = "INSERT INTO daily_totals (day, counts) VALUES (?, ?) ON CONFLICT DO NOTHING";
        self.run(text, values![day, counts]).await
    }
}
