//! The results of settled races, and the ratings that follow from them.

use crate::model::id::{IdMap, PlayerId, RaceId};
use crate::model::races::league::points_for;
use crate::model::races::{
    PROVISIONAL_DEVIATION, RaceEntry, RaceOutcome, RaceResult, Rating, RatingChange, Room,
    Strength, VARIANCE_PER_SECOND,
};
use crate::model::rankings::TableQuery;
use crate::model::time::Timestamp;
use crate::store::play::ATTEMPT;
use crate::store::rankings::{PlayerFilter, RankedTable, StoredRanking};
use crate::store::value::{FromRow, Row, rows_of, values};
use crate::store::{Result, Sql};

const RESULT_COLUMNS: &str =
    "player, game, place, runners, score, goal_ms, rating_before, rating_after, deviation";

#[derive(Clone, Copy)]
pub enum ResultsTable {
    Current,
    /// The results as they were before an admin removed any game. Most races have no rows there.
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

rows_of! {
    RaceResult { player, game, place, runners, score, goal_ms, rating_change }
    Rating { strength, volatility, races, as_of }
    Strength { value, deviation }
}

impl FromRow for Option<RatingChange> {
    fn read(row: &mut Row) -> Result<Self> {
        let before = row.get()?;
        let after = Strength::from_stored(row.get()?, row.get()?);
        Ok(after.map(|after| RatingChange { before, after }))
    }
}

const RATING_COLUMNS: &str = "rating, deviation, volatility, races, as_of";

impl Sql {
    /// Stores races' results in place of any that they had, and takes out the games that are removed.
    pub async fn put_results(&mut self, of_races: &[(RaceId, Vec<RaceResult>)]) -> Result<()> {
        let races: Vec<_> = of_races.iter().map(|&(race, _)| race).collect();
        self.defer(
            "DELETE FROM first_results WHERE race = ANY(?)",
            values![&*races],
        )
        .await?;
        self.replace_results(ResultsTable::Current, of_races)
            .await?;
        let text = format!(
            "SELECT event FROM games WHERE kind = 'race' AND event = ANY(?) AND {ATTEMPT} AND standing = 3
             UNION SELECT event FROM erased_scores WHERE kind = 'race' AND event = ANY(?) AND removed = 1"
        );
        for race in self.all(&text, values![&*races, &*races]).await? {
            self.apply_removals(race).await?;
        }
        Ok(())
    }

    pub async fn replace_results(
        &mut self,
        table: ResultsTable,
        of_races: &[(RaceId, Vec<RaceResult>)],
    ) -> Result<()> {
        let table = table.name();
        let races: Vec<_> = of_races.iter().map(|&(race, _)| race).collect();
        self.defer(
            &format!("DELETE FROM {table} WHERE race = ANY(?)"),
            values![&*races],
        )
        .await?;
        let row = |race: RaceId, result: &RaceResult, all: &[RaceResult]| {
            let change = result.rating_change;
            values![
                race,
                result.player,
                result.game,
                result.place,
                result.runners,
                result.score,
                result.goal_ms,
                change.map_or(0, |change| change.before),
                change.map_or(0, |change| change.after.value),
                change.map_or(0, |change| change.after.deviation),
                points_for(result, all),
            ]
        };
        let rows = of_races
            .iter()
            .flat_map(|(race, results)| results.iter().map(|it| row(*race, it, results)));
        let text = format!(
            "INSERT INTO {table} (started_at, league, is_round, race, {RESULT_COLUMNS}, points)
             SELECT starts_at, CASE WHEN outcome = 0 AND v.column11 > 0 THEN room ELSE '' END,
                CASE WHEN round = '' THEN 0 ELSE 1 END, v.*
             FROM ({{rows}}) AS v CROSS JOIN races WHERE id = v.column1"
        );
        self.run_many(&text, rows.collect()).await
    }

    /// Lists a race's results, with the winner first.
    pub async fn results_of(&mut self, race: RaceId) -> Result<Vec<RaceResult>> {
        self.results_in(ResultsTable::Current, race).await
    }

    pub async fn results_in(
        &mut self,
        table: ResultsTable,
        race: RaceId,
    ) -> Result<Vec<RaceResult>> {
        let table = table.name();
        let text = format!("SELECT {RESULT_COLUMNS} FROM {table} WHERE race = ? ORDER BY place");
        self.all(&text, values![race]).await
    }

    /// Lists a player's settled races, newest first. With a room, it lists only those in that room.
    pub async fn races_of(
        &mut self,
        player: PlayerId,
        room: Option<&Room>,
        limit: usize,
    ) -> Result<Vec<RaceEntry>> {
        let text = format!(
            "SELECT race, room, started_at, outcome, {RESULT_COLUMNS} FROM results JOIN races ON id = race
             WHERE player = ? AND ? IN ('', room) ORDER BY started_at DESC, race DESC LIMIT ?"
        );
        let room = room.map(Room::to_string).unwrap_or_default();
        self.rows(&text, values![player, room, limit], |row| {
            Ok(RaceEntry {
                race: row.get()?,
                room: row.get::<String>()?.parse().ok(),
                started_at: row.get()?,
                outcome: RaceOutcome::from_number(row.get()?),
                result: row.get()?,
            })
        })
        .await
    }

    /// Counts each player's wins in each of these series.
    pub async fn wins_in_series(
        &mut self,
        series: &[RaceId],
    ) -> Result<Vec<(RaceId, (PlayerId, u32))>> {
        let text = "SELECT series, player, COUNT(*) FROM races JOIN results ON race = id
                    WHERE series = ANY(?) AND series <> 0 AND outcome = 0 AND place = 1
                    GROUP BY series, player ORDER BY player";
        self.all_among(text, values![series]).await
    }

