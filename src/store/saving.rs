//! Saving games, at a cost that does not grow with their length.
//!
//! A game's row holds its position and its latest moves. When those pass
//! [`PIECE_BYTES`] they move to a row of `pieces`, and when the game ends its
//! pieces are joined into one. Every statement writes absolute values, so a
//! save whose answer was lost can be made again.

use super::game_row::{COLUMNS, write_record};
use super::value::values;
use super::{Result, Sql};
use crate::game::Mode;
use crate::model::id::{GameId, PlayerId, ServerId};
use crate::model::record::GameRecord;

const PIECE_BYTES: usize = 128;
/// Of a bot's games in a mode, this many latest are kept, and its best.
const BOT_GAMES_KEPT: usize = 10;

#[derive(Clone, Debug)]
pub(crate) struct GameToSave {
    pub record: GameRecord,
    /// The server that has it open, where that matters to others.
    pub holder: Option<ServerId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SaveOutcome {
    /// This many bytes of the tail are now a piece, and can leave memory.
    Saved { moved: usize },
    /// The game has a newer epoch: someone else owns it.
    Stale,
}

fn bytes_to_move(record: &GameRecord) -> usize {
    if record.ended || record.tail.0.len() >= PIECE_BYTES {
        record.tail.0.len()
    } else {
        0
    }
}

impl Sql {
    /// Gives an outcome for each game, in order.
    pub async fn save_games(&mut self, games: &[GameToSave]) -> Result<Vec<SaveOutcome>> {
        let upsert = format!(
            "INSERT INTO games ({COLUMNS}) VALUES {{rows}} ON CONFLICT (id) DO UPDATE SET
                server = excluded.server, ended = excluded.ended, score = excluded.score,
                moves = excluded.moves, board = excluded.board, scored_at = excluded.scored_at,
                played_ms = excluded.played_ms, won_ms = excluded.won_ms,
                tail_at = excluded.tail_at, tail = excluded.tail
             WHERE games.epoch = excluded.epoch"
        );
        let row = |GameToSave { record, holder }: &GameToSave| {
            write_record(record, *holder, &record.tail.0[bytes_to_move(record)..])
        };
        // Counting is cheaper than `RETURNING`, for which SQLite's thread sends each row
        // separately.
        let saved = self
            .run_many(&upsert, games.iter().map(row).collect())
            .await?;
        let stale = if saved == games.len() as u64 {
            Vec::new()
        } else {
            self.stale_among(games).await?
        };

        let mut pieces = Vec::new();
        let mut discarded = Vec::new();
        for GameToSave { record, .. } in
            games.iter().filter(|game| !stale.contains(&game.record.id))
        {
            if record.is_discarded() {
                discarded.push(values![record.id]);
            } else if record.ended && record.tail_at > 0 && !self.is_in_one_piece(record).await? {
                pieces.push(values![record.id, 0i64, self.moves_of(record).await?.0]);
                self.run("DELETE FROM pieces WHERE game = ?", values![record.id])
                    .await?;
            } else if bytes_to_move(record) > 0 {
                pieces.push(values![record.id, record.tail_at, record.tail.0.clone()]);
            }
        }
        let text = "INSERT INTO pieces VALUES {rows}
                    ON CONFLICT (game, starts_at) DO UPDATE SET moves = excluded.moves";
        self.run_many(text, pieces).await?;
        self.run_many("DELETE FROM games WHERE id IN (VALUES {rows})", discarded)
            .await?;

        let outcome = |GameToSave { record, .. }: &GameToSave| {
            if stale.contains(&record.id) {
                SaveOutcome::Stale
            } else {
                SaveOutcome::Saved {
                    moved: bytes_to_move(record),
                }
            }
        };
        Ok(games.iter().map(outcome).collect())
    }

    async fn stale_among(&mut self, games: &[GameToSave]) -> Result<Vec<GameId>> {
        let mut stale = Vec::new();
        for GameToSave { record, .. } in games {
            let stored_epoch = self
                .value("SELECT epoch FROM games WHERE id = ?", values![record.id])
                .await?;
            if stored_epoch != Some(record.epoch) {
                stale.push(record.id);
            }
        }
        Ok(stale)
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
