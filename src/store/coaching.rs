//! The puzzles that wait for each player, and their streaks.

use super::value::{Row, rows_of, values};
use super::{Result, Sql, StoreError};
use crate::game::{Board, Direction, Mode};
use crate::model::coaching::{OwnMove, PuzzlePosition, PuzzleProgress};
use crate::model::id::{GameId, PlayerId};

const COLUMNS: &str = "player, mode, board, game, number, played, missed, due";

rows_of! { PuzzleProgress { answered, streak, best_streak } }

fn read_position(row: &mut Row) -> Result<PuzzlePosition> {
    let damaged = || StoreError::Damaged("puzzle");
    let mode: Mode = row.get()?;
    let board: Board = row.get::<String>()?.parse().map_err(|_| damaged())?;
    if board.size() != mode.size() {
        return Err(damaged());
    }
    let game: Option<GameId> = row.get()?;
    let number = row.get()?;
    let played = *Direction::ALL
        .get(row.get::<usize>()?)
        .ok_or_else(damaged)?;
    Ok(PuzzlePosition {
        mode,
        board,
        origin: game.map(|game| OwnMove {
            game,
            number,
            played,
        }),
        was_missed: row.get()?,
    })
}

impl Sql {
    pub async fn puzzle_progress(&mut self, player: PlayerId) -> Result<PuzzleProgress> {
        let text = "SELECT answered, streak, best_streak FROM puzzle_progress WHERE player = ?";
        Ok(self.one(text, values![player]).await?.unwrap_or_default())
    }

    pub async fn set_puzzle_progress(
        &mut self,
        player: PlayerId,
        progress: PuzzleProgress,
    ) -> Result<()> {
        let text = "INSERT INTO puzzle_progress VALUES (?, ?, ?, ?, '')
                    ON CONFLICT (player) DO UPDATE SET answered = excluded.answered,
                        streak = excluded.streak, best_streak = excluded.best_streak";
        let PuzzleProgress {
            answered,
            streak,
            best_streak,
        } = progress;
        self.run(text, values![player, answered, streak, best_streak])
            .await
    }

    /// Lists the player's recent games that have already been searched for puzzles.
    pub async fn searched_games(&mut self, player: PlayerId) -> Result<Vec<GameId>> {
        let text = "SELECT searched_games FROM puzzle_progress WHERE player = ?";
        let ids: String = self.one(text, values![player]).await?.unwrap_or_default();
        Ok(ids.split(' ').flat_map(str::parse).map(GameId).collect())
    }

    pub async fn set_searched_games(&mut self, player: PlayerId, games: &[GameId]) -> Result<()> {
        let text = "INSERT INTO puzzle_progress VALUES (?, 0, 0, 0, ?)
                    ON CONFLICT (player) DO UPDATE SET searched_games = excluded.searched_games";
        let ids: Vec<_> = games.iter().map(|game| game.0.to_string()).collect();
        self.run(text, values![player, ids.join(" ")]).await
    }

    /// Lists the puzzles that are due after `answered` answers, missed ones first. A damaged puzzle
    /// is left out, so that the player still gets the others.
    pub async fn due_puzzles(
        &mut self,
        player: PlayerId,
        answered: u32,
    ) -> Result<Vec<PuzzlePosition>> {
        let text = "SELECT mode, board, game, number, played, missed FROM puzzles
                    WHERE player = ? AND due <= ? ORDER BY missed DESC, due, number, board";
        let found = self.rows(text, values![player, answered], |row| {
            Ok(read_position(row).ok())
        });
        Ok(found.await?.into_iter().flatten().collect())
    }

    /// Lists all the puzzles that wait for the player, due or not.
    pub async fn puzzles_of(&mut self, player: PlayerId) -> Result<Vec<PuzzlePosition>> {
        self.due_puzzles(player, u32::MAX).await
    }

    /// Stores a puzzle. If the player has one with the same board, only a missed puzzle replaces
    /// it.
    pub async fn put_puzzle(
        &mut self,
        player: PlayerId,
        position: &PuzzlePosition,
        due: u32,
    ) -> Result<()> {
        let text = format!(
            "INSERT INTO puzzles ({COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?)
             ON CONFLICT (player, mode, board)
             DO UPDATE SET missed = excluded.missed, due = excluded.due WHERE excluded.missed = 1"
        );
        let origin = position.origin;
        let row = values![
            player,
            position.mode,
            position.board.to_string(),
            origin.map(|own| own.game),
            origin.map_or(0, |own| own.number),
            origin.map_or(0, |own| own.played as i64),
            position.was_missed,
            due,
        ];
        self.run(&text, row).await
    }

    pub async fn delete_puzzle(
        &mut self,
        player: PlayerId,
        position: &PuzzlePosition,
    ) -> Result<()> {
        let text = "DELETE FROM puzzles WHERE player = ? AND mode = ? AND board = ?";
        self.run(
            text,
            values![player, position.mode, position.board.to_string()],
        )
        .await
    }

    /// Gives the host the longer of each streak, and the puzzles that the joiner missed, which are
    /// due at once. The joiner's games become the host's, and are searched again.
    pub(super) async fn merge_puzzles(&mut self, joiner: PlayerId, host: PlayerId) -> Result<()> {
        let joiners = self.puzzle_progress(joiner).await?;
        if joiners.answered == 0 {
            return Ok(());
        }
        let merged = self.puzzle_progress(host).await?.merged_with(joiners);
        self.set_puzzle_progress(host, merged).await?;
        let text = format!(
            "INSERT INTO puzzles ({COLUMNS})
             SELECT ?, mode, board, game, number, played, missed, 0 FROM puzzles
             WHERE player = ? AND missed = 1 ON CONFLICT DO NOTHING"
        );
        self.run(&text, values![host, joiner]).await
    }
}
