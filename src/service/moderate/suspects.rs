//! Finding the ranked games that no person could have played. Nothing is done about them here.

use super::Admin;
use super::games::NamedGame;
use crate::game::Mode;
use crate::model::id::{GameId, IdSet};
use crate::model::leaderboard::Category;
use crate::model::rank_table::{Achievement, Among, TableId, TableQuery};
use crate::model::speed::FIRST_TIMED_EXPONENT;
use crate::model::suspicion::Suspicion;
use crate::model::time::Day;
use crate::service::error::RequestError;
use crate::service::{Services, Viewer, coaching, history, rankings, recordings};

/// There are many tables of the fastest, so only their first places are looked at.
const FASTEST_PLACES: usize = 3;
/// A 2048.
const LAST_TIMED_EXPONENT: u8 = 11;

/// A game's best place, and the table that it has it on.
#[derive(Clone, Copy)]
pub(crate) struct TablePlace {
    pub rank: usize,
    pub table: TableId,
}

pub(crate) struct Suspect {
    pub game: NamedGame,
    pub place: TablePlace,
    /// At least one.
    pub suspicions: Vec<Suspicion>,
}

pub(crate) struct SuspectList {
    /// Best ranks first.
    pub suspects: Vec<Suspect>,
    pub games_checked: usize,
}

/// Looks at the first `places` of every table of people's scores.
pub(crate) async fn list(admin: &Admin, places: usize) -> Result<SuspectList, RequestError> {
    let services = admin.services();
    let games = leading_games(services, places).await?;
    let mut suspects = Vec::new();
    for &(place, id) in &games {
        match inspect(services, id, place).await {
            // `verify` reports these.
            Err(RequestError::DamagedGame | RequestError::NewerGame) => {}
            inspected => suspects.extend(inspected?),
        }
    }
    Ok(SuspectList {
        suspects,
        games_checked: games.len(),
    })
}

async fn inspect(
    services: &Services,
    id: GameId,
    place: TablePlace,
) -> Result<Option<Suspect>, RequestError> {
    let found = history::game(services, id).await;
    let Some(record) = found.map_err(RequestError::from_reading_game)? else {
        return Ok(None);
    };
    let recording = recordings::load(Viewer::new(services, None), record).await?;
    let summary = recording.record.summary();
    let suspicions = coaching::inspect(services, recording).await?;
    let game = NamedGame {
        id,
        name: services.directory.name_even_if_banned(summary.player),
        slot: summary.slot,
        score: summary.game.score(),
    };
    Ok((!suspicions.is_empty()).then_some(Suspect {
        game,
        place,
        suspicions,
    }))
}

/// Each game once, best ranks first.
async fn leading_games(
    services: &Services,
    places: usize,
) -> Result<Vec<(TablePlace, GameId)>, RequestError> {
    let mut games = Vec::new();
    for query in queries(services.now().day(), places) {
        for row in rankings::read(Viewer::new(services, None), query)
            .await?
            .rows
        {
            if let Achievement::Game { entry, .. } = row.achievement {
                let place = TablePlace {
                    rank: row.rank,
                    table: query.id,
                };
                games.push((place, entry.game));
            }
        }
    }
    // The sort is stable, so of equal ranks the more important table's is first, and stays.
    games.sort_by_key(|(place, _)| place.rank);
    let mut seen = IdSet::default();
    games.retain(|&(_, game)| seen.insert(game));
    Ok(games)
}

/// The more important tables are first.
fn queries(today: Day, places: usize) -> Vec<TableQuery> {
    let query = |id, limit| TableQuery {
        id,
        among: Among::Everyone,
        skip: 0,
        limit,
    };
    let scores = |id| query(TableId::Scores(id), places);
    let solo = Mode::ALL.iter().copied().map(Category::Solo);
    let categories = solo.chain([Category::Race]);
    let mut queries: Vec<_> = categories
        .clone()
        .map(|it| scores(it.main(today)))
        .collect();
    queries.extend([today, Day(today.0 - 1)].map(|day| scores(Category::Daily.main(day))));
    queries.extend(categories.map(|it| scores(it.weekly(today))));
    for exponent in (FIRST_TIMED_EXPONENT..=LAST_TIMED_EXPONENT).rev() {
        let fastest = |&mode: &Mode| {
            query(
                TableId::Fastest { mode, exponent },
                places.min(FASTEST_PLACES),
            )
        };
        queries.extend(Mode::ALL.iter().map(fastest));
    }
    queries
}
