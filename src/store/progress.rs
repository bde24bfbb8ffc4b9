//! The `progress` table: who has each open game, and where that game stands.
//!
//! Closing a game copies its row into `games` and deletes it. That loses nothing, so it may be done
//! at any time. If the game is still being played, its next save makes the row again.

use super::servers::NOW;
use super::value::{Value, values};
use super::{Result, Sql};
use crate::model::id::{GameId, IdMap, IdSet, ServerId};
use crate::model::record::{Epoch, GameRecord};

/// Where a game stands. `tail` is what of its tail stays out of `pieces`.
pub(super) fn progress_row(record: &GameRecord, holder: ServerId, tail: &[u8]) -> Vec<Value> {
    values![
        record.id,
        record.epoch,
        holder,
        record.tail_at + (record.tail.0.len() - tail.len()) as u64,
        record.won_ms.unwrap_or(0),
        record.game.score(),
        record.game.moves(),
        record.scored_at,
        record.played_ms,
        *record.game.board(),
        tail.to_vec(),
    ]
}

impl Sql {
    /// Changes the rows that still have the same epoch and pieces, and gives their number.
    pub(super) async fn update_progress(&mut self, rows: Vec<Vec<Value>>) -> Result<u64> {
        // With `=`, PostgreSQL may read the whole table for each save. A range leaves it only the
        // index.
        let same_game = if self.is_postgres() {
            "game BETWEEN v.column1 AND v.column1"
        } else {
            "game = v.column1"
        };
        let text = format!(
            "UPDATE progress SET won_ms = v.column5, score = v.column6, moves = v.column7,
                scored_at = v.column8, played_ms = v.column9, board = v.column10, tail = v.column11
             FROM ({{rows}}) AS v WHERE {same_game} AND epoch = v.column2 AND tail_at = v.column4"
        );
        self.run_many(&text, rows).await
    }

    /// Those of these games whose rows [`Sql::update_progress`] has not changed.
    pub(super) async fn unmatched_progress(
        &mut self,
        records: &[&GameRecord],
    ) -> Result<IdSet<GameId>> {
        let ids: Vec<_> = records.iter().map(|record| record.id).collect();
        let text = "SELECT game, epoch, tail_at FROM progress WHERE game = ANY(?)";
        let stored = self.rows(text, values![&*ids], |row| {
            Ok((row.get()?, (row.get()?, row.get()?)))
        });
        let stored: IdMap<GameId, (Epoch, u64)> = stored.await?.into_iter().collect();
        let differs =
            |game: &&&GameRecord| stored.get(&game.id) != Some(&(game.epoch, game.tail_at));
        Ok(records.iter().filter(differs).map(|game| game.id).collect())
    }

    pub(super) async fn put_progress(&mut self, rows: Vec<Vec<Value>>) -> Result<()> {
        let text = "INSERT INTO progress (game, epoch, server, tail_at, won_ms, score, moves,
                        scored_at, played_ms, board, tail) {rows}
                    ON CONFLICT (game) DO UPDATE SET epoch = excluded.epoch,
                        server = excluded.server, tail_at = excluded.tail_at,
                        won_ms = excluded.won_ms, score = excluded.score, moves = excluded.moves,
                        scored_at = excluded.scored_at, played_ms = excluded.played_ms,
                        board = excluded.board, tail = excluded.tail";
        self.run_many(text, rows).await.map(drop)
    }

    pub(super) async fn delete_progress(&mut self, games: &[GameId]) -> Result<()> {
        if games.is_empty() {
            return Ok(());
        }
        let text = "DELETE FROM progress WHERE game = ANY(?)";
        self.run(text, values![games]).await
    }

    /// Marks games as open nowhere. No other server can save them until this transaction ends.
    pub async fn close_games(&mut self, games: &[GameId]) -> Result<()> {
        let lock = self.for_update();
        let text = format!("SELECT id FROM games WHERE id = ANY(?) ORDER BY id {lock}");
        self.run(&text, values![games]).await?;
        let text = format!("SELECT game FROM progress WHERE game = ANY(?) {lock}");
        let open: Vec<GameId> = self.column(&text, values![games]).await?;
        if open.is_empty() {
            return Ok(());
        }
        let text = "UPDATE games SET (won_ms, score, moves, scored_at, played_ms, board, tail) =
                        (SELECT won_ms, score, moves, scored_at, played_ms, board, tail
                         FROM current_games WHERE current_games.id = games.id)
                    WHERE id = ANY(?)";
        self.run(text, values![&*open]).await?;
        self.delete_progress(&open).await
    }

    /// Makes `server` the owner of a game, and gives the game as it was last saved.
    pub async fn claim(&mut self, game: GameId, server: ServerId) -> Result<Option<GameRecord>> {
        self.close_games(&[game]).await?;
        let Some(mut record) = self.game(game).await?.map(|stored| stored.record) else {
            return Ok(None);
        };
        record.epoch = record.epoch.taken_by(server);
        let text = "UPDATE games SET epoch = ? WHERE id = ?";
        self.run(text, values![record.epoch, game]).await?;
        let row = progress_row(&record, server, &record.tail.0);
        self.put_progress(vec![row]).await?;
        Ok(Some(record))
    }

    /// Some of the games that are marked as open on a server that has died.
    pub async fn abandoned_games(&mut self, here: ServerId, limit: usize) -> Result<Vec<GameId>> {
        let text = format!(
            "SELECT game FROM progress WHERE {} LIMIT ?",
            self.abandoned()
        );
        self.column(&text, values![here, limit]).await
    }

    /// Closes those of these games that are still abandoned and not locked, and gives them.
    pub async fn close_abandoned(
        &mut self,
        games: &[GameId],
        here: ServerId,
    ) -> Result<Vec<GameId>> {
        let text = format!(
            "SELECT id FROM games WHERE id = ANY(?)
             AND EXISTS (SELECT 1 FROM progress WHERE game = games.id AND {}) {}",
            self.abandoned(),
            self.for_update_unless_locked()
        );
        let games: Vec<GameId> = self.column(&text, values![games, here]).await?;
        self.close_games(&games).await?;
        Ok(games)
    }

    /// A condition on `progress`. Its parameter is this server.
    fn abandoned(&self) -> String {
        if !self.is_postgres() {
            return "server <> ?".to_owned();
        }
        format!("server <> ? AND server NOT IN (SELECT id FROM servers WHERE lease_until > {NOW})")
    }
}
