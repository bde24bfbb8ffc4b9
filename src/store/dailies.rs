//! The scores of past dailies.

use super::player_filter::PlayerFilter;
use super::value::values;
use super::{Result, Sql};
use crate::model::id::{GameId, PlayerId};
use crate::model::time::Day;

#[derive(Clone, Copy)]
pub(crate) struct DailyScore {
    pub game: GameId,
    pub player: PlayerId,
    pub score: u64,
}

impl Sql {
    /// Every ranked score of a day, best first.
    pub async fn daily_scores(
        &mut self,
        day: Day,
        filter: &PlayerFilter,
    ) -> Result<Vec<DailyScore>> {
        // The two `<>` terms match the partial index `games_one_attempt`.
        let text = format!(
            "SELECT id, player, score FROM current_games
             WHERE kind = 'daily' AND event = ? AND event <> 0 AND standing <> 2
             AND standing = 0 AND moves > 0 AND {} ORDER BY score DESC, scored_at, player",
            filter.condition()
        );
        self.rows(&text, values![day, filter.value()], |row| {
            Ok(DailyScore {
                game: row.get()?,
                player: row.get()?,
                score: row.get()?,
            })
        })
        .await
    }
}
