//! Saving games, at a cost that does not grow with their length. The `progress` table says which
//! server has each open game, and where that game stands.
//!
//! A game that has only moved is saved in its narrow row of `progress`. Its row of `games` is
//! written when it starts, ends or is closed, and when its latest moves pass [`PIECE_BYTES`] and
//! become a row of `pieces`. When it ends, its pieces are joined into one. Every statement writes
//! absolute values, so a save whose answer was lost can be made again.
//!
//! Closing a game copies its row of `progress` into `games`, and deletes that row. This loses
//! nothing, so it may be done at any time. If the game is still being played, its next save makes
//! the row again.

use std::cmp::Ordering;

use super::{COLUMNS, join_moves, write_record};
use crate::game::Mode;
use crate::model::id::{GameId, IdMap, IdSet, PlayerId, ServerId};
use crate::model::play::{Epoch, GameRecord, GameToSave, SaveOutcome};
use crate::store::site::servers::NOW;
use crate::store::value::{Value, values};
use crate::store::{Result, Sql, StoreError};

const PIECE_BYTES: usize = 128;
/// This many of a bot's latest games in each mode are kept, besides its best.
const BOT_GAMES_KEPT: usize = 10;
/// This statement takes rows that [`progress_row`] has made.
const PUT_PROGRESS: &str =
    "INSERT INTO progress (game, epoch, server, tail_at, won_ms, score, moves,
        scored_at, played_ms, board, tail) {rows}
    ON CONFLICT (game) DO UPDATE SET epoch = excluded.epoch, server = excluded.server,
        tail_at = excluded.tail_at, won_ms = excluded.won_ms, score = excluded.score,
        moves = excluded.moves, scored_at = excluded.scored_at, played_ms = excluded.played_ms,
        board = excluded.board, tail = excluded.tail";

impl GameToSave {
    fn bytes_to_move(&self) -> usize {
        let tail = self.record.tail.0.len();
        if self.record.ended || tail >= PIECE_BYTES {
            tail
        } else {
            0
        }
    }

    fn tail_to_keep(&self) -> &[u8] {
        &self.record.tail.0[self.bytes_to_move()..]
    }

    fn has_only_moved(&self) -> bool {
        self.was_open && self.holder.is_some() && !self.record.ended && self.bytes_to_move() == 0
    }

    /// Decides whether this game may be saved over a row with this epoch and this many bytes of
    /// pieces.
    fn outcome(&self, stored: Option<(Epoch, u64)>) -> SaveOutcome {
        let (epoch, stored_bytes) = stored.unwrap_or((self.record.epoch, 0));
        match epoch.cmp(&self.record.epoch) {
            Ordering::Greater => SaveOutcome::Taken,
            Ordering::Less => SaveOutcome::MissingClaim,
            Ordering::Equal if stored_bytes < self.record.tail_at => {
                SaveOutcome::MissingMoves { stored_bytes }
            }
            Ordering::Equal => SaveOutcome::Saved {
                moved: self.bytes_to_move(),
            },
        }
    }
}

/// Returns a game's row of `progress`, or `None` if the game is closed.
fn progress_of(game: &GameToSave) -> Option<Vec<Value>> {
    Some(progress_row(
        &game.record,
        game.holder?,
        game.tail_to_keep(),
    ))
}

/// Turns a game into a row of `progress`. `tail` is the part of its tail that stays out of
/// `pieces`.
fn progress_row(record: &GameRecord, holder: ServerId, tail: &[u8]) -> Vec<Value> {
    values![
        record.id,
        record.epoch,
        holder,
        record.tail_at + (record.tail.0.len() - tail.len()) as u64,
        record.won_ms,
        record.game.score(),
        record.game.moves(),
        record.scored_at,
        record.played_ms,
        *record.game.board(),
        tail.to_vec(),
    ]
}

impl Sql {
    /// Saves games, and returns an outcome for each, in order.
    pub async fn save_games(&mut self, games: &[GameToSave]) -> Result<Vec<SaveOutcome>> {
        let moved = games.iter().filter(|game| game.has_only_moved());
        let rows: Vec<_> = moved.clone().filter_map(progress_of).collect();
        // Counting is cheaper than `RETURNING`, for which SQLite's thread sends each row
        // separately. The count is short only after a fault.
        let expected = rows.len() as u64;
        let mut unmatched = IdSet::default();
        if self.update_progress(rows).await? != expected {
            let records: Vec<_> = moved.map(|game| &game.record).collect();
            unmatched = self.unmatched_progress(&records).await?;
        }
        let is_done =
            |game: &GameToSave| game.has_only_moved() && !unmatched.contains(&game.record.id);

        let rest: Vec<_> = games.iter().filter(|game| !is_done(game)).collect();
        let stored = self.lock_games(&rest).await?;
        let mut outcomes = Vec::with_capacity(games.len());
        let mut to_write = Vec::new();
        for game in games {
            if is_done(game) {
                outcomes.push(SaveOutcome::Saved { moved: 0 });
                continue;
            }
            let outcome = game.outcome(stored.get(&game.record.id).copied());
            if matches!(outcome, SaveOutcome::Saved { .. }) {
                to_write.push(game);
            }
            outcomes.push(outcome);
        }
        self.write_whole(&to_write).await?;
        Ok(outcomes)
    }

