//! The `games` table: reading its rows, and changing them other than by play.

pub(super) mod saving;

use std::cmp::Ordering;

use super::value::{FromRow, Row, Value, values};
use super::{Result, Sql, StoreError};
use crate::game::play::Moves;
use crate::game::{Game, RULES_VERSION};
use crate::model::id::{GameId, IdMap, PlayerId, RaceId};
use crate::model::play::{Epoch, GameRecord, GameSlot, RankStatus, StoredGame};
use crate::model::races::LONGEST_RACE;
use crate::model::time::Timestamp;

/// The condition of the partial index `games_one_attempt`. A query must repeat it to use that
/// index.
pub const ATTEMPT: &str = "event <> 0 AND standing <> 2";
/// The attempts at one race, whose id is the parameter. It repeats [`ATTEMPT`].
pub const OF_RACE: &str = "kind = 'race' AND event = ? AND event <> 0 AND standing <> 2";

/// Joins a game's stored pieces to its record's tail. The pieces may have been read at any time
/// after the record.
fn join_moves(mut bytes: Vec<u8>, record: &GameRecord) -> Result<Moves> {
    if (bytes.len() as u64) < record.tail_at {
        return Err(StoreError::Damaged("list of moves"));
    }
    bytes.truncate(record.tail_at as usize);
    bytes.extend(&record.tail.0);
    Ok(Moves(bytes))
}

impl Sql {
    async fn stored_games_where(
        &mut self,
        condition: &str,
        values: Vec<Value>,
    ) -> Result<Vec<StoredGame>> {
        let text = format!("SELECT {COLUMNS} FROM current_games WHERE {condition}");
        self.readable_games(&text, values, read_record).await
    }

    /// Runs a query whose first column is a game's id, and leaves out the games that are damaged.
    pub(in crate::store) async fn readable_games<T: Send>(
        &mut self,
        text: &str,
        values: Vec<Value>,
        read: fn(GameId, &mut Row) -> Result<T>,
    ) -> Result<Vec<T>> {
        let found = self.rows(text, values, |row| {
            let id = row.get()?;
            Ok(if_readable(id, read(id, row)))
        });
        Ok(found.await?.into_iter().flatten().collect())
    }

    pub(super) async fn records_where(
        &mut self,
        condition: &str,
        values: Vec<Value>,
    ) -> Result<Vec<GameRecord>> {
        let games = self.stored_games_where(condition, values).await?;
        Ok(games.into_iter().map(|stored| stored.record).collect())
    }

    #[cfg(test)]
    pub async fn game(&mut self, id: GameId) -> Result<Option<StoredGame>> {
        self.each_game(&[id]).await?.remove(&id).transpose()
    }

    /// Reads games. Unlike the lists of games, it gives an error for each that is damaged.
    pub async fn each_game(&mut self, ids: &[GameId]) -> Result<IdMap<GameId, Result<StoredGame>>> {
        let text = format!("SELECT {COLUMNS} FROM current_games WHERE id = ANY(?)");
        let found = self.rows(&text, values![ids], |row| {
            let id = row.get()?;
            Ok((id, read_record(id, row)))
        });
        Ok(found.await?.into_iter().collect())
    }

    /// Lists the games that opening these slots must consider, oldest first: the player's attempt at a
    /// daily or a race, or else their games in progress. It fails if a newer release wrote one.
    pub async fn games_in_slots(
        &mut self,
        slots: &[(PlayerId, GameSlot)],
    ) -> Result<Vec<StoredGame>> {
        let of_kind = format!(
            "SELECT {COLUMNS} FROM v CROSS JOIN current_games WHERE player = column1 AND kind = column2"
        );
        let text = format!(
            "WITH v AS ({{rows}}) {of_kind} AND event = column3 AND {ATTEMPT}
             UNION ALL {of_kind} AND column3 = 0 AND ended = 0 AND mode = column4"
        );
        let row = |&(player, slot): &(PlayerId, GameSlot)| {
            values![player, slot.kind.name(), slot.kind.event(), slot.mode]
        };
        let found = self.rows_for_many(&text, slots.iter().map(row).collect(), |row| {
            let id = row.get()?;
            match read_record(id, row) {
                Err(StoreError::NewerGame) => Err(StoreError::NewerGame),
                read => Ok(if_readable(id, read)),
            }
        });
        let mut games: Vec<_> = found.await?.into_iter().flatten().collect();
        games.sort_by_key(|StoredGame { record, .. }| (record.game.moves() > 0, record.started_at));
        Ok(games)
    }

