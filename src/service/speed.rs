//! Players' fastest times.
//!
//! A game in play notes its times as it goes, and they are saved with it. A player's stored
//! games are replayed here when a migration asks for it, or when an admin has removed one.

use std::collections::BTreeMap;

use super::{Services, history, save};
use crate::game::Mode;
use crate::game::playback::Playback;
use crate::model::id::{GameId, PlayerId};
use crate::model::record::{GameRecord, RankStatus};
use crate::model::speed::{FIRST_TIMED_EXPONENT, FastestTimes, GameTimer, TileTime};
use crate::model::time::Timestamp;
use crate::service::error::RequestError;
use crate::store::{StoreError, TimedGame};

const PLAYERS_AT_ONCE: usize = 32;
const GAMES_AT_ONCE: usize = 256;
/// The moves in one job of the background thread.
const SLICE: u32 = 8192;

/// By mode, with the times that are not saved yet.
pub(crate) async fn fastest_of(
    services: &Services,
    player: PlayerId,
) -> Result<BTreeMap<Mode, FastestTimes>, RequestError> {
    // Memory is read first, so that a time that is being saved just now is not missed.
    let fresh = history::in_memory(services, player);
    let mut by_mode = services.store.read().await?.fastest_of(player).await?;
    for game in fresh.iter().filter_map(unsaved_times) {
        for time in game.times {
            by_mode.entry(game.mode).or_default().add(time);
        }
    }
    Ok(by_mode)
}

/// `None` if the game has none that count.
pub(super) fn unsaved_times(record: &GameRecord) -> Option<TimedGame> {
    let has_times = record.rank_status == RankStatus::Ranked && !record.new_tiles.is_empty();
    has_times.then(|| timed(record, &record.new_tiles))
}

/// Lets a player find a time on its table as soon as they have set it.
pub(super) async fn save_new_times(services: &Services, player: PlayerId) {
    let fresh = history::in_memory(services, player);
    if fresh.iter().any(|record| unsaved_times(record).is_some()) {
        // The saver reports a failure, and tries again.
        let _ = save::save_players(services, &[player]).await;
    }
}

/// Times the games of some of the players who are queued for it. Says whether there were any.
pub(super) async fn time_queued_players(services: &Services) -> Result<bool, StoreError> {
    if !services.is_oldest() {
        return Ok(false);
    }
    let mut sql = services.store.read_briefly().await?;
    let queued = sql.untimed_players(PLAYERS_AT_ONCE).await?;
    drop(sql);
    if !queued.is_empty() {
        time_players(services, &queued).await?;
    }
    Ok(!queued.is_empty())
}

/// Each player comes with the time at which they were queued. Doing this twice is harmless.
pub(super) async fn time_players(
    services: &Services,
    queued: &[(PlayerId, Timestamp)],
) -> Result<(), StoreError> {
    let players: Vec<_> = queued.iter().map(|&(player, _)| player).collect();
    let games = services.store.read().await?.solo_games_of(&players).await?;
    let with_times = games
        .iter()
        .filter(|game| game.max_exponent >= FIRST_TIMED_EXPONENT);
    let ids: Vec<_> = with_times.map(|game| game.id).collect();
    let mut timed = Vec::new();
    for chunk in ids.chunks(GAMES_AT_ONCE) {
        timed.extend(time_games(services, chunk).await?);
    }
    let mut transaction = services.begin().await?;
    transaction.sql().drop_unranked_times(&players).await?;
    transaction.sql().correct_times(&timed).await?;
    transaction.sql().mark_timed(queued).await?;
    transaction.commit().await
}

async fn time_games(services: &Services, ids: &[GameId]) -> Result<Vec<TimedGame>, StoreError> {
    let games = services.store.read().await?.games_with_moves(ids).await?;
    let mut records = Vec::new();
    let mut timers = Vec::new();
    for (record, moves) in games {
        let playback = Playback::new(record.game.restarted(), moves);
        timers.push(GameTimer::new(playback, record.game.board().max_exponent()));
        records.push(record);
    }
    let mut is_done = false;
    while !is_done {
        let next_slice = move || {
            let mut budget = SLICE;
            let is_done = timers.iter_mut().all(|timer| timer.advance(&mut budget));
            (timers, is_done)
        };
        (timers, is_done) = services.background.run(next_slice).await;
    }
    let games = records.iter().zip(&timers);
    Ok(games
        .map(|(record, timer)| timed(record, timer.times()))
        .collect())
}

fn timed(record: &GameRecord, times: &[TileTime]) -> TimedGame {
    TimedGame {
        id: record.id,
        player: record.player,
        mode: record.game.mode(),
        times: times.to_vec(),
    }
}
