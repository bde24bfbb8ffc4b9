//! The one way to read what a player has played, up to their last move.
//!
//! The database is up to a second behind this server's own games, and a race is counted a moment after
//! its end. A [`Latest`] makes up for both, so a use case that reads through it is never stale.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use tokio::time::timeout;

use super::saving;
use crate::game::Mode;
use crate::model::id::PlayerId;
use crate::model::play::GameRecord;
use crate::model::rankings::{FastestTimes, SoloGame};
use crate::model::time::Day;
use crate::service::Services;
use crate::store::{Sql, StoreError, TimedGame};

/// How long a reader waits for a race that has just ended to be counted.
const LONGEST_RACE_WAIT: Duration = Duration::from_secs(2);
/// How long the list of games in progress waits for the database, before it uses memory alone.
const PATIENT_READ: Duration = Duration::from_secs(2);

#[derive(Clone, Copy)]
pub(crate) struct Latest<'a> {
    services: &'a Services,
    player: PlayerId,
}

/// Reads that add the games in memory to the stored ones. Each looks at memory first, so that it
/// cannot miss a game that is being saved.
impl<'a> Latest<'a> {
    pub fn of(services: &'a Services, player: PlayerId) -> Latest<'a> {
        Latest { services, player }
    }

    /// Lists the player's games, newest first.
    pub async fn games(self, limit: usize) -> Result<Vec<GameRecord>, StoreError> {
        let fresh = self.in_memory();
        let stored = self.stored().await?.games_of(self.player, limit).await?;
        let mut records = merge(fresh, stored, |record| {
            Reverse((record.started_at, record.id))
        });
        records.retain(|record| !record.is_discarded());
        records.truncate(limit);
        Ok(records)
    }

    /// Lists the games that are not over. If the database is slow or away, it lists those in memory.
    pub async fn games_in_progress(self) -> Vec<GameRecord> {
        let fresh = self.in_memory();
        let stored = async { self.stored().await?.unended_games_of(self.player).await };
        let stored = timeout(PATIENT_READ, stored)
            .await
            .ok()
            .and_then(Result::ok);
        let mut records = merge(fresh, stored.unwrap_or_default(), |record| record.id);
        records.retain(|record| !record.is_over(self.services.now()));
        records
    }

    /// Lists the player's ranked solo games, oldest first.
    pub async fn solo_games(self) -> Result<Vec<SoloGame>, StoreError> {
        let fresh = self.in_memory().iter().filter_map(SoloGame::of).collect();
        let stored = self.stored().await?.solo_games_of(&[self.player]).await?;
        Ok(merge(fresh, stored, |game| (game.started_at, game.id)))
    }

    /// Lists the days on which the player has moved in the daily, newest first, at least as far back as
    /// their streak goes.
    pub async fn daily_days(self) -> Result<Vec<Day>, StoreError> {
        let played = self
            .in_memory()
            .into_iter()
            .filter(|record| record.game.moves() > 0);
        let fresh = played.filter_map(|record| record.kind.day()).collect();
        let stored = self
            .stored()
            .await?
            .daily_days(self.player, self.services.now().day())
            .await?;
        Ok(merge(fresh, stored, |&day| Reverse(day)))
    }

    pub async fn fastest(self) -> Result<BTreeMap<Mode, FastestTimes>, StoreError> {
        let fresh = self.in_memory();
        let mut by_mode = self.stored().await?.fastest_of(self.player).await?;
        for game in fresh.iter().filter_map(TimedGame::unsaved) {
            for time in game.times {
                by_mode.entry(game.mode).or_default().add(time);
            }
        }
        Ok(by_mode)
    }

    fn in_memory(self) -> Vec<GameRecord> {
        self.services.core.own_games_of(self.player)
    }

    async fn stored(self) -> Result<Sql, StoreError> {
        self.services.store.read().await
    }
}

/// Reads that first let the database catch up with memory.
impl Latest<'_> {
    /// Returns a connection that sees the player's latest results, rating and news.
    pub(in crate::service) async fn read(self) -> Result<Sql, StoreError> {
        self.wait_for_races().await;
        self.stored().await
    }

    /// Returns a connection that sees the player's latest fastest times. It saves them if need be, so it
    /// is only for a player's own request.
    pub(in crate::service) async fn read_times(self) -> Result<Sql, StoreError> {
        let is_unsaved = |record: &GameRecord| TimedGame::unsaved(record).is_some();
        if self.in_memory().iter().any(is_unsaved) {
            // The saver reports a failure, and tries again.
            let _ = saving::save_players(self.services, &[self.player]).await;
        }
        self.stored().await
    }

    /// Stores all that is unsaved of the player, for a change or an export that goes by what is stored.
    pub(in crate::service) async fn save(self) -> Result<(), StoreError> {
        self.wait_for_races().await;
        saving::save_players(self.services, &[self.player]).await
    }

    async fn wait_for_races(self) {
        let Services {
            core, committed, ..
        } = self.services;
        let waiting = async {
            let mut next_commit = std::pin::pin!(committed.notified());
            while core.engagement(self.player, self.services.now()).is_ending {
                next_commit.as_mut().await;
                next_commit.set(committed.notified());
            }
        };
        let _ = timeout(LONGEST_RACE_WAIT, waiting).await;
    }
}

/// Sorts both lists into one. Of two items with the same key, the one from memory stays.
fn merge<T, K: Ord>(mut fresh: Vec<T>, stored: Vec<T>, key: impl Fn(&T) -> K) -> Vec<T> {
    fresh.extend(stored);
    fresh.sort_by_key(&key);
    fresh.dedup_by_key(|item| key(item));
    fresh
}
