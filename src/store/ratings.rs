//! Players' ratings.

use super::player_filter::{PlayerFilter, StoredRanking};
use super::value::{Row, values};
use super::{Result, Sql};
use crate::model::id::PlayerId;
use crate::model::rating::{PROVISIONAL_DEVIATION, Rating, RatingChange, Strength};

/// In the order of [`read_rating`].
const COLUMNS: &str = "rating, deviation, volatility, races";

fn read_rating(row: &mut Row) -> Result<Rating> {
    Ok(Rating {
        strength: Strength {
            value: row.get()?,
            deviation: row.get()?,
        },
        volatility: row.get()?,
        races: row.get()?,
    })
}

impl Sql {
    /// `None` before a first rated race.
    pub async fn rating(&mut self, player: PlayerId) -> Result<Option<Rating>> {
        let text = format!("SELECT {COLUMNS} FROM ratings WHERE player = ?");
        Ok(self.rows(&text, values![player], read_rating).await?.pop())
    }

    /// The same, and nobody else can change it until this transaction ends. Lock several in the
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
            "INSERT INTO ratings (player, {COLUMNS}) VALUES (?, ?, ?, ?, ?)
             ON CONFLICT (player) DO UPDATE SET rating = excluded.rating,
                deviation = excluded.deviation, volatility = excluded.volatility,
                races = excluded.races"
        );
        let Strength { value, deviation } = rating.strength;
        let row = values![player, value, deviation, rating.volatility, rating.races];
        self.run(&text, row).await
    }

    /// The ratings that are not provisional, best first.
    pub async fn best_ratings(
        &mut self,
        filter: &PlayerFilter,
        viewer: Option<PlayerId>,
        limit: usize,
    ) -> Result<StoredRanking<(PlayerId, Rating)>> {
        let table = "FROM ratings WHERE deviation < ?";
        let with = |more| [values![PROVISIONAL_DEVIATION], more].concat();
        let read = |row: &mut Row| Ok((row.get()?, read_rating(row)?));
        let among = filter.condition();
        let text = format!(
            "SELECT player, {COLUMNS} {table} AND {among} ORDER BY rating DESC, player LIMIT ?"
        );
        let top = self
            .rows(&text, with(values![filter.value(), limit]), read)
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
        Ok(StoredRanking { total, top, own })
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
        let host_races = self.rating(host).await?.map_or(0, |rating| rating.races);
        let mut dropped = joiner;
        if let Some(rating) = self.rating(joiner).await?
            && rating.races > host_races
        {
            self.put_rating(host, rating).await?;
            dropped = host;
        }
        self.mark_results_unrated(dropped).await
    }
}
