//! Keeping ranks, best places and fastest times up to date as games are saved or removed.

use crate::game::playback::Playback;
use crate::model::id::{GameId, PlayerId};
use crate::model::rankings::speed::{FIRST_TIMED_EXPONENT, GameTimer};
use crate::model::time::Timestamp;
use crate::service::Services;
use crate::store::{StoreError, TimedGame};

const PLAYERS_AT_ONCE: usize = 32;
const GAMES_AT_ONCE: usize = 256;
/// The moves in one job of the background thread.
const SLICE: u32 = 8192;

/// Times the games of some of the players who are queued for it. Says whether there were any.
pub(in crate::service) async fn time_queued_players(
    services: &Services,
) -> Result<bool, StoreError> {
    if !services.health().is_oldest {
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
pub(in crate::service) async fn time_players(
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
        .map(|(record, timer)| TimedGame::new(record, timer.times()))
        .collect())
}
