//! A player's solo games and races, and their stored totals. Triggers keep those from going out of date:
//! see migration 8.

use crate::game::Board;
use crate::model::id::{GameId, PlayerId};
use crate::model::rankings::{PlayerTotals, RaceRecord, SoloGame};
use crate::model::time::Timestamp;
use crate::store::schema::VERSION;
use crate::store::value::{Row, Value, values};
use crate::store::{Result, Sql, StoreError};

/// A player whose totals lack this many games is due to be totalled. The migration has the same number.
const DUE_AT: usize = 64;
const GAMES_AT_ONCE: usize = 2048;

fn read_solo_game(id: GameId, row: &mut Row) -> Result<SoloGame> {
    Ok(SoloGame {
        id,
        mode: row.get().map_err(|_| StoreError::NewerGame)?,
        started_at: row.get()?,
        has_moved: row.get()?,
        ended: row.get()?,
        score: row.get()?,
        max_exponent: row.get::<Board>()?.max_exponent(),
    })
}

impl Sql {
    /// Lists these players' ranked solo games.
    pub async fn solo_games_of(&mut self, players: &[PlayerId]) -> Result<Vec<SoloGame>> {
        self.solo_games_where("player = ANY(?)", values![players])
            .await
    }

    async fn solo_games_where(
        &mut self,
        condition: &str,
        values: Vec<Value>,
    ) -> Result<Vec<SoloGame>> {
        let text = format!(
            "SELECT id, mode, started_at, moves, ended, score, board FROM current_games
             WHERE kind = 'solo' AND standing = 0 AND {condition}"
        );
        self.readable_games(&text, values, read_solo_game).await
    }

    /// Reads a player's totals, which are empty if they have few games or have just been changed.
    pub async fn totals_of(&mut self, player: PlayerId) -> Result<PlayerTotals> {
        self.totals_with(player, "").await
    }

    async fn totals_with(&mut self, player: PlayerId, lock: &str) -> Result<PlayerTotals> {
        let text = format!("SELECT until, figures FROM player_totals WHERE player = ? {lock}");
        let stored: Option<(Option<Timestamp>, String)> = self.one(&text, values![player]).await?;
        let read = |(until, figures): (Option<Timestamp>, String)| {
            let mut totals: PlayerTotals = serde_json::from_str(&figures).ok()?;
            totals.until = until?;
            Some(totals)
        };
        Ok(stored.and_then(read).unwrap_or_default())
    }

    /// Reads the solo games that a player's totals lack, oldest first, and counts the races that they lack.
    /// Both go as far as `until`.
    pub async fn play_after(
        &mut self,
        player: PlayerId,
        totals: &PlayerTotals,
        until: Timestamp,
    ) -> Result<(Vec<SoloGame>, RaceRecord)> {
        let in_span = "player = ? AND started_at > ? AND started_at <= ?";
        let span = values![player, totals.until, until];
        let condition = format!(
            "id IN (SELECT id FROM games WHERE {in_span} UNION ALL SELECT id FROM games WHERE id = ANY(?))"
        );
        let with_unended = [span.clone(), values![totals.unended()]].concat();
        let mut games = self.solo_games_where(&condition, with_unended).await?;
        games.sort_by_key(|game| (game.started_at, game.id));
        let text = format!(
            "SELECT COUNT(*), COUNT(CASE WHEN place = 1 THEN 1 END)
             FROM results JOIN races ON id = race WHERE {in_span} AND outcome = 0"
        );
        Ok((games, self.one(&text, span).await?.unwrap_or_default()))
    }

    /// Finds a player whose totals lack many games. It finds none in a newer schema, which may have games
    /// that this release would leave out.
    pub async fn player_to_total(&mut self) -> Result<Option<PlayerId>> {
        let text = format!(
            "SELECT player FROM player_totals
             WHERE behind >= {DUE_AT} AND (SELECT schema_version FROM site) = {VERSION} LIMIT 1"
        );
        self.one(&text, values![]).await
    }

    /// Adds a player's next games to their totals, as far as `latest`. They stay due if there are more.
    pub async fn extend_totals(&mut self, player: PlayerId, latest: Timestamp) -> Result<()> {
        let mut totals = self.totals_with(player, self.for_update()).await?;
        let text =
            "SELECT started_at FROM games WHERE player = ? AND started_at > ? AND started_at <= ?
                    ORDER BY started_at LIMIT 1 OFFSET ?";
        let cut_at = self
            .one(text, values![player, totals.until, latest, GAMES_AT_ONCE])
            .await?;
        let until = cut_at.unwrap_or(latest).max(totals.until);
        let (games, races) = self.play_after(player, &totals, until).await?;
        totals.extend(&games, races, until);
        let text = "UPDATE player_totals SET until = ?, figures = ?, behind = ? WHERE player = ?";
        let behind = cut_at.map_or(0, |_| DUE_AT);
        self.defer(
            text,
            values![until, serde_json::json!(totals).to_string(), behind, player],
        )
        .await
    }
}