    /// Locks the rows of these games, and returns the epoch of each and how many bytes of pieces it
    /// has.
    async fn lock_games(&mut self, games: &[&GameToSave]) -> Result<IdMap<GameId, (Epoch, u64)>> {
        if games.is_empty() {
            return Ok(IdMap::default());
        }
        let ids: Vec<_> = games.iter().map(|game| game.record.id).collect();
        let lock = self.for_update();
        let text = format!("SELECT id, epoch, tail_at FROM games WHERE id = ANY(?) {lock}");
        Ok(self.all(&text, values![&*ids]).await?.into_iter().collect())
    }

    async fn write_whole(&mut self, games: &[&GameToSave]) -> Result<()> {
        let (discarded, kept): (Vec<&GameToSave>, Vec<_>) =
            games.iter().partition(|game| game.record.is_discarded());
        if !discarded.is_empty() {
            let ids: Vec<_> = discarded.iter().map(|game| game.record.id).collect();
            let text = "DELETE FROM games WHERE id = ANY(?)";
            self.run(text, values![&*ids]).await?;
        }

        let upsert = format!(
            "INSERT INTO games ({COLUMNS}) {{rows}} ON CONFLICT (id) DO UPDATE SET
                ended = excluded.ended, score = excluded.score,
                moves = excluded.moves, board = excluded.board, scored_at = excluded.scored_at,
                played_ms = excluded.played_ms, won_ms = excluded.won_ms,
                tail_at = excluded.tail_at, tail = excluded.tail
             WHERE games.epoch = excluded.epoch"
        );
        let row = |game: &&GameToSave| write_record(&game.record, game.tail_to_keep());
        // A game that a failover has lost had no row to lock, so two servers may be writing it at once.
        if self
            .change_many(&upsert, kept.iter().map(row).collect())
            .await?
            < kept.len() as u64
        {
            return Err(StoreError::Overtaken);
        }
        self.write_pieces(&kept).await?;

        let open = kept.iter().filter_map(|game| progress_of(game));
        self.run_many(PUT_PROGRESS, open.collect()).await?;
        let closed = kept.iter().filter(|game| game.holder.is_none());
        let closed: Vec<_> = closed.map(|game| game.record.id).collect();
        self.delete_progress(&closed).await
    }

    async fn write_pieces(&mut self, games: &[&GameToSave]) -> Result<()> {
        let records = games.iter().map(|game| &game.record);
        let ended = records.filter(|record| record.ended && record.tail_at > 0);
        let ended: Vec<_> = ended.map(|record| record.id).collect();
        let mut stored = IdMap::default();
        if !ended.is_empty() {
            stored = self.pieces_of(&ended).await?;
        }
        let (mut pieces, mut joined) = (Vec::new(), Vec::new());
        for game in games {
            let record = &game.record;
            let old = stored.remove(&record.id).unwrap_or_default();
            let is_in_one_piece = old.len() == 1 && record.tail.0.is_empty();
            if record.ended && record.tail_at > 0 && !is_in_one_piece {
                pieces.push(values![
                    record.id,
                    0i64,
                    join_moves(old.concat(), record)?.0
                ]);
                joined.push(record.id);
            } else if game.bytes_to_move() > 0 {
                pieces.push(values![record.id, record.tail_at, record.tail.0.clone()]);
            }
        }
        if !joined.is_empty() {
            self.run("DELETE FROM pieces WHERE game = ANY(?)", values![&*joined])
                .await?;
        }
        let text = "INSERT INTO pieces (game, starts_at, moves) {rows}
                    ON CONFLICT (game, starts_at) DO UPDATE SET moves = excluded.moves";
        self.run_many(text, pieces).await
    }

