//! The puzzles that wait for each player, how they have done at puzzles, and their games' accuracies.

use super::value::{Row, values};
use super::{Result, Sql, StoreError};
use crate::game::{Board, Direction, Mode};
use crate::model::coaching::{Accuracy, OwnMove, PuzzlePosition, PuzzleProgress};
use crate::model::id::{GameId, PlayerId};
use crate::model::play::{GameKind, GameSlot};
use crate::model::races::{Rating, Strength};
use crate::model::time::Day;

const COLUMNS: &str = "player, mode, board, game, number, played, missed, due";

fn read_progress(row: &mut Row) -> Result<PuzzleProgress> {
    let (answered, streak, best_streak, solved) = (row.get()?, row.get()?, row.get()?, row.get()?);
    let strength = Strength::from_stored(row.get()?, row.get()?);
    let (volatility, races) = (row.get()?, row.get()?);
    Ok(PuzzleProgress {
        answered,
        solved,
        streak,
        best_streak,
        rating: strength.map_or_else(Rating::default, |strength| Rating {
            strength,
            volatility,
            races,
            as_of: None,
        }),
    })
}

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
        let text = "SELECT answered, streak, best_streak, COALESCE(solved, 0), COALESCE(rating, 0),
                        COALESCE(deviation, 0), COALESCE(volatility, 0), COALESCE(answers, 0)
                    FROM puzzle_progress LEFT JOIN puzzle_ratings USING (player) WHERE player = ?";
        let found = self.rows(text, values![player], read_progress).await?;
        Ok(found.first().copied().unwrap_or_default())
    }

    pub async fn set_puzzle_progress(
        &mut self,
        player: PlayerId,
        progress: PuzzleProgress,
    ) -> Result<()> {
        let text = "INSERT INTO puzzle_progress VALUES (?, ?, ?, ?, '')
                    ON CONFLICT (player) DO UPDATE SET answered = excluded.answered,
                        streak = excluded.streak, best_streak = excluded.best_streak";
        let row = values![
            player,
            progress.answered,
            progress.streak,
            progress.best_streak
        ];
        self.run(text, row).await?;
        let text = "INSERT INTO puzzle_ratings VALUES (?, ?, ?, ?, ?, ?)
                    ON CONFLICT (player) DO UPDATE SET rating = excluded.rating,
                        deviation = excluded.deviation, volatility = excluded.volatility,
                        answers = excluded.answers, solved = excluded.solved";
        let (rating, solved) = (progress.rating, progress.solved);
        let Strength { value, deviation } = rating.strength;
        let row = values![
            player,
            value,
            deviation,
            rating.volatility,
            rating.races,
            solved
        ];
        self.run(text, row).await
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

    /// Lists the puzzles that are due on a day, missed ones first. A damaged puzzle
    /// is left out, so that the player still gets the others.
    pub async fn due_puzzles(&mut self, player: PlayerId, day: Day) -> Result<Vec<PuzzlePosition>> {
        let text = "SELECT mode, board, game, number, played, missed FROM puzzles
                    WHERE player = ? AND due <= ? ORDER BY missed DESC, due, number, board";
        let found = self.rows(
            text,
            values![player, day],
            |row| Ok(read_position(row).ok()),
        );
        Ok(found.await?.into_iter().flatten().collect())
    }

    /// Lists all the puzzles that wait for the player, due or not.
    pub async fn puzzles_of(&mut self, player: PlayerId) -> Result<Vec<PuzzlePosition>> {
        self.due_puzzles(player, Day(i64::MAX)).await
    }

    /// Stores a puzzle, unless the player has one with the same board.
    pub async fn put_puzzle(
        &mut self,
        player: PlayerId,
        position: &PuzzlePosition,
        due: Day,
    ) -> Result<()> {
        let text = format!(
            "INSERT INTO puzzles ({COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING"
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

    /// Keeps a game's accuracy, unless the game is gone.
    pub async fn set_accuracy(&mut self, game: GameId, percent: u32) -> Result<()> {
        let text = "INSERT INTO accuracies SELECT id, player, ? FROM games WHERE id = ?
                    ON CONFLICT (game) DO UPDATE SET percent = excluded.percent";
        self.run(text, values![percent, game]).await
    }

    /// Lists the accuracies of a player's latest reviewed games, oldest first.
    pub async fn accuracies_of(&mut self, player: PlayerId, limit: usize) -> Result<Vec<Accuracy>> {
        let text = "SELECT game, kind, event, mode, percent
                    FROM accuracies JOIN games ON games.id = game
                    WHERE accuracies.player = ? ORDER BY started_at DESC, game DESC LIMIT ?";
        let reading = self.rows(text, values![player, limit], |row| {
            let (game, GameSlot { kind, mode }) = row.get()?;
            Ok(Accuracy {
                game,
                mode,
                is_bots: kind == GameKind::Bot,
                percent: row.get()?,
            })
        });
        let mut found = reading.await?;
        found.reverse();
        Ok(found)
    }

    /// Gives the host the joiner's progress and puzzles. The joiner's games are not searched again, since
    /// their puzzles have been answered or are waiting.
    pub(super) async fn merge_puzzles(&mut self, joiner: PlayerId, host: PlayerId) -> Result<()> {
        let joiners = self.puzzle_progress(joiner).await?;
        if joiners.answered == 0 {
            return Ok(());
        }
        let merged = self.puzzle_progress(host).await?.merged_with(joiners);
        self.set_puzzle_progress(host, merged).await?;
        let searched = [
            self.searched_games(host).await?,
            self.searched_games(joiner).await?,
        ];
        self.set_searched_games(host, &searched.concat()).await?;
        let text = format!(
            "INSERT INTO puzzles ({COLUMNS})
             SELECT ?, mode, board, game, number, played, missed, due FROM puzzles
             WHERE player = ? ON CONFLICT DO NOTHING"
        );
        self.run(&text, values![host, joiner]).await
    }
}
