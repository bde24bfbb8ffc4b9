//! Each player's fastest time to each tile, and whose games have still to be timed.

use std::collections::BTreeMap;

use super::{PlayerFilter, RankedTable, StoredRanking};
use crate::game::Mode;
use crate::model::id::{GameId, PlayerId};
use crate::model::play::{GameRecord, RankStatus};
use crate::model::rankings::{FastestTimes, TableQuery, TileTime};
use crate::model::time::Timestamp;
use crate::store::value::{rows_of, values};
use crate::store::{Result, Sql};

/// This clause keeps the faster of two times. Of two equal times, it keeps that of the lower game
/// id.
const KEEP_FASTER: &str = "ON CONFLICT (player, mode, exponent)
    DO UPDATE SET ms = excluded.ms, game = excluded.game
    WHERE (excluded.ms, excluded.game) < (fastest.ms, fastest.game)";

pub(crate) struct TimedGame {
    pub id: GameId,
    pub player: PlayerId,
    pub mode: Mode,
    pub times: Vec<TileTime>,
}

#[derive(Clone, Copy)]
pub(crate) struct FastestRow {
    pub game: GameId,
    pub ms: u64,
}

rows_of! { FastestRow { game, ms } }

impl Sql {
    /// Stores the times that beat their players' best. The times of an unranked game are ignored.
    pub async fn add_times(&mut self, games: &[TimedGame]) -> Result<()> {
        // PostgreSQL refuses a statement that changes one row twice.
        let mut best = BTreeMap::new();
        for game in games {
            for time in &game.times {
                let found = (time.ms, game.id);
                let kept = best
                    .entry((game.player, game.mode, time.exponent))
                    .or_insert(found);
                *kept = found.min(*kept);
            }
        }
        let rows = best.into_iter();
        let rows = rows.map(|((_, _, exponent), (ms, game))| values![game, exponent, ms]);
        let text = format!(
            "INSERT INTO fastest (player, mode, exponent, ms, game)
             SELECT player, mode, v.column2, v.column3, id
             FROM ({{rows}}) AS v JOIN games ON id = v.column1 WHERE standing = 0 {KEEP_FASTER}"
        );
        self.run_many(&text, rows.collect()).await
    }

    /// Stores times as [`Sql::add_times`] does, but replaces any earlier time of these games, even
    /// a faster one.
    pub async fn correct_times(&mut self, games: &[TimedGame]) -> Result<()> {
        let keys_of = |game: &TimedGame| {
            let key = |time: &TileTime| values![game.player, game.id, time.exponent];
            game.times.iter().map(key).collect::<Vec<_>>()
        };
        let text = "DELETE FROM fastest WHERE (player, game, exponent) IN ({rows})";
        self.run_many(text, games.iter().flat_map(keys_of).collect())
            .await?;
        self.add_times(games).await
    }

    pub async fn fastest_of(&mut self, player: PlayerId) -> Result<BTreeMap<Mode, FastestTimes>> {
        let text = "SELECT mode, exponent, ms FROM fastest WHERE player = ?";
        let mut by_mode = BTreeMap::<Mode, FastestTimes>::new();
        let reading = self.rows(text, values![player], |row| {
            // A newer release may have added a mode.
            if let Ok(mode) = row.get() {
                let exponent = row.get()?;
                let ms = row.get()?;
                by_mode
                    .entry(mode)
                    .or_default()
                    .add(TileTime { exponent, ms });
            }
            Ok(())
        });
        reading.await?;
        Ok(by_mode)
    }

    pub async fn fastest_to(
        &mut self,
        mode: Mode,
        exponent: u8,
        filter: &PlayerFilter,
        viewer: Option<PlayerId>,
        query: TableQuery,
    ) -> Result<StoredRanking<FastestRow>> {
        let table = RankedTable {
            columns: "game, ms",
            rows: "FROM fastest WHERE mode = ? AND exponent = ?",
            values: values![mode, exponent],
            order: "ms, game",
            ahead: "(ms, game) < (?, ?)",
        };
        let key = |row: &FastestRow| values![row.ms, row.game];
        self.rank(table, filter, viewer, query, key).await
    }

    /// Lists some of the players whose games must be timed, each with the time at which they were
    /// queued.
    pub async fn untimed_players(&mut self, limit: usize) -> Result<Vec<(PlayerId, Timestamp)>> {
        let text = "SELECT player, queued_at FROM untimed_players ORDER BY queued_at DESC LIMIT ?";
        self.all(text, values![limit]).await
    }

    /// Takes players out of the queue for timing, unless they have been queued again meanwhile.
    pub async fn mark_timed(&mut self, players: &[(PlayerId, Timestamp)]) -> Result<()> {
        let text = "DELETE FROM untimed_players WHERE (player, queued_at) IN ({rows})";
        let rows = players.iter().map(|&(player, at)| values![player, at]);
        self.run_many(text, rows.collect()).await
    }

    /// Queues a player's games to be timed again, so that their next best time replaces one that no
    /// longer counts.
    pub async fn queue_for_timing(&mut self, player: PlayerId, now: Timestamp) -> Result<()> {
        self.drop_unranked_times(&[player]).await?;
        let text = "INSERT INTO untimed_players (player, queued_at) VALUES (?, ?)
                    ON CONFLICT (player) DO UPDATE SET queued_at = excluded.queued_at";
        self.run(text, values![player, now]).await
    }

    pub async fn drop_unranked_times(&mut self, players: &[PlayerId]) -> Result<()> {
        let text = "DELETE FROM fastest WHERE player = ANY(?) AND NOT EXISTS
                    (SELECT 1 FROM games WHERE id = fastest.game AND standing = 0)";
        self.run(text, values![players]).await
    }

    pub async fn merge_times(&mut self, joiner: PlayerId, host: PlayerId) -> Result<()> {
        let text = format!(
            "INSERT INTO fastest (player, mode, exponent, ms, game)
             SELECT ?, mode, exponent, ms, game FROM fastest WHERE player = ? {KEEP_FASTER}"
        );
        self.run(&text, values![host, joiner]).await?;
        let text = "INSERT INTO untimed_players (player, queued_at)
                    SELECT ?, queued_at FROM untimed_players WHERE player = ?
                    ON CONFLICT (player) DO UPDATE SET queued_at = untimed_players.queued_at + 1";
        self.run(text, values![host, joiner]).await
    }
}

impl TimedGame {
    pub fn new(record: &GameRecord, times: &[TileTime]) -> TimedGame {
        TimedGame {
            id: record.id,
            player: record.player,
            mode: record.game.mode(),
            times: times.to_vec(),
        }
    }

    /// Returns the times that a game in memory has set since its last save, if they count.
    pub fn unsaved(record: &GameRecord) -> Option<TimedGame> {
        let has_times = record.rank_status == RankStatus::Ranked && !record.new_tiles.is_empty();
        has_times.then(|| TimedGame::new(record, &record.new_tiles))
    }
}