    /// Lists the games that these players have open on any server of a site on PostgreSQL. An open game is
    /// either in progress, or is one of its player's latest.
    pub async fn open_games_of(&mut self, players: &[PlayerId]) -> Result<Vec<StoredGame>> {
        let condition = "server <> 0 AND id = ANY(ARRAY(
            SELECT game FROM progress WHERE game = ANY(ARRAY(
                SELECT id FROM games WHERE player = ANY(?) AND ended = 0
                UNION ALL SELECT id FROM unnest(?) AS owner, LATERAL
                    (SELECT id FROM games WHERE player = owner ORDER BY started_at DESC LIMIT 16) AS latest))))";
        self.stored_games_where(condition, values![players, players])
            .await
    }

    pub async fn games_among(&mut self, ids: &[GameId]) -> Result<Vec<GameRecord>> {
        self.records_where("id = ANY(?)", values![ids]).await
    }

    pub async fn unended_games_of(&mut self, players: &[PlayerId]) -> Result<Vec<GameRecord>> {
        self.records_where("player = ANY(?) AND ended = 0", values![players])
            .await
    }

    /// Lists the games of these races' entrants.
    pub async fn games_in_races(&mut self, races: &[RaceId]) -> Result<Vec<StoredGame>> {
        let condition = format!("kind = 'race' AND event = ANY(?) AND {ATTEMPT} AND standing = 0");
        self.stored_games_where(&condition, values![races]).await
    }

    /// Lists the games of these races' entrants, and any of their games that an admin has removed.
    pub async fn games_to_count(&mut self, races: &[RaceId]) -> Result<Vec<StoredGame>> {
        let condition = format!("kind = 'race' AND event = ANY(?) AND {ATTEMPT} AND standing <> 1");
        self.stored_games_where(&condition, values![races]).await
    }

    /// Lists the ids of a player's games, newest first.
    pub async fn game_ids_of(&mut self, player: PlayerId) -> Result<Vec<GameId>> {
        let text = "SELECT id FROM games WHERE player = ? ORDER BY started_at DESC, id DESC";
        self.all(text, values![player]).await
    }

    pub async fn count_games_of(&mut self, player: PlayerId) -> Result<usize> {
        let text = "SELECT COUNT(*) FROM current_games WHERE player = ? AND moves > 0";
        Ok(self.one(text, values![player]).await?.unwrap_or(0))
    }

    /// Lists a player's games, newest first.
    pub async fn games_of(&mut self, player: PlayerId, limit: usize) -> Result<Vec<GameRecord>> {
        self.records_where(
            "player = ? ORDER BY started_at DESC, id DESC LIMIT ?",
            values![player, limit],
        )
        .await
    }

    /// Returns the games of these races' entrants, the viewer's, and those of each race's `limit` best
    /// challengers.
    pub async fn records_of_races(
        &mut self,
        races: &[RaceId],
        viewer: Option<PlayerId>,
        limit: usize,
    ) -> Result<Vec<GameRecord>> {
        let of_races = format!("kind = 'race' AND event = ANY(?) AND {ATTEMPT}");
        let condition = format!(
            "{of_races} AND (standing = 0 OR player = ? OR id IN (SELECT id FROM
                (SELECT id, ROW_NUMBER() OVER (PARTITION BY event ORDER BY score DESC, scored_at) AS place
                 FROM current_games WHERE {of_races} AND standing = 1) AS challengers WHERE place <= ?))"
        );
        self.records_where(&condition, values![races, viewer, races, limit])
            .await
    }

    /// Reads all of a game's moves. Pieces only grow, so they may be read at any time after the
    /// record.
    pub async fn moves_of(&mut self, record: &GameRecord) -> Result<Moves> {
        let mut bytes = Vec::new();
        if record.tail_at > 0 {
            let mut pieces = self.pieces_of(&[record.id]).await?;
            bytes = pieces.remove(&record.id).unwrap_or_default().concat();
        }
        join_moves(bytes, record)
    }

    /// Reads these games with all their moves. A damaged game is left out.
    pub async fn games_with_moves(&mut self, ids: &[GameId]) -> Result<Vec<(GameRecord, Moves)>> {
        let records = self.records_where("id = ANY(?)", values![ids]).await?;
        let mut pieces = self.pieces_of(ids).await?;
        let with_moves = |record: GameRecord| {
            let moves = join_moves(
                pieces.remove(&record.id).unwrap_or_default().concat(),
                &record,
            );
            let moves = if_readable(record.id, moves)?;
            Some((record, moves))
        };
        Ok(records.into_iter().filter_map(with_moves).collect())
    }

    /// Reads each game's pieces, in order.
    async fn pieces_of(&mut self, ids: &[GameId]) -> Result<IdMap<GameId, Vec<Vec<u8>>>> {
        let mut pieces = IdMap::<GameId, Vec<_>>::default();
        let text = "SELECT game, moves FROM pieces WHERE game = ANY(?) ORDER BY game, starts_at";
        let reading = self.rows(text, values![ids], |row| {
            pieces.entry(row.get()?).or_default().push(row.get()?);
            Ok(())
        });
        reading.await?;
        Ok(pieces)
    }

    /// Ends a game for good: no server's copy of it can be saved after this.
    pub async fn end_game(&mut self, game: GameId) -> Result<()> {
        self.close_games(&[game]).await?;
        let text = "UPDATE games SET ended = 1, epoch = epoch + ? WHERE id = ?";
        self.run(text, values![Epoch::STEP, game]).await?;
        self.run(
            "DELETE FROM games WHERE id = ? AND moves = 0",
            values![game],
        )
        .await
    }

    pub(super) async fn end_games_of(&mut self, player: PlayerId) -> Result<()> {
        let text = "SELECT id FROM games WHERE player = ? AND ended = 0";
        for game in self.all(text, values![player]).await? {
            self.end_game(game).await?;
        }
        Ok(())
    }

    /// Lists the dailies and race games whose time has surely run out, but that are not marked as ended.
    /// An open race game is left to its server, since its end tells the race that its last moves
    /// are saved.
    pub async fn expired_games(&mut self, now: Timestamp) -> Result<Vec<GameId>> {
        let text = "SELECT id FROM games WHERE ended = 0 AND event <> 0
                    AND ((kind = 'daily' AND event < ?) OR (kind = 'race' AND started_at < ?
                        AND NOT EXISTS (SELECT 1 FROM progress WHERE game = games.id)))";
        self.all(text, values![now.day(), now - LONGEST_RACE]).await
    }

    /// Marks games as ended. Unlike [`Sql::end_game`], this still allows a late save of earlier
    /// moves.
    pub async fn mark_ended(&mut self, games: &[GameId]) -> Result<()> {
        let text = "UPDATE games SET ended = 1 WHERE id = ANY(?)";
        self.run(text, values![games]).await
    }
}

