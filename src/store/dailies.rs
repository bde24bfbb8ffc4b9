//! Past dailies: their scores, and who played them.

use std::cmp::Reverse;

use super::player_filter::PlayerFilter;
use super::value::values;
use super::{Result, Sql};
use crate::model::id::{GameId, PlayerId};
use crate::model::time::{Day, MAX_STREAK_GAP};

const DAYS_AT_ONCE: i64 = 32;

#[derive(Clone, Copy)]
pub(crate) struct DailyScore {
    pub game: GameId,
    /// `None` if they have been erased. Their game is gone too.
    pub player: Option<PlayerId>,
    pub score: u64,
}

impl Sql {
    /// The days on which the player moved in the daily, newest first. They go back at least as far
    /// as the player's streak does.
    pub async fn daily_days(&mut self, player: PlayerId, today: Day) -> Result<Vec<Day>> {
        // The two `<>` terms match the partial index `games_one_attempt`.
        let text = "SELECT event FROM current_games
                    WHERE kind = 'daily' AND event = ANY(?) AND player = ?
                    AND event <> 0 AND standing <> 2 AND moves > 0";
        let mut played: Vec<Day> = Vec::new();
        let mut last = today.0;
        loop {
            let first = last - DAYS_AT_ONCE + 1;
            let days: Vec<_> = (first..=last).map(Day).collect();
            played.extend(self.column::<Day>(text, values![&*days, player]).await?);
            if !played.iter().any(|day| day.0 < first + MAX_STREAK_GAP) {
                played.sort_unstable_by_key(|&day| Reverse(day));
                return Ok(played);
            }
            last = first - 1;
        }
    }

    /// Every ranked score of a day, best first.
    pub async fn daily_scores(
        &mut self,
        day: Day,
        filter: &PlayerFilter,
    ) -> Result<Vec<DailyScore>> {
        // The two `<>` terms match the partial index `games_one_attempt`.
        let text = format!(
            "SELECT id, player, score FROM (
                SELECT id, player, score, scored_at FROM current_games
                WHERE kind = 'daily' AND event = ? AND event <> 0 AND standing <> 2
                AND standing = 0 AND moves > 0
                UNION ALL
                SELECT game, 0, score, scored_at FROM erased_scores
                WHERE kind = 'daily' AND event = ? AND removed = 0) AS scores
             WHERE {} ORDER BY score DESC, scored_at, player",
            filter.condition()
        );
        self.rows(&text, values![day, day, filter.value()], |row| {
            Ok(DailyScore {
                game: row.get()?,
                player: row.nonzero(PlayerId)?,
                score: row.get()?,
            })
        })
        .await
    }
}
