//! The scores that leaderboards and profiles are built from.

pub(super) mod daily;
pub(super) mod speed;
#[cfg(test)]
mod tests;
mod totals;

use super::play::{ATTEMPT, if_readable};
use super::value::{FromRow, Row, Value, rows_of, values};
use super::{Result, Sql};
use crate::game::Board;
use crate::model::id::{GameId, IdMap, IdSet, PlayerId};
use crate::model::races::points;
use crate::model::rankings::{LeaderboardEntry, RaceRecord, RankedScore, TableQuery};
use crate::model::time::{Day, MAX_STREAK_GAP, Timestamp};

/// Which players a table holds.
pub(crate) enum PlayerFilter {
    Only(Vec<PlayerId>),
    AllBut(Vec<PlayerId>),
}

impl PlayerFilter {
    /// Returns a condition on the column `player`. Its parameter is [`PlayerFilter::value`].
    pub(super) fn condition(&self) -> &'static str {
        match self {
            PlayerFilter::Only(_) => "player = ANY(?)",
            PlayerFilter::AllBut(_) => "NOT (player = ANY(?))",
        }
    }

    pub(super) fn value(&self) -> Value {
        let (PlayerFilter::Only(players) | PlayerFilter::AllBut(players)) = self;
        players.as_slice().into()
    }
}

/// A table of players that is ranked in SQL.
pub(super) struct RankedTable<'a> {
    pub columns: &'a str,
    /// The text `FROM … WHERE …`, whose parameters are `values`.
    pub rows: &'a str,
    pub values: Vec<Value>,
    pub order: &'a str,
    /// The condition that a row comes before another, whose key gives the parameters.
    pub ahead: &'a str,
}

/// The top of a table, and where one player stands on it.
pub(crate) struct StoredRanking<T> {
    pub total: usize,
    /// How many places come before `top`.
    pub skipped: usize,
    pub top: Vec<T>,
    /// The viewer's own row with its rank, which counts from 1.
    pub own: Option<(usize, T)>,
}

const COLUMNS: &str = "id, player, kind, event, mode, started_at, score, scored_at, moves, board";

/// The condition that a game can be on a leaderboard. A race's game must have the standard format.
const RANKED: &str = "standing = 0 AND moves > 0 AND (kind <> 'race' OR mode = 'classic')";

