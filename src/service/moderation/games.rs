//! Finding ranked games that look scripted, taking a game off the leaderboards, and putting it back.

use std::fmt;

use super::Admin;
use crate::cluster::{Event, Transaction};
use crate::game::Mode;
use crate::model::accounts::Name;
use crate::model::coaching::Suspicion;
use crate::model::friends::{Happening, NewsItem};
use crate::model::id::{GameId, IdSet};
use crate::model::moderation::AdminAction;
use crate::model::play::{ErasedPlace, GameKind, GameSlot, RankStatus};
use crate::model::rankings::{
    Achievement, Among, Category, FIRST_TIMED_EXPONENT, TableId, TableQuery,
};
use crate::model::time::Day;
use crate::service::error::RequestError;
use crate::service::friends::news;
use crate::service::play::{history, recordings, saving};
use crate::service::rankings::{self, places};
use crate::service::{Result, Services, Viewer, coaching, races};
use crate::store::{LockKey, ModeratedGame};
use crate::text::format::number;

const NOT_REMOVED: &str = "That game has not been removed. `admin log` lists those that have.";
const UNKNOWN_GAME: &str = "No game has that id. `admin player NAME` lists a player's, \
    and `admin erased` those of erased players.";
/// A game with its player and its score, so that an admin sees at once if they have mistyped its
/// id.
pub(crate) struct NamedGame {
    pub id: GameId,
    pub name: Name,
    pub slot: GameSlot,
    pub score: u64,
}

/// Writes, for example, `ada, classic, score 12,408`.
impl fmt::Display for NamedGame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let bot = if self.slot.kind == GameKind::Bot {
            "'s bot"
        } else {
            ""
        };
        let NamedGame {
            name, slot, score, ..
        } = self;
        write!(f, "{name}{bot}, {}, score {}", slot.title(), number(*score))
    }
}

/// Takes a game off every table and out of its race. It may be one that an erased player left.
pub(crate) async fn remove(admin: &Admin, id: GameId) -> Result<NamedGame> {
    let (mut transaction, game) = begin(admin.services(), id).await?;
    let Some(game) = game else {
        return set_erased_removed(admin, transaction, id, true).await;
    };
    match game.status {
        RankStatus::Removed => return Err(removed_already(id)),
        RankStatus::Repeat => {
            return Err(RequestError::refused(
                "That game is a second attempt, and is on no leaderboard anyway.",
            ));
        }
        RankStatus::Ranked | RankStatus::Challenge => {}
    }
    transaction.sql().remove_game(&game).await?;
    transaction.publish(Event::Unranked { game: id });
    let happening = Happening::GameRemoved(id, game.score);
    finish(
        admin,
        transaction,
        &game,
        happening,
        admin.action("remove", id),
    )
    .await
}

pub(crate) async fn restore(admin: &Admin, id: GameId) -> Result<NamedGame> {
    let (mut transaction, game) = begin(admin.services(), id).await?;
    let Some(game) = game else {
        return set_erased_removed(admin, transaction, id, false).await;
    };
    if game.status != RankStatus::Removed {
        return Err(RequestError::refused(NOT_REMOVED));
    }
    let status = transaction.sql().restore_game(&game).await?;
    transaction.publish(Event::Restored {
        game: id,
        standing: status,
    });
    let happening = Happening::GameRestored(id, game.score);
    finish(
        admin,
        transaction,
        &game,
        happening,
        admin.action("restore", id),
    )
    .await
}

/// Lists the places that erased players have left in past dailies and races, newest first.
pub(crate) async fn erased_places(admin: &Admin, limit: usize) -> Result<Vec<ErasedPlace>> {
    let mut sql = admin.services().store.read().await?;
    Ok(sql.erased_places(limit).await?)
}

