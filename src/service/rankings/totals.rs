//! Keeping the totals that let a profile and a past daily be read without going through their history.

use crate::model::races::LONGEST_RACE;
use crate::model::time::{MINUTE, Millis, SECOND};
use crate::service::Services;
use crate::store::StoreError;

/// A player's latest games are left out of their totals, since a race that is settled after it has been
/// passed over would have them made again. Migration 10 relies on this being over 35 minutes.
const LEFT_OUT_FOR: Millis = LONGEST_RACE + 10 * MINUTE;
/// A day is counted this long after its end, when its last moves have been saved.
const DAY_SETTLES_IN: Millis = 5 * SECOND;

/// Takes one step towards complete totals. Returns false if there was nothing to do.
pub(in crate::service) async fn extend_some(services: &Services) -> Result<bool, StoreError> {
    if !services.health().is_oldest {
        return Ok(false);
    }
    let now = services.now();
    let mut sql = services.store.read_briefly().await?;
    let day = sql.day_to_count((now - DAY_SETTLES_IN).day()).await?;
    let player = sql.player_to_total().await?;
    drop(sql);
    // A day that keeps failing must not hold up the players, nor the other way round.
    let of_day = async {
        let Some(day) = day else { return Ok(false) };
        let mut transaction = services.begin().await?;
        transaction.sql().count_day(day).await?;
        transaction.commit().await.map(|()| true)
    };
    let of_player = async {
        let Some(player) = player else {
            return Ok(false);
        };
        let mut transaction = services.begin().await?;
        transaction
            .sql()
            .extend_totals(player, now - LEFT_OUT_FOR)
            .await?;
        transaction.commit().await.map(|()| true)
    };
    let (of_day, of_player) = (of_day.await, of_player.await);
    Ok(of_day? | of_player?)
}
