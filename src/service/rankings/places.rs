//! Keeping ranks, best places and fastest times up to date as games are saved or removed.

use crate::cluster::{Changes, Event};
use crate::game::Mode;
use crate::game::playback::Playback;
use crate::model::friends::{BestPlace, Friendship, TOP_PLACES};
use crate::model::id::{GameId, PlayerId};
use crate::model::play::{GameKind, GameRecord, RankStatus};
use crate::model::rankings::{
    Category, FIRST_TIMED_EXPONENT, GameTimer, LeaderboardEntry, LeaderboardId, Period, Placing,
};
use crate::model::time::Timestamp;
use crate::service::{Rows, Services, map_in_slices};
use crate::store::{Sql, StoreError, TimedGame};

const PLAYERS_AT_ONCE: usize = 32;
const GAMES_AT_ONCE: usize = 256;
/// One job of the background thread replays this many moves.
const SLICE: u32 = 8192;

/// Times the games of some of the players who are queued for it. Returns true if there were any.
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

/// Replays these players' games, and stores their fastest times. Each player comes with the time at
/// which they were queued. Doing this twice is harmless.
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

/// Records the best places of these games' players, the friends whom they have passed, and the
/// ghosts that they have beaten.
pub(in crate::service) async fn note_saved_games(
    services: &Services,
    sql: &mut Sql,
    records: &[GameRecord],
) -> Result<(), StoreError> {
    let (mut challenges, mut players) = (Vec::new(), Vec::new());
    for record in records {
        match (record.kind, record.rank_status) {
            (GameKind::Race(..), RankStatus::Challenge) => challenges.push(record),
            (GameKind::Solo, RankStatus::Ranked) => players.push(record.player),
            _ => {}
        }
    }
    sql.put_beaten_ghosts(&challenges).await?;
    if players.is_empty() {
        return Ok(());
    }
    players.sort_unstable();
    players.dedup();
    let places = map_in_slices(&players, |&player| Some(top_places(services, player)));
    sql.raise_best_places(&places.await.concat()).await?;

    let if_overtaken = |friendship: &Friendship| {
        let still_led = modes_led_by(services, friendship.friend, friendship.player);
        let mut changed = friendship.clone();
        changed.ahead_in.retain(|mode| still_led.contains(mode));
        (changed != *friendship).then_some(changed)
    };
    let friendships = sql.friendships_of(&players).await?;
    sql.update_friendships(&map_in_slices(&friendships, if_overtaken).await)
        .await
}

/// Lists the modes in which `friend` has a score, and `player` has none or a lower one.
pub(in crate::service) fn modes_led_by(
    services: &Services,
    friend: PlayerId,
    player: PlayerId,
) -> Vec<Mode> {
    let leads = |&mode: &Mode| match (entry(services, mode, friend), entry(services, mode, player))
    {
        (Some(theirs), Some(own)) => theirs.score > own.score,
        (theirs, _) => theirs.is_some(),
    };
    Mode::ALL.iter().copied().filter(leads).collect()
}

pub(in crate::service) fn top_places(services: &Services, player: PlayerId) -> Vec<BestPlace> {
    let place_in = |&mode: &Mode| {
        let place = standing_on(services, all_time(mode), player)?.1.rank;
        (place <= TOP_PLACES).then_some(BestPlace {
            player,
            mode,
            place,
        })
    };
    Mode::ALL.iter().filter_map(place_in).collect()
}

pub(in crate::service) fn all_time(mode: Mode) -> LeaderboardId {
    LeaderboardId {
        category: Category::Solo(mode),
        period: Period::AllTime,
    }
}

pub(in crate::service) fn entry(
    services: &Services,
    mode: Mode,
    player: PlayerId,
) -> Option<LeaderboardEntry> {
    services.core.entry_of(all_time(mode), player)
}

pub(in crate::service) fn standing_on(
    services: &Services,
    id: LeaderboardId,
    player: PlayerId,
) -> Option<(LeaderboardEntry, Placing)> {
    let page = services
        .core
        .page(Some(player), id, Rows::NONE, services.now());
    Some((page.own.as_ref()?.entry, page.placing()?))
}
/// Has every server rebuild a player's entries from the games as this transaction leaves them.
pub(in crate::service) async fn rerank(
    transaction: &mut Changes,
    player: PlayerId,
    now: Timestamp,
) -> Result<(), StoreError> {
    let scores = transaction.sql().scores(Some(player), now.day()).await?;
    transaction.publish(Event::Reranked { player, scores });
    Ok(())
}

/// Rebuilds the entries that this server's memory knows to be wrong.
pub(in crate::service) async fn rerank_outdated(services: &Services) -> Result<(), StoreError> {
    for player in services.core.outdated_players() {
        // Under the write lock, no save or event can come between the reading and its use.
        let mut transaction = services.begin().await?;
        let now = services.now();
        let scores = transaction.sql().scores(Some(player), now.day()).await?;
        let _write_lock = transaction.commit_and_hold_lock().await?;
        services.core.correct_entries(player, scores, now);
    }
    Ok(())
}
