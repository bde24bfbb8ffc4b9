//! Reading any table, among everyone or among friends. Current scores come from memory, and the
//! rest from the database.

use std::cmp::Reverse;

use super::error::RequestError;
use super::race::advance;
use super::viewer::Viewer;
use super::{State, friends, leaderboard, speed};
use crate::game::Mode;
use crate::model::daily::ScoreSpread;
use crate::model::id::{GameId, IdMap, PlayerId};
use crate::model::leaderboard::{LeaderboardEntry, LeaderboardId, Period};
use crate::model::rank_table::{Achievement, Among, RankTable, RankedPlayer, TableId, TableQuery};
use crate::model::rating::Rating;
use crate::model::time::Day;
use crate::store::{DailyScore, FastestRow, PlayerFilter, StoredRanking};

pub(crate) async fn read(viewer: Viewer<'_>, query: TableQuery) -> Result<RankTable, RequestError> {
    let today = viewer.services().now().day();
    match query.id {
        TableId::Scores(id) => match (id.period, query.among) {
            (Period::Day(day), _) if day < today => past_daily(viewer, day, query).await,
            (_, Among::Everyone) => Ok(scores(viewer, id, query)),
            (_, Among::Friends) => scores_of_friends(viewer, id, query).await,
        },
        TableId::Fastest { mode, exponent } => fastest(viewer, mode, exponent, query).await,
        TableId::Ratings => ratings(viewer, query).await,
    }
}

fn scores(viewer: Viewer, id: LeaderboardId, query: TableQuery) -> RankTable {
    let page = leaderboard::page(viewer, id, query.skip, query.limit);
    RankTable {
        total: page.total,
        rows: page.rows.into_iter().map(Into::into).collect(),
        own: page.own.map(Into::into),
        spread: None,
    }
}

async fn scores_of_friends(
    viewer: Viewer<'_>,
    id: LeaderboardId,
    query: TableQuery,
) -> Result<RankTable, RequestError> {
    let players = viewer_and_friends(viewer).await?;
    let entry =
        |state: &State, &player: &PlayerId| state.leaderboards.get(id)?.entry_of(player).copied();
    let mut entries = viewer.services().read_each(&players, entry).await;
    entries.sort_by_key(|entry| (Reverse(entry.score), entry.scored_at, entry.player));
    let ranking = rank_all(&entries, query, |entry| {
        Some(entry.player) == viewer.player()
    });
    Ok(to_table(viewer, ranking, |state, entry| {
        Some(game_row(viewer, state, *entry, None))
    })
    .await)
}

async fn past_daily(
    viewer: Viewer<'_>,
    day: Day,
    query: TableQuery,
) -> Result<RankTable, RequestError> {
    let filter = filter(viewer, query.among).await?;
    let scores = viewer
        .services()
        .store
        .read()
        .await?
        .daily_scores(day, &filter)
        .await?;
    let ranking = rank_all(&scores, query, |score| {
        score.player.is_some() && score.player == viewer.player()
    });
    // An erased player has no game, and so no row, but their rank is not given to another.
    let table = games_table(viewer, ranking, |score: &DailyScore| (score.game, None)).await?;
    Ok(RankTable {
        spread: Some(ScoreSpread::of(scores.iter().map(|score| score.score))),
        ..table
    })
}

async fn fastest(
    viewer: Viewer<'_>,
    mode: Mode,
    exponent: u8,
    query: TableQuery,
) -> Result<RankTable, RequestError> {
    let services = viewer.services();
    if let Some(player) = viewer.player() {
        speed::save_new_times(services, player).await;
    }
    let filter = filter(viewer, query.among).await?;
    let mut sql = services.store.read().await?;
    let ranking = sql
        .fastest_to(mode, exponent, &filter, viewer.player(), query)
        .await?;
    drop(sql);
    games_table(viewer, ranking, |row: &FastestRow| (row.game, Some(row.ms))).await
}