    /// Gives the joiner's results to the host. In a race that both ran, the better stays.
    pub async fn merge_results(&mut self, joiner: PlayerId, host: PlayerId) -> Result<()> {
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

    pub async fn mark_results_unrated(&mut self, player: PlayerId) -> Result<()> {
        for table in ResultsTable::ALL.map(ResultsTable::name) {
            let text = format!(
                "UPDATE {table} SET rating_before = 0, rating_after = 0, deviation = 0
                 WHERE player = ? AND deviation <> 0"
            );
            self.run(&text, values![player]).await?;
        }
        Ok(())
    }

    /// Returns a player's rating as it stands now, or `None` before their first rated race.
    pub async fn rating(&mut self, player: PlayerId, now: Timestamp) -> Result<Option<Rating>> {
        let stored = self.ratings(&[player]).await?;
        Ok(stored.get(&player).map(|rating| rating.at(now)))
    }

    /// Returns these players' ratings as they are stored.
    pub async fn ratings(&mut self, players: &[PlayerId]) -> Result<IdMap<PlayerId, Rating>> {
        self.ratings_with(players, "").await
    }

    async fn ratings_with(
        &mut self,
        players: &[PlayerId],
        lock: &str,
    ) -> Result<IdMap<PlayerId, Rating>> {
        let text = format!(
            "SELECT player, {RATING_COLUMNS} FROM ratings WHERE player = ANY(?) ORDER BY player {lock}"
        );
        Ok(self
            .all_among(&text, values![players])
            .await?
            .into_iter()
            .collect())
    }

    /// Returns these players' ratings as they are stored, and locks them until this transaction ends.
    pub async fn lock_ratings(&mut self, players: &[PlayerId]) -> Result<IdMap<PlayerId, Rating>> {
        self.ratings_with(players, self.for_update()).await
    }

    pub async fn put_ratings(
        &mut self,
        ratings: impl IntoIterator<Item = (PlayerId, Rating)>,
    ) -> Result<()> {
        let text = format!(
            "INSERT INTO ratings (player, {RATING_COLUMNS}) {{rows}}
             ON CONFLICT (player) DO UPDATE SET rating = excluded.rating,
                deviation = excluded.deviation, volatility = excluded.volatility,
                races = excluded.races, as_of = excluded.as_of"
        );
        let row = |(player, rating): (PlayerId, Rating)| {
            let Strength { value, deviation } = rating.strength;
            values![
                player,
                value,
                deviation,
                rating.volatility,
                rating.races,
                rating.as_of
            ]
        };
        let rows = ratings.into_iter().map(row).collect();
        self.run_many(&text, rows).await
    }

    /// Ranks the ratings that are not provisional, best first.
    pub async fn best_ratings(
        &mut self,
        filter: &PlayerFilter,
        viewer: Option<PlayerId>,
        query: TableQuery,
        now: Timestamp,
    ) -> Result<StoredRanking<(PlayerId, Rating)>> {
        // This is the deviation of `Rating::at`, squared.
        let rows = "FROM ratings WHERE deviation * deviation
                     + ? * COALESCE((? - NULLIF(as_of, 0)) / 1000, 0) < ?";
        let provisional = PROVISIONAL_DEVIATION.pow(2);
        let table = RankedTable {
            columns: &format!("player, {RATING_COLUMNS}"),
            rows,
            values: values![VARIANCE_PER_SECOND, now, provisional],
            order: "rating DESC, player",
            ahead: "rating >= ? AND (rating > ? OR player < ?)",
        };
        let key = |&(player, rating): &(PlayerId, Rating)| {
            values![rating.strength.value, rating.strength.value, player]
        };
        let mut ranking = self.rank(table, filter, viewer, query, key).await?;
        let own = ranking.own.iter_mut().map(|(_, row)| row);
        for (_, rating) in ranking.top.iter_mut().chain(own) {
            *rating = rating.at(now);
        }
        Ok(ranking)
    }

    /// Takes one race's points out of a player's rating. The deviation stays as it is.
    pub async fn take_back_rating(&mut self, player: PlayerId, change: RatingChange) -> Result<()> {
        let gain = change.after.value.saturating_sub(change.before);
        let text = "UPDATE ratings SET rating = rating - ?, races = races - 1 WHERE player = ?";
        self.run(text, values![gain, player]).await?;
        let text = "DELETE FROM ratings WHERE player = ? AND races <= 0";
        self.run(text, values![player]).await
    }

    /// Puts back the points that [`Sql::take_back_rating`] took.
    pub async fn give_back_rating(&mut self, player: PlayerId, change: RatingChange) -> Result<()> {
        let mut rating = self
            .lock_ratings(&[player])
            .await?
            .remove(&player)
            .unwrap_or_default();
        if rating.races == 0 {
            rating.strength.deviation = change.after.deviation;
        }
        let gain = change.after.value.saturating_sub(change.before);
        rating.strength.value = rating.strength.value.saturating_add(gain);
        rating.races = rating.races.saturating_add(1);
        self.put_ratings([(player, rating)]).await
    }

    /// Gives the host whichever of the two ratings rests on more races. The other player's races
    /// become unrated.
    pub async fn merge_ratings(&mut self, joiner: PlayerId, host: PlayerId) -> Result<()> {
        let ratings = self.lock_ratings(&[joiner, host]).await?;
        let host_races = ratings.get(&host).map_or(0, |rating| rating.races);
        let mut dropped = joiner;
        if let Some(&rating) = ratings.get(&joiner)
            && rating.races > host_races
        {
            self.put_ratings([(host, rating)]).await?;
            dropped = host;
        }
        self.mark_results_unrated(dropped).await
    }
}
