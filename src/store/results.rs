//! The results of settled races.

use super::value::{Row, values};
use super::{Result, Sql};
use crate::model::id::{GameId, PlayerId, RaceId};
use crate::model::race_result::{RaceEntry, RaceOutcome, RaceResult};
use crate::model::rating::{RatingChange, Strength};
use crate::model::time::Timestamp;

/// In the order of [`read_result`].
const COLUMNS: &str = "player, game, place, score, rating_before, rating_after, deviation";

#[derive(Clone, Copy)]
pub(super) enum ResultsTable {
    Current,
    /// As they were before an admin removed any game. Most races have no rows there.
    First,
}

impl ResultsTable {
    const ALL: [ResultsTable; 2] = [ResultsTable::Current, ResultsTable::First];

    fn name(self) -> &'static str {
        match self {
            ResultsTable::Current => "results",
            ResultsTable::First => "first_results",
        }
    }
}

fn read_rating_change(row: &mut Row) -> Result<Option<RatingChange>> {
    let before = row.get()?;
    let after = Strength::from_stored(row.get()?, row.get()?);
    Ok(after.map(|after| RatingChange { before, after }))
}

pub(super) fn read_result(row: &mut Row) -> Result<RaceResult> {
    Ok(RaceResult {
        player: row.get()?,
        game: row.nonzero(GameId)?,
        place: row.get()?,
        score: row.get()?,
        rating_change: read_rating_change(row)?,
    })
}

impl Sql {
    /// Stores a race's results in place of any that it had, and takes out the games that are removed.
    pub async fn put_results(&mut self, race: RaceId, results: &[RaceResult]) -> Result<()> {
        self.run("DELETE FROM first_results WHERE race = ?", values![race])
            .await?;
        self.replace_results(ResultsTable::Current, race, results)
            .await?;
        self.apply_removals(race).await
    }

    pub(super) async fn replace_results(
        &mut self,
        table: ResultsTable,
        race: RaceId,
        results: &[RaceResult],
    ) -> Result<()> {
        let table = table.name();
        let text = "SELECT starts_at FROM races WHERE id = ?";
        let started_at: Timestamp = self.value(text, values![race]).await?.unwrap_or_default();
        let text = format!("DELETE FROM {table} WHERE race = ?");
        self.run(&text, values![race]).await?;
        let row = |result: &RaceResult| {
            let change = result.rating_change;
            values![
                race,
                started_at,
                result.player,
                result.game.map_or(0, |game| game.0),
                result.place,
                result.score,
                change.map_or(0, |change| change.before),
                change.map_or(0, |change| change.after.value),
                change.map_or(0, |change| change.after.deviation),
            ]
        };
        let text = format!("INSERT INTO {table} (race, started_at, {COLUMNS}) {{rows}}");
        self.run_many(&text, results.iter().map(row).collect())
            .await?;
        Ok(())
    }

    /// The winner is first.
    pub async fn results_of(&mut self, race: RaceId) -> Result<Vec<RaceResult>> {
        self.results_in(ResultsTable::Current, race).await
    }

    pub(super) async fn results_in(
        &mut self,
        table: ResultsTable,
        race: RaceId,
    ) -> Result<Vec<RaceResult>> {
        let table = table.name();
        let text = format!("SELECT {COLUMNS} FROM {table} WHERE race = ? ORDER BY place");
        self.rows(&text, values![race], read_result).await
    }

    /// Newest first.
    pub async fn races_of(&mut self, player: PlayerId, limit: usize) -> Result<Vec<RaceEntry>> {
        let text = format!(
            "SELECT race, room, started_at, outcome, {COLUMNS} FROM results JOIN races ON id = race
             WHERE player = ? ORDER BY started_at DESC, race DESC LIMIT ?"
        );
        self.rows(&text, values![player, limit], |row| {
            Ok(RaceEntry {
                race: row.get()?,
                room: row.get::<String>()?.parse().ok(),
                started_at: row.get()?,
                outcome: RaceOutcome::from_number(row.get()?),
                result: read_result(row)?,
            })
        })
        .await
    }

    pub(super) async fn wins_in_series(&mut self, series: RaceId) -> Result<Vec<(PlayerId, u32)>> {
        let text = "SELECT player, COUNT(*) FROM races JOIN results ON race = id
                    WHERE series = ? AND series <> 0 AND outcome = 0 AND place = 1
                    GROUP BY player ORDER BY player";
        self.rows(text, values![series], |row| Ok((row.get()?, row.get()?)))
            .await
    }

    /// Gives the joiner's results to the host. In a race that both ran, the better stays.
    pub(super) async fn merge_results(&mut self, joiner: PlayerId, host: PlayerId) -> Result<()> {
        for table in ResultsTable::ALL.map(ResultsTable::name) {
            let text = format!(
                "DELETE FROM {table} WHERE player IN (?, ?) AND EXISTS (
                    SELECT 1 FROM {table} AS other WHERE other.race = {table}.race
                    AND other.player IN (?, ?) AND other.place < {table}.place)"
            );
            self.run(&text, values![joiner, host, joiner, host]).await?;
            let text = format!("UPDATE {table} SET player = ? WHERE player = ?");
            self.run(&text, values![host, joiner]).await?;
        }
        Ok(())
    }

    pub(super) async fn mark_results_unrated(&mut self, player: PlayerId) -> Result<()> {
        for table in ResultsTable::ALL.map(ResultsTable::name) {
            let text = format!(
                "UPDATE {table} SET rating_before = 0, rating_after = 0, deviation = 0
                 WHERE player = ? AND deviation <> 0"
            );
            self.run(&text, values![player]).await?;
        }
        Ok(())
    }
}