async fn ratings(viewer: Viewer<'_>, query: TableQuery) -> Result<RankTable, RequestError> {
    let services = viewer.services();
    if let Some(player) = viewer.player() {
        advance::wait_for_races_of(services, player).await;
    }
    let filter = filter(viewer, query.among).await?;
    let mut sql = services.store.read().await?;
    let ranking = sql
        .best_ratings(&filter, viewer.player(), query, services.now())
        .await?;
    drop(sql);
    let row = |_: &State, &(player, rating): &(PlayerId, Rating)| {
        Some((player, Achievement::Rating(rating)))
    };
    Ok(to_table(viewer, ranking, row).await)
}

async fn viewer_and_friends(viewer: Viewer<'_>) -> Result<Vec<PlayerId>, RequestError> {
    let friends = friends::list(viewer).await?;
    let players = friends.iter().map(|friend| friend.player);
    Ok(players.chain(viewer.player()).collect())
}

/// No table has a banned player. The bans in memory are not listed, since that would hold up moves.
async fn filter(viewer: Viewer<'_>, among: Among) -> Result<PlayerFilter, RequestError> {
    if among == Among::Friends {
        return Ok(PlayerFilter::Only(viewer_and_friends(viewer).await?));
    }
    let bans = viewer.services().store.read().await?.bans().await?;
    let banned = bans.iter().filter_map(|(target, _)| target.player());
    Ok(PlayerFilter::AllBut(banned.collect()))
}

/// `all` is best first.
fn rank_all<T: Copy>(
    all: &[T],
    query: TableQuery,
    is_own: impl Fn(&T) -> bool,
) -> StoredRanking<T> {
    StoredRanking {
        total: all.len(),
        skipped: query.skip,
        top: all
            .iter()
            .skip(query.skip)
            .take(query.limit)
            .copied()
            .collect(),
        own: all
            .iter()
            .position(is_own)
            .map(|index| (index + 1, all[index])),
    }
}

/// `describe` gives a row's game, and its time if it has one.
async fn games_table<T>(
    viewer: Viewer<'_>,
    ranking: StoredRanking<T>,
    describe: impl Fn(&T) -> (GameId, Option<u64>),
) -> Result<RankTable, RequestError> {
    let shown = ranking
        .top
        .iter()
        .chain(ranking.own.iter().map(|(_, row)| row));
    let games: Vec<_> = shown.map(|row| describe(row).0).collect();
    let scores = viewer
        .services()
        .store
        .read()
        .await?
        .scores_of_games(&games)
        .await?;
    let entries: IdMap<_, _> = scores
        .iter()
        .map(|score| (score.entry.game, score.entry))
        .collect();
    let row = |state: &State, row: &T| {
        let (game, ms) = describe(row);
        Some(game_row(viewer, state, *entries.get(&game)?, ms))
    };
    Ok(to_table(viewer, ranking, row).await)
}

fn game_row(
    viewer: Viewer,
    state: &State,
    entry: LeaderboardEntry,
    ms: Option<u64>,
) -> (PlayerId, Achievement) {
    let live = leaderboard::is_live(state, &entry, viewer.services().now());
    (entry.player, Achievement::Game { entry, live, ms })
}

async fn to_table<T>(
    viewer: Viewer<'_>,
    ranking: StoredRanking<T>,
    describe: impl Fn(&State, &T) -> Option<(PlayerId, Achievement)>,
) -> RankTable {
    let ranked = |state: &State, (rank, row): &(usize, T)| {
        let (player, achievement) = describe(state, row)?;
        Some(RankedPlayer {
            rank: *rank,
            player,
            name: state.players.name(player),
            achievement,
        })
    };
    let services = viewer.services();
    let own = ranking.own.and_then(|own| ranked(&services.state(), &own));
    let top: Vec<_> = (ranking.skipped + 1..).zip(ranking.top).collect();
    RankTable {
        total: ranking.total,
        rows: services.read_each(&top, ranked).await,
        own,
        spread: None,
    }
}