    /// Deletes a bot's finished games except its best and its latest, and returns their ids.
    pub async fn prune_bot_games(&mut self, player: PlayerId, mode: Mode) -> Result<Vec<GameId>> {
        let finished = "FROM games WHERE player = ? AND kind = 'bot' AND mode = ? AND ended = 1";
        let text = format!(
            "DELETE {finished}
             AND id NOT IN
                (SELECT id {finished} ORDER BY started_at DESC, id DESC LIMIT {BOT_GAMES_KEPT})
             AND id NOT IN
                (SELECT id {finished} AND standing = 0 ORDER BY score DESC, scored_at LIMIT 1)
             RETURNING id"
        );
        self.all(
            &text,
            values![
                player,
                mode.name(),
                player,
                mode.name(),
                player,
                mode.name()
            ],
        )
        .await
    }

    /// Updates the rows of `progress` that still have the same epoch and pieces, and returns their
    /// number.
    async fn update_progress(&mut self, rows: Vec<Vec<Value>>) -> Result<u64> {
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
        self.change_many(&text, rows).await
    }

    /// Returns those of these games whose rows [`Sql::update_progress`] did not change.
    async fn unmatched_progress(&mut self, records: &[&GameRecord]) -> Result<IdSet<GameId>> {
        let ids: Vec<_> = records.iter().map(|record| record.id).collect();
        let text = "SELECT game, epoch, tail_at FROM progress WHERE game = ANY(?)";
        let stored =
            IdMap::<GameId, (Epoch, u64)>::from_iter(self.all(text, values![&*ids]).await?);
        let differs =
            |game: &&&GameRecord| stored.get(&game.id) != Some(&(game.epoch, game.tail_at));
        Ok(records.iter().filter(differs).map(|game| game.id).collect())
    }

    async fn delete_progress(&mut self, games: &[GameId]) -> Result<()> {
        if games.is_empty() {
            return Ok(());
        }
        let text = "DELETE FROM progress WHERE game = ANY(?)";
        self.run(text, values![games]).await
    }

    /// Keeps other servers from saving these games until this transaction ends.
    async fn lock_against_saves(&mut self, games: &[GameId]) -> Result<()> {
        if !self.is_postgres() {
            return Ok(());
        }
        for text in [
            "SELECT FROM games WHERE id = ANY(?) ORDER BY id FOR NO KEY UPDATE",
            "SELECT FROM progress WHERE game = ANY(?) FOR NO KEY UPDATE",
        ] {
            self.defer(text, values![games]).await?;
        }
        Ok(())
    }

    /// Marks games as open on no server. No other server can save them until this transaction ends.
    pub async fn close_games(&mut self, games: &[GameId]) -> Result<()> {
        self.lock_against_saves(games).await?;
        let text = "SELECT game FROM progress WHERE game = ANY(?)";
        let open: Vec<GameId> = self.all(text, values![games]).await?;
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

    /// Makes `server` the owner of games, and returns them as they were last saved. Those that can no longer
    /// be resumed are left out.
    pub async fn claim(&mut self, games: &[GameId], server: ServerId) -> Result<Vec<GameRecord>> {
        if games.is_empty() {
            return Ok(Vec::new());
        }
        self.lock_against_saves(games).await?;
        let mut records = self.games_among(games).await?;
        records.retain(GameRecord::is_resumable);
        for record in &mut records {
            record.epoch = record.epoch.taken_by(server);
        }
        let text = "UPDATE games SET epoch = v.column2 FROM ({rows}) AS v WHERE id = v.column1";
        let epochs = records
            .iter()
            .map(|record| values![record.id, record.epoch]);
        self.defer_many(text, epochs.collect()).await?;
        let rows = records
            .iter()
            .map(|record| progress_row(record, server, &record.tail.0));
        self.defer_many(PUT_PROGRESS, rows.collect()).await?;
        Ok(records)
    }

    /// Lists some of the games that are marked as open on a server that has died.
    pub async fn abandoned_games(&mut self, here: ServerId, limit: usize) -> Result<Vec<GameId>> {
        let text = format!(
            "SELECT game FROM progress WHERE {} LIMIT ?",
            self.abandoned()
        );
        self.all(&text, values![here, limit]).await
    }

    /// Closes those of these games that are still abandoned and not locked, and returns them.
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
        let games: Vec<GameId> = self.all(&text, values![games, here]).await?;
        self.close_games(&games).await?;
        Ok(games)
    }

    /// Returns the condition that a row of `progress` is a dead server's. Its parameter is this
    /// server.
    fn abandoned(&self) -> String {
        if !self.is_postgres() {
            return "server <> ?".to_owned();
        }
        format!("server <> ? AND server NOT IN (SELECT id FROM servers WHERE lease_until > {NOW})")
    }
}