async fn set_erased_removed(
    admin: &Admin,
    mut transaction: Transaction<'_>,
    id: GameId,
    is_removed: bool,
) -> Result<NamedGame> {
    let place = transaction.sql().lock_erased_place(id).await?;
    let place = place.ok_or(RequestError::refused(UNKNOWN_GAME))?;
    let command = match (place.is_removed, is_removed) {
        (true, true) => return Err(removed_already(id)),
        (false, false) => return Err(RequestError::refused(NOT_REMOVED)),
        (false, true) => "remove",
        (true, false) => "restore",
    };
    transaction
        .sql()
        .set_erased_place_removed(&place, is_removed)
        .await?;
    if let Some(race) = place.slot.kind.race() {
        races::publish_results(admin.services(), &mut transaction, &[race]).await?;
    }
    let named = NamedGame {
        id,
        // No player can have this name, which holds a space.
        name: Name::stored("deleted player"),
        slot: place.slot,
        score: place.score,
    };
    let action = admin.action(command, id).with_detail(&named);
    admin.commit(transaction, action).await?;
    Ok(named)
}

fn removed_already(id: GameId) -> RequestError {
    RequestError::NothingToChange(format!("game {id} has been removed already"))
}

/// Starts a transaction that holds the lock of the game's player, and reads the game in it.
async fn begin(
    services: &Services,
    id: GameId,
) -> Result<(Transaction<'_>, Option<ModeratedGame>)> {
    if let Some(record) = services.core.own_game(id) {
        saving::save_players(services, &[record.player]).await?;
    }
    let mut transaction = services.begin().await?;
    if let Some(game) = transaction.sql().moderated_game(id).await? {
        transaction.lock(LockKey::Player(game.player)).await?;
    }
    let game = transaction.sql().moderated_game(id).await?;
    Ok((transaction, game))
}

/// Brings the race, the times and the leaderboards into line, tells the player, and commits.
async fn finish(
    admin: &Admin,
    mut transaction: Transaction<'_>,
    game: &ModeratedGame,
    happening: Happening,
    action: AdminAction,
) -> Result<NamedGame> {
    let services = admin.services();
    let now = services.now();
    let ModeratedGame { player, slot, .. } = *game;
    if let Some(race) = slot.kind.race() {
        races::publish_results(services, &mut transaction, &[race]).await?;
    }
    if slot.kind == GameKind::Solo {
        transaction.sql().queue_for_timing(player, now).await?;
    }
    places::rerank(&mut transaction, player, now).await?;
    let item = NewsItem::unseen(player, now, happening).with_reason(&action.reason);
    news::tell(&mut transaction, item).await?;
    let named = named(services, game);
    admin
        .commit(transaction, action.with_detail(&named).done_to(player))
        .await?;
    if slot.kind == GameKind::Solo {
        // If this fails, the player stays in the queue.
        let _ = places::time_players(services, &[(player, now)]).await;
    }
    Ok(named)
}

fn named(services: &Services, game: &ModeratedGame) -> NamedGame {
    NamedGame {
        id: game.id,
        name: services.directory.name_even_if_banned(game.player),
        slot: game.slot,
        score: game.score,
    }
}

/// Only this many places of each table of the fastest are inspected, since there are many such
/// tables.
const FASTEST_PLACES: usize = 3;
/// The tables of the fastest are inspected up to this tile, which is 2048.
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
    /// There is at least one suspicion.
    pub suspicions: Vec<Suspicion>,
}

pub(crate) struct SuspectList {
    /// The suspects, with the best ranks first.
    pub suspects: Vec<Suspect>,
    pub games_checked: usize,
}

/// Inspects the first `places` games of every leaderboard of people.
pub(crate) async fn suspects(admin: &Admin, places: usize) -> Result<SuspectList> {
    let services = admin.services();
    let games = leading_games(services, places).await?;
    let mut suspects = Vec::new();
    for &(place, id) in &games {
        match inspect(services, id, place).await {
            // Damaged games are reported by `ssh2048 verify`.
            Err(RequestError::DamagedGame | RequestError::NewerGame) => {}
            inspected => suspects.extend(inspected?),
        }
    }
    Ok(SuspectList {
        suspects,
        games_checked: games.len(),
    })
}

async fn inspect(services: &Services, id: GameId, place: TablePlace) -> Result<Option<Suspect>> {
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

/// Lists the games at the top of the tables, each once, with the best ranks first.
async fn leading_games(services: &Services, places: usize) -> Result<Vec<(TablePlace, GameId)>> {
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

/// Lists the tables to inspect, with the more important ones first.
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

pub(crate) fn parse_id(text: &str) -> Result<GameId> {
    text.parse().or(Err(RequestError::refused(UNKNOWN_GAME)))
}
