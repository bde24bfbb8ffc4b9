//! Reading leaderboards, a player's standing with the daily, and profiles. Current scores come from
//! memory, and all else from the database.

pub(crate) mod places;
pub(super) mod totals;

use std::cmp::Reverse;
use std::time::Duration;

use tokio::time::timeout;

use super::play::history;
use super::play::latest::Latest;
use super::session::Viewer;
use super::{Result, Rows, friends, map_in_slices};
use crate::game::Mode;
use crate::model::id::{GameId, IdMap, PlayerId};
use crate::model::races::Rating;
use crate::model::rankings::{
    Achievement, Among, Category, DailyState, LeaderboardEntry, LeaderboardId, LeaderboardPage,
    Period, PlayerStats, RaceRecord, RankTable, RankedPlayer, ScoreSpread, TableId, TableQuery,
    TableSubject,
};
use crate::model::time::Day;
use crate::store::{DailyScore, FastestRow, PlayerFilter, StoredRanking};

pub(crate) async fn read(viewer: Viewer<'_>, query: TableQuery) -> Result<RankTable> {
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
    let page = page(
        viewer,
        id,
        Rows::Range {
            first: query.skip,
            count: query.limit,
        },
    );
    RankTable {
        id: query.id,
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
) -> Result<RankTable> {
    let players = viewer_and_friends(viewer).await?;
    let mut entries = map_in_slices(players, |player| {
        viewer.services().core.entry_of(id, player)
    })
    .await;
    entries.sort_by_key(|entry| (Reverse(entry.score), entry.scored_at, entry.player));
    let ranking = rank_all(&entries, query, |entry| {
        Some(entry.player) == viewer.player()
    });
    Ok(to_table(viewer, query.id, ranking, |entry| {
        Some(game_row(viewer, *entry, None))
    })
    .await)
}

async fn past_daily(viewer: Viewer<'_>, day: Day, query: TableQuery) -> Result<RankTable> {
    let filter = filter(viewer, query.among).await?;
    let is_own = |score: &DailyScore| score.player == viewer.player();
    let mut sql = viewer.services().store.read().await?;
    let (ranking, counts) = match &filter {
        PlayerFilter::Only(players) => {
            let scores = sql.daily_scores_of(players, day).await?;
            (
                rank_all(&scores, query, is_own),
                scores.iter().map(|it| (it.score, 1)).collect(),
            )
        }
        PlayerFilter::AllBut(banned) => {
            let mut daily = sql.daily(day).await?;
            let listed: Vec<_> = banned.iter().copied().chain(viewer.player()).collect();
            let (own, of_banned): (Vec<_>, Vec<_>) = sql
                .daily_scores_of(&listed, day)
                .await?
                .into_iter()
                .partition(is_own);
            for score in of_banned {
                daily.counts.remove_one(score.score);
            }
            let mut ranking = StoredRanking {
                total: daily.counts.total(),
                skipped: query.skip,
                top: sql.daily_page(&daily, &filter, query).await?,
                own: None,
            };
            if let Some(&own) = own.first() {
                ranking.own = Some((sql.daily_rank(&daily, &filter, own).await?, own));
            }
            (ranking, daily.counts)
        }
    };
    drop(sql);
    // An erased player has no game, and so no row, but their rank is not given to another.
    let table = games_table(viewer, query, ranking, |score: &DailyScore| {
        (score.game, None)
    });
    Ok(RankTable {
        spread: Some(ScoreSpread::of(&counts)),
        ..table.await?
    })
}

async fn fastest(
    viewer: Viewer<'_>,
    mode: Mode,
    exponent: u8,
    query: TableQuery,
) -> Result<RankTable> {
    let filter = filter(viewer, query.among).await?;
    let mut sql = match viewer.player() {
        Some(player) => Latest::of(viewer.services(), player).read_times().await?,
        None => viewer.services().store.read().await?,
    };
    let ranking = sql
        .fastest_to(mode, exponent, &filter, viewer.player(), query)
        .await?;
    drop(sql);
    games_table(viewer, query, ranking, |row: &FastestRow| {
        (row.game, Some(row.ms))
    })
    .await
}

async fn ratings(viewer: Viewer<'_>, query: TableQuery) -> Result<RankTable> {
    let services = viewer.services();

    let filter = filter(viewer, query.among).await?;
    let mut sql = match viewer.player() {
        Some(player) => Latest::of(services, player).read().await?,
        None => services.store.read().await?,
    };
    let ranking = sql
        .best_ratings(&filter, viewer.player(), query, services.now())
        .await?;
    drop(sql);
    let row = |&(player, rating): &(PlayerId, Rating)| Some((player, Achievement::Rating(rating)));
    Ok(to_table(viewer, query.id, ranking, row).await)
}

async fn viewer_and_friends(viewer: Viewer<'_>) -> Result<Vec<PlayerId>> {
    let friends = friends::list(viewer).await?;
    let players = friends.iter().map(|friend| friend.player);
    Ok(players.chain(viewer.player()).collect())
}

/// Returns which players a table holds.
async fn filter(viewer: Viewer<'_>, among: Among) -> Result<PlayerFilter> {
    if among == Among::Friends {
        return Ok(PlayerFilter::Only(viewer_and_friends(viewer).await?));
    }
    Ok(PlayerFilter::AllBut(
        viewer.services().directory.banned_players(),
    ))
}

/// Cuts a page out of a list that is sorted best first, and finds the viewer's own row.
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

/// Makes a table whose rows are games. `describe` returns a row's game, and its time if it has one.
async fn games_table<T>(
    viewer: Viewer<'_>,
    query: TableQuery,
    ranking: StoredRanking<T>,
    describe: impl Fn(&T) -> (GameId, Option<u64>),
) -> Result<RankTable> {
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
    let row = |row: &T| {
        let (game, ms) = describe(row);
        Some(game_row(viewer, *entries.get(&game)?, ms))
    };
    Ok(to_table(viewer, query.id, ranking, row).await)
}

fn game_row(viewer: Viewer, entry: LeaderboardEntry, ms: Option<u64>) -> (PlayerId, Achievement) {
    let live = viewer
        .services()
        .core
        .is_live(entry.game, viewer.services().now());
    (entry.player, Achievement::Game { entry, live, ms })
}

async fn to_table<T>(
    viewer: Viewer<'_>,
    id: TableId,
    ranking: StoredRanking<T>,
    describe: impl Fn(&T) -> Option<(PlayerId, Achievement)>,
) -> RankTable {
    let ranked = |(rank, row): &(usize, T)| {
        let (player, achievement) = describe(row)?;
        Some(RankedPlayer {
            rank: *rank,
            player,
            name: viewer.services().directory.visible(player)?.name,
            achievement,
        })
    };
    let own = ranking.own.and_then(|own| ranked(&own));
    let top: Vec<_> = (ranking.skipped + 1..).zip(ranking.top).collect();
    RankTable {
        id,
        total: ranking.total,
        rows: map_in_slices(&top, ranked).await,
        own,
        spread: None,
    }
}

pub(crate) fn page(viewer: Viewer, id: LeaderboardId, rows: Rows) -> LeaderboardPage {
    let services = viewer.services();
    services
        .core
        .page(viewer.player(), id, rows, services.now())
}

/// Returns a page with no rows, for the viewer's own rank and the number of players.
pub(crate) fn own_rank(viewer: Viewer, id: LeaderboardId) -> LeaderboardPage {
    page(viewer, id, Rows::NONE)
}

/// Lists every table, with the empty ones last. Memory does not know whether anyone has a rating,
/// so that table counts as empty until someone has raced.
pub(crate) fn subjects(viewer: Viewer) -> Vec<TableSubject> {
    let today = viewer.services().now().day();
    let is_empty = |subject: &TableSubject| {
        let category = match *subject {
            TableSubject::Mode(mode) => Category::Solo(mode),
            TableSubject::Daily => Category::Daily,
            TableSubject::Race | TableSubject::Rating => Category::Race,
        };
        own_rank(viewer, category.main(today)).total == 0
    };
    let mut subjects: Vec<_> = TableSubject::all().collect();
    subjects.sort_by_cached_key(is_empty);
    subjects
}

/// A streak is waited for only this long, since a game in memory must open while the database is
/// away.
const LONGEST_WAIT: Duration = Duration::from_secs(2);

/// Lists the days on which a player has played the daily, newest first. Returns `None` if
/// they cannot be read just now.
pub(crate) async fn daily_days(viewer: Viewer<'_>, player: PlayerId) -> Option<Vec<Day>> {
    let reading = timeout(
        LONGEST_WAIT,
        Latest::of(viewer.services(), player).daily_days(),
    );
    reading.await.ok()?.ok()
}

/// Returns the viewer's standing with the daily from memory alone. A daily that is only started
/// then counts as played.
pub(crate) fn known_daily_state(viewer: Viewer) -> DailyState {
    state_on(&todays_rank(viewer))
}

/// Returns the viewer's standing with the daily. It asks the database only if they have played, and
/// waits briefly.
pub(crate) async fn daily_state(viewer: Viewer<'_>) -> DailyState {
    let page = todays_rank(viewer);
    match &page.own {
        Some(own) if history::is_in_progress(viewer, own.entry.game).await => DailyState::Started {
            score: own.entry.score,
        },
        _ => state_on(&page),
    }
}

fn todays_rank(viewer: Viewer) -> LeaderboardPage {
    own_rank(viewer, Category::Daily.main(viewer.services().now().day()))
}

fn state_on(page: &LeaderboardPage) -> DailyState {
    match (&page.own, page.placing()) {
        (Some(own), Some(placing)) => DailyState::Played {
            score: own.entry.score,
            placing,
        },
        _ => DailyState::Unplayed,
    }
}

/// The chart of a rating goes back this many races.
const RACES_CHARTED: usize = 60;
/// A profile shows the accuracy of this many reviewed games.
const ACCURACIES_CHARTED: usize = 30;

pub(crate) async fn profile(viewer: Viewer<'_>, player: PlayerId) -> Result<PlayerStats> {
    let services = viewer.services();
    viewer.check_player(player)?;
    let latest = Latest::of(services, player);
    let of_races = async {
        let mut sql = latest.read().await?;
        let rating = sql.rating(player, services.now()).await?;
        let history = match rating {
            Some(_) => sql.rating_history(player, RACES_CHARTED).await?,
            None => Vec::new(),
        };
        let against_viewer = match viewer.player().filter(|&own| own != player) {
            Some(own) => sql.record_against(player, own).await?,
            None => RaceRecord::default(),
        };
        Ok((rating, history, against_viewer))
    };
    let of_coach = async {
        let mut sql = services.store.read().await?;
        let puzzles = sql.puzzle_progress(player).await?;
        Ok((
            puzzles,
            sql.accuracies_of(player, ACCURACIES_CHARTED).await?,
        ))
    };
    // The reads go side by side, since their round trips would add up.
    let (
        totals,
        mut fastest,
        days,
        (rating, rating_history, against_viewer),
        (puzzles, accuracies),
    ) = tokio::try_join!(
        latest.totals(),
        latest.fastest(),
        latest.daily_days(),
        of_races,
        of_coach
    )?;
    let stats = |&mode: &Mode| totals.stats(mode, fastest.remove(&mode).unwrap_or_default());
    Ok(PlayerStats {
        streak: services.now().day().streak(&days),
        rating,
        rating_history,
        races: totals.races(),
        against_viewer,
        puzzles,
        accuracies,
        modes: Mode::ALL.iter().filter_map(stats).collect(),
    })
}