fn read_score(game: GameId, row: &mut Row) -> Result<RankedScore> {
    let player = row.get()?;
    let slot = row.get()?;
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

const FIRST_DAYS_READ: i64 = 16;

rows_of! {
    RaceRecord { played, won }
}

impl Sql {
    /// Reads a page of a table, its size, and the viewer's own row with its rank.
    pub(in crate::store) async fn rank<T: FromRow + Send>(
        &mut self,
        table: RankedTable<'_>,
        filter: &PlayerFilter,
        viewer: Option<PlayerId>,
        query: TableQuery,
        key: impl Fn(&T) -> Vec<Value>,
    ) -> Result<StoredRanking<T>> {
        let (select, rows) = (
            format!("SELECT {} {}", table.columns, table.rows),
            table.rows,
        );
        let with = |more| [table.values.clone(), more].concat();
        let among = filter.condition();
        let text = format!(
            "{select} AND {among} ORDER BY {} LIMIT ? OFFSET ?",
            table.order
        );
        let page = with(values![filter.value(), query.limit, query.skip]);
        let top = self.all(&text, page).await?;
        let total = self.count_among(filter, rows, with(values![])).await?;
        let mut own = None;
        let text = format!("{select} AND player = ?");
        if let Some(viewer) = viewer
            && let Some(row) = self.one(&text, with(values![viewer])).await?
        {
            let ahead = format!("{rows} AND {}", table.ahead);
            let ahead = self.count_among(filter, &ahead, with(key(&row))).await?;
            own = Some((ahead + 1, row));
        }
        Ok(StoredRanking {
            total,
            skipped: query.skip,
            top,
            own,
        })
    }

    /// Counts the rows that the filter lets through. `table` is the text `FROM … WHERE …`.
    pub(super) async fn count_among(
        &mut self,
        filter: &PlayerFilter,
        table: &str,
        values: Vec<Value>,
    ) -> Result<usize> {
        let all = format!("SELECT COUNT(*) {table}");
        let listed = format!("{all} AND player = ANY(?)");
        let with_players = [values.clone(), vec![filter.value()]].concat();
        // Looking a few players up is much quicker than testing every row against them.
        let listed = self.one(&listed, with_players).await?.unwrap_or(0);
        match filter {
            PlayerFilter::Only(_) => Ok(listed),
            PlayerFilter::AllBut(_) => {
                let all: Option<usize> = self.one(&all, values).await?;
                Ok(all.unwrap_or(0).saturating_sub(listed))
            }
        }
    }

    /// Reads every stored score that may be on a current leaderboard, of one player or of all. A game may come
    /// more than once, and the furthest of its positions is the right one.
    pub async fn scores(&mut self, only: Option<PlayerId>, today: Day) -> Result<Vec<RankedScore>> {
        let (ranges, open) = match only {
            Some(player) => (
                vec![(PlayerId(player.0 - 1), player)],
                format!("server <> 0 AND player = {}", player.0),
            ),
            None => (
                self.player_ranges().await?,
                "id IN (SELECT game FROM progress)".to_owned(),
            ),
        };
        let of_players = format!("{RANKED} AND player > ? AND player <= ?");
        // The best games come from the index `games_by_merit` alone.
        let columns = "id, player, kind, event, mode, started_at, scored_at, moves, board";
        let finished =
            format!("{of_players} AND ended = 1 AND kind <> 'daily' AND started_at >= ?");
        let best = if self.is_postgres() {
            format!(
                "SELECT DISTINCT ON (player, kind, mode) {columns}, score FROM games WHERE {finished}
                 ORDER BY player, kind, mode, score DESC, scored_at"
            )
        } else {
            // SQLite takes the other columns from the first row that has the maximum.
            format!(
                "SELECT {columns}, MAX(score) AS score FROM games INDEXED BY games_by_merit
                 WHERE {finished} GROUP BY player, kind, mode"
            )
        };
        let best = format!("FROM ({best}) AS best");
        let in_progress = format!("FROM games WHERE {of_players} AND ended = 0");
        let dailies = format!(
            "FROM games WHERE {of_players} AND kind = 'daily' AND event IN (?, ?, ?) AND {ATTEMPT}"
        );

        // An open game has gone further than its row of `games` says.
        let mut scores = self.scores_where(&open, values![]).await?;
        let board = self.hex("board");
        let columns: Vec<_> = COLUMNS
            .split(", ")
            .map(|it| if it == "board" { &board } else { it })
            .collect();
        for (after, last) in ranges {
            for (rows, more) in [
                (&best, values![0i64]),
                (&best, values![today.monday().start()]),
                (&in_progress, values![]),
                (&dailies, values![today.0 - 1, today, today.0 + 1]),
            ] {
                let values = [values![after, last], more].concat();
                let reading = self.packed_rows(&columns, rows, values, |row| {
                    let id = row.get()?;
                    scores.extend(if_readable(id, read_score(id, row)));
                    Ok(())
                });
                reading.await?;
            }
        }
        Ok(scores)
    }

    /// Reads the scores of those of these games that are ranked.
    pub async fn scores_of_games(&mut self, games: &[GameId]) -> Result<Vec<RankedScore>> {
        self.scores_where("id = ANY(?)", values![games]).await
    }

    async fn scores_where(
        &mut self,
        condition: &str,
        values: Vec<Value>,
    ) -> Result<Vec<RankedScore>> {
        let text = format!("SELECT {COLUMNS} FROM current_games WHERE {RANKED} AND {condition}");
        self.readable_games(&text, values, read_score).await
    }

    /// Lists the days on which each of these players moved in the daily, at least as far back as their streak
    /// goes.
    pub async fn daily_days(
        &mut self,
        players: &[PlayerId],
        today: Day,
    ) -> Result<IdMap<PlayerId, Vec<Day>>> {
        let text = format!(
            "SELECT player, event FROM current_games
             WHERE kind = 'daily' AND event = ANY(?) AND player = ANY(?) AND {ATTEMPT} AND moves > 0"
        );
        let mut played = IdMap::<PlayerId, Vec<Day>>::default();
        let mut on_streak = IdSet::from_iter(players.iter().copied());
        let mut last = today.0;
        while !on_streak.is_empty() {
            // Most streaks are short, and a long one must take few queries.
            let first = last - FIRST_DAYS_READ.max(8 * (today.0 - last)) + 1;
            let days: Vec<_> = (first..=last).map(Day).collect();
            let players: Vec<_> = on_streak.drain().collect();
            for (player, day) in self
                .all::<(_, Day)>(&text, values![&*days, &*players])
                .await?
            {
                played.entry(player).or_default().push(day);
                on_streak.extend((day.0 < first + MAX_STREAK_GAP).then_some(player));
            }
            last = first - 1;
        }
        Ok(played)
    }

    /// Counts the races that both players ran, and those in which `player` finished ahead. It goes through
    /// the rival's races.
    pub async fn record_against(
        &mut self,
        player: PlayerId,
        rival: PlayerId,
    ) -> Result<RaceRecord> {
        let text = "SELECT COUNT(*), COUNT(CASE WHEN own.place < other.place THEN 1 END)
                    FROM results AS other CROSS JOIN results AS own CROSS JOIN races
                    WHERE own.race = other.race AND id = own.race
                    AND own.player = ? AND other.player = ? AND outcome = 0";
        Ok(self
            .one(text, values![player, rival])
            .await?
            .unwrap_or_default())
    }

    /// Lists a player's rating before and after their latest rated races, in points and oldest
    /// first.
    pub async fn rating_history(&mut self, player: PlayerId, races: usize) -> Result<Vec<i64>> {
        let text = "SELECT rating_before, rating_after FROM results
                    WHERE player = ? AND deviation <> 0 ORDER BY started_at DESC LIMIT ?";
        let newest_first: Vec<(i64, i64)> = self.all(text, values![player, races]).await?;
        let first = newest_first.last().map(|&(before, _)| before);
        let later = newest_first.iter().rev().map(|&(_, after)| after);
        Ok(first.into_iter().chain(later).map(points).collect())
    }
}