/// Every column of `games`, in the order of [`write_record`] and [`read_record`].
pub(super) const COLUMNS: &str = "id, player, kind, event, mode, rules, seed, standing, \
    started_at, epoch, server, ended, score, moves, board, scored_at, \
    played_ms, won_ms, tail_at, tail";

impl FromRow for GameSlot {
    fn read(row: &mut Row) -> Result<GameSlot> {
        let kind: String = row.get()?;
        let event = row.get()?;
        let rules: String = row.get()?;
        GameSlot::parse(&kind, event, &rules).ok_or(StoreError::NewerGame)
    }
}

impl FromRow for RankStatus {
    fn read(row: &mut Row) -> Result<RankStatus> {
        RankStatus::from_repr(row.get()?).ok_or(StoreError::NewerGame)
    }
}

/// Turns a game into a row. `tail` is the part of the record's tail that stays out of `pieces`.
pub(super) fn write_record(record: &GameRecord, tail: &[u8]) -> Vec<Value> {
    let GameRecord { game, .. } = record;
    values![
        record.id,
        record.player,
        record.kind.name(),
        record.kind.event(),
        record.slot().rules(),
        RULES_VERSION,
        game.seed(),
        record.rank_status as i64,
        record.started_at,
        record.epoch,
        // `progress` says who has the game open.
        0i64,
        record.ended,
        game.score(),
        game.moves(),
        *game.board(),
        record.scored_at,
        record.played_ms,
        record.won_ms,
        record.tail_at + (record.tail.0.len() - tail.len()) as u64,
        tail.to_vec(),
    ]
}

/// Reads a game from the columns that follow `id`.
pub(super) fn read_record(id: GameId, row: &mut Row) -> Result<StoredGame> {
    let player = row.get()?;
    let GameSlot { kind, mode } = row.get()?;
    match row.get::<u32>()?.cmp(&RULES_VERSION) {
        Ordering::Less => return Err(StoreError::Damaged("rules version")),
        Ordering::Equal => {}
        Ordering::Greater => return Err(StoreError::NewerGame),
    }
    let seed = row.get()?;
    let rank_status = row.get()?;
    let started_at = row.get()?;
    let epoch = row.get()?;
    let holder = row.get()?;
    let ended = row.get()?;
    let score = row.get()?;
    let moves = row.get()?;
    let board = row.get()?;
    let record = GameRecord {
        id,
        player,
        kind,
        rank_status,
        game: Game::resume(mode, seed, board, score, moves)
            .map_err(|_| StoreError::Damaged("board"))?,
        started_at,
        epoch,
        ended,
        scored_at: row.get()?,
        played_ms: row.get()?,
        won_ms: row.get()?,
        tail_at: row.get()?,
        tail: Moves(row.get()?),
        new_tiles: Vec::new(),
    };
    Ok(StoredGame { record, holder })
}

/// Logs and skips a game that cannot be read, so that its player can still reach their other games.
pub(super) fn if_readable<T>(id: GameId, read: Result<T>) -> Option<T> {
    match &read {
        Ok(_) | Err(StoreError::NewerGame) => {}
        Err(error) => tracing::error!(game = %id, %error, "skipping a stored game"),
    }
    read.ok()
}
