//! Saving games, at a cost that does not grow with their length.
//!
//! A game that has only moved is saved in its narrow row of `progress`. Its row of `games` is
//! written when it starts, ends or is closed, and when its latest moves pass [`PIECE_BYTES`] and
//! become a row of `pieces`. When it ends, its pieces are joined into one. Every statement writes
//! absolute values, so a save whose answer was lost can be made again.

use std::cmp::Ordering;

use super::game_row::{COLUMNS, write_record};
use super::progress::progress_row;
use super::value::{Value, values};
use super::{Result, Sql};
use crate::game::Mode;
use crate::model::id::{GameId, IdMap, IdSet, PlayerId};
use crate::model::record::{Epoch, GameRecord};
use crate::model::saving::{GameToSave, SaveOutcome};

const PIECE_BYTES: usize = 128;
/// Of a bot's games in a mode, this many latest are kept, and its best.
const BOT_GAMES_KEPT: usize = 10;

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

    /// What comes of saving it over a row with this epoch and this many bytes of pieces.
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

/// `None` for a game that is closed.
fn progress_of(game: &GameToSave) -> Option<Vec<Value>> {
    Some(progress_row(
        &game.record,
        game.holder?,
        game.tail_to_keep(),
    ))
}

impl Sql {
    /// Gives an outcome for each game, in order.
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

    /// The epoch of each game that has a row, and how many bytes of pieces it has.
    async fn lock_games(&mut self, games: &[&GameToSave]) -> Result<IdMap<GameId, (Epoch, u64)>> {
        if games.is_empty() {
            return Ok(IdMap::default());
        }
        let ids: Vec<_> = games.iter().map(|game| game.record.id).collect();
        let lock = self.for_update();
        let text = format!("SELECT id, epoch, tail_at FROM games WHERE id = ANY(?) {lock}");
        let found = self.rows(&text, values![&*ids], |row| {
            Ok((row.get()?, (row.get()?, row.get()?)))
        });
        Ok(found.await?.into_iter().collect())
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
                tail_at = excluded.tail_at, tail = excluded.tail"
        );
        let row = |game: &&GameToSave| write_record(&game.record, game.tail_to_keep());
        self.run_many(&upsert, kept.iter().map(row).collect())
            .await?;
        self.write_pieces(&kept).await?;

        let open = kept.iter().filter_map(|game| progress_of(game));
        self.put_progress(open.collect()).await?;
        let closed = kept.iter().filter(|game| game.holder.is_none());
        let closed: Vec<_> = closed.map(|game| game.record.id).collect();
        self.delete_progress(&closed).await
    }

    async fn write_pieces(&mut self, games: &[&GameToSave]) -> Result<()> {
        let mut pieces = Vec::new();
        for game in games {
            let record = &game.record;
            if record.ended && record.tail_at > 0 && !self.is_in_one_piece(record).await? {
                pieces.push(values![record.id, 0i64, self.moves_of(record).await?.0]);
                self.run("DELETE FROM pieces WHERE game = ?", values![record.id])
                    .await?;
            } else if game.bytes_to_move() > 0 {
                pieces.push(values![record.id, record.tail_at, record.tail.0.clone()]);
            }
        }
        let text = "INSERT INTO pieces (game, starts_at, moves) {rows}
                    ON CONFLICT (game, starts_at) DO UPDATE SET moves = excluded.moves";
        self.run_many(text, pieces).await.map(drop)
    }

    async fn is_in_one_piece(&mut self, record: &GameRecord) -> Result<bool> {
        let text = "SELECT COUNT(*) FROM pieces WHERE game = ?";
        Ok(record.tail.0.is_empty()
            && self.value::<i64>(text, values![record.id]).await? == Some(1))
    }

    /// Deletes a bot's finished games but for its best and its latest, and gives their ids.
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
        self.column(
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
}
