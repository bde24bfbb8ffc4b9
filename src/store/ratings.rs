//! Players' ratings.

use super::player_filter::{PlayerFilter, StoredRanking};
use super::value::{Row, values};
use super::{Result, Sql};
use crate::model::id::PlayerId;
use crate::model::rank_table::TableQuery;
use crate::model::rating::{
    PROVISIONAL_DEVIATION, Rating, RatingChange, Strength, VARIANCE_PER_SECOND,
};
use crate::model::time::Timestamp;

/// In the order of [`read_rating`].
const COLUMNS: &str = "rating, deviation, volatility, races, as_of";

fn read_rating(row: &mut Row) -> Result<Rating> {
    Ok(Rating {
        strength: Strength {
            value: row.get()?,
            deviation: row.get()?,
        },
        volatility: row.get()?,
        races: row.get()?,
        as_of: row.nonzero(Timestamp)?,
    })
}

impl Sql {
    /// As it stands now. `None` before a first rated race.
    pub async fn rating(&mut self, player: PlayerId, now: Timestamp) -> Result<Option<Rating>> {
        let text = format!("SELECT {COLUMNS} FROM ratings WHERE player = ?");
        let stored = self.rows(&text, values![player], read_rating).await?.pop();
        Ok(stored.map(|rating| rating.at(now)))
    }

    /// As it is stored, and nobody else can change it until this transaction ends. Lock several in the
    /// order of their players' ids.
    pub async fn lock_rating(&mut self, player: PlayerId) -> Result<Option<Rating>> {
        let text = format!(
            "SELECT {COLUMNS} FROM ratings WHERE player = ? {}",
            self.for_update()
        );
        Ok(self.rows(&text, values![player], read_rating).await?.pop())
    }

    pub async fn put_rating(&mut self, player: PlayerId, rating: Rating) -> Result<()> {
        let text = format!(
            "INSERT INTO ratings (player, {COLUMNS}) VALUES (?, ?, ?, ?, ?, ?)
             ON CONFLICT (player) DO UPDATE SET rating = excluded.rating,
                deviation = excluded.deviation, volatility = excluded.volatility,
                races = excluded.races, as_of = excluded.as_of"
        );
        let Strength { value, deviation } = rating.strength;
        let as_of = rating.as_of.unwrap_or_default();
        let row = values![
            player,
            value,
            deviation,
            rating.volatility,
            rating.races,
            as_of
        ];
        self.run(&text, row).await
    }

    /// The ratings that are not provisional, best first.
    pub async fn best_ratings(
        &mut self,
        filter: &PlayerFilter,
        viewer: Option<PlayerId>,
        query: TableQuery,
        now: Timestamp,
    ) -> Result<StoredRanking<(PlayerId, Rating)>> {
        // This is the deviation of `Rating::at`, squared.
        let table = "FROM ratings WHERE deviation * deviation
                     + ? * COALESCE((? - NULLIF(as_of, 0)) / 1000, 0) < ?";
        let provisional = PROVISIONAL_DEVIATION.pow(2);
        let with = |more| [values![VARIANCE_PER_SECOND, now, provisional], more].concat();
        let read = |row: &mut Row| Ok((row.get()?, read_rating(row)?.at(now)));
        let among = filter.condition();
        let text = format!(
            "SELECT player, {COLUMNS} {table} AND {among} ORDER BY rating DESC, player
             LIMIT ? OFFSET ?"
        );
        let top = self
            .rows(
                &text,
                with(values![filter.value(), query.limit, query.skip]),
                read,
            )
            .await?;
        let total = self.count_among(filter, table, with(values![])).await?;

        let mut own = None;
        let text = format!("SELECT player, {COLUMNS} {table} AND player = ?");
        if let Some(viewer) = viewer
            && let Some(row) = self.rows(&text, with(values![viewer]), read).await?.pop()
        {
            let value = row.1.strength.value;
            let ahead = format!("{table} AND rating >= ? AND (rating > ? OR player < ?)");
            let ahead = self.count_among(filter, &ahead, with(values![value, value, viewer]));
            own = Some((ahead.await? + 1, row));
        }
        Ok(StoredRanking {
            total,
            skipped: query.skip,
            top,
            own,
        })
    }

    /// Undoes the points of one race. The deviation stays as it is.
    pub(super) async fn take_back_rating(
        &mut self,
        player: PlayerId,
        change: RatingChange,
    ) -> Result<()> {
        let gain = change.after.value.saturating_sub(change.before);
        let text = "UPDATE ratings SET rating = rating - ?, races = races - 1 WHERE player = ?";
        self.run(text, values![gain, player]).await?;
        let text = "DELETE FROM ratings WHERE player = ? AND races <= 0";
        self.run(text, values![player]).await
    }

    /// The reverse of [`Sql::take_back_rating`].
    pub(super) async fn give_back_rating(
        &mut self,
        player: PlayerId,
        change: RatingChange,
    ) -> Result<()> {
        let mut rating = self.lock_rating(player).await?.unwrap_or_default();
        if rating.races == 0 {
            rating.strength.deviation = change.after.deviation;
        }
        let gain = change.after.value.saturating_sub(change.before);
        rating.strength.value = rating.strength.value.saturating_add(gain);
        rating.races = rating.races.saturating_add(1);
        self.put_rating(player, rating).await
    }

    /// The host keeps whichever rating rests on more races. The other's races become unrated.
    pub(super) async fn merge_ratings(&mut self, joiner: PlayerId, host: PlayerId) -> Result<()> {
        let host_races = self
            .lock_rating(host)
            .await?
            .map_or(0, |rating| rating.races);
        let mut dropped = joiner;
        if let Some(rating) = self.lock_rating(joiner).await?
            && rating.races > host_races
        {
            self.put_rating(host, rating).await?;
            dropped = host;
        }
        self.mark_results_unrated(dropped).await
    }
}
