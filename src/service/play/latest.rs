//! The one way to read what a player has played, up to their last move.
//!
//! The database is up to a second behind this server's own games, and a race is counted a moment after
//! its end. A [`Latest`] makes up for both, so a use case that reads through it is never stale.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::timeout;

use super::saving;
use crate::game::Mode;
use crate::model::id::PlayerId;
use crate::model::play::GameRecord;
use crate::model::rankings::{FastestTimes, PlayerTotals, SoloGame};
use crate::model::time::{Day, Timestamp};
use crate::service::Services;
use crate::service::batch::Batched;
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
        let (services, players) = (self.services, [self.player]);
        let reading =
            async { games_in_progress(services, &mut self.stored().await?, &players).await };
        match timeout(PATIENT_READ, reading).await {
            Ok(Ok(records)) => records,
            _ => not_over(services, self.in_memory()),
        }
    }

    /// Returns the totals of all the player's ranked solo games and races.
    pub async fn totals(self) -> Result<PlayerTotals, StoreError> {
        let fresh = self.in_memory();
        let mut sql = self.read().await?;
        let mut totals = sql.totals_of(self.player).await?;
        let (stored, races) = sql
            .play_after(self.player, &totals, Timestamp(i64::MAX))
            .await?;
        let fresh = fresh
            .iter()
            .filter_map(SoloGame::of)
            .filter(|game| totals.lacks(game));
        let games = merge(fresh.collect(), stored, |game| (game.started_at, game.id));
        totals.extend(&games, races, Timestamp(i64::MAX));
        Ok(totals)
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
            .services
            .batchers
            .daily_reads
            .ask(DailyDaysRead(self.player))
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

    /// Waits a moment for the player's races that have just ended to be counted.
    pub(in crate::service) async fn wait_for_races(self) {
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

/// Lists the games of several players that are not over.
pub(in crate::service) async fn games_in_progress(
    services: &Services,
    sql: &mut Sql,
    players: &[PlayerId],
) -> Result<Vec<GameRecord>, StoreError> {
    if players.is_empty() {
        return Ok(Vec::new());
    }
    let fresh = players
        .iter()
        .flat_map(|&player| services.core.own_games_of(player))
        .collect();
    let stored = sql.unended_games_of(players).await?;
    Ok(not_over(services, merge(fresh, stored, |record| record.id)))
}

fn not_over(services: &Services, mut records: Vec<GameRecord>) -> Vec<GameRecord> {
    let now = services.now();
    records.retain(|record| !record.is_over(now));
    records
}

/// A request for the stored days of a player's streak. Everyone who opens the daily makes one.
pub(in crate::service) struct DailyDaysRead(PlayerId);

impl Batched for DailyDaysRead {
    type Answer = Vec<Day>;

    async fn serve(
        services: &Arc<Services>,
        batch: &[DailyDaysRead],
    ) -> Result<Vec<Vec<Day>>, StoreError> {
        let players: Vec<_> = batch.iter().map(|read| read.0).collect();
        let mut sql = services.store.read_briefly().await?;
        let days = sql.daily_days(&players, services.now().day()).await?;
        Ok(players
            .iter()
            .map(|player| days.get(player).cloned().unwrap_or_default())
            .collect())
    }
}

/// Sorts both lists into one. Of two items with the same key, the one from memory stays.
fn merge<T, K: Ord>(mut fresh: Vec<T>, stored: Vec<T>, key: impl Fn(&T) -> K) -> Vec<T> {
    fresh.extend(stored);
    fresh.sort_by_key(&key);
    fresh.dedup_by_key(|item| key(item));
    fresh
}
