//! Writing what has changed in memory to the database.
//!
//! A row stays marked as unsaved until a save that saw its last change has committed, and saves
//! write absolute values. So any save can fail, be cancelled or be repeated, with nothing to undo.

use std::collections::BTreeSet;
use std::mem::take;
use std::sync::Arc;

use futures_util::future::BoxFuture;
use tokio::task::yield_now;
use tokio::time::sleep;

use crate::cluster::{self, Event, Transaction};
use crate::game::Mode;
use crate::live::{SaveResult, UnsavedRow};
use crate::model::friends::TOP_PLACES;
use crate::model::id::{GameId, IdMap, IdSet, PlayerId};
use crate::model::play::{GameKind, GameRecord, GameToSave, NewPlayer, RankStatus, SaveOutcome};
use crate::service::accounts::names;
use crate::service::batch::{Batched, MAX_LOCK_CONFLICTS};
use crate::service::moderation::log;
use crate::service::rankings::places;
use crate::service::{Services, map_in_slices};
use crate::store::{RegistrationOutcome, Sql, StoreError, TimedGame};

/// A save of more rows than this makes no pauses, since they would add up to too much.
const MAX_ROWS_WITH_PAUSES: usize = 12_800;
/// This many results are recorded in memory before other tasks are let in.
const RESULTS_AT_ONCE: usize = 256;
const CLOSED_AT_ONCE: usize = 256;

enum BatchOutcome {
    Saved,
    PartlySaved,
    /// The database objects to the data of some row, so trying again cannot help.
    Rejected(StoreError),
    /// Another client of the database keeps some row locked.
    Locked(StoreError),
}

/// Saves all that changed before this call.
pub(in crate::service) async fn save_all(services: &Services) -> Result<(), StoreError> {
    let (start, rows) = services.core.begin_save(services.now());
    let of_games = match save_rows(services, rows).await {
        Err(error) if !error.is_lock_timeout() => return Err(error),
        saved => saved,
    };
    // A name or a key can clash with another server's, and wait for it. So new players come last,
    // in a transaction of their own.
    save_rows(services, rows_of(services, services.core.pending_players())).await?;
    if of_games.is_ok() {
        services.core.finish_save(start);
    }
    save_access(services).await?;
    log::save(services).await.and(of_games)
}

/// Saves what is unsaved of these players and their games. A visitor has nothing unsaved.
///
/// A new player is stored together with their games, so no other server finds them without.
pub(in crate::service) async fn save_players(
    services: &Services,
    players: &[PlayerId],
) -> Result<(), StoreError> {
    if rows_of(services, players.iter().copied()).is_empty() {
        return Ok(());
    }
    services
        .batchers
        .saves
        .insist(PlayerSave(players.to_vec()))
        .await
}

/// A request to save some players ahead of the regular save.
pub(in crate::service) struct PlayerSave(Vec<PlayerId>);

impl Batched for PlayerSave {
    type Answer = ();
    const TAKES_LOCKS: bool = true;

    async fn serve(services: &Arc<Services>, batch: &[PlayerSave]) -> Result<Vec<()>, StoreError> {
        let players = batch.iter().flat_map(|save| save.0.iter().copied());
        save_rows(services, rows_of(services, players)).await?;
        Ok(vec![(); batch.len()])
    }
}

fn rows_of(services: &Services, players: impl IntoIterator<Item = PlayerId>) -> Vec<UnsavedRow> {
    let rows = players
        .into_iter()
        .flat_map(|player| services.core.unsaved_rows_of(player));
    rows.collect()
}

/// Stores whether the site is for members, if the settings have changed that.
pub(in crate::service) async fn save_access(services: &Services) -> Result<(), StoreError> {
    let unsaved = || services.directory.unsaved_access();
    if unsaved().is_none() {
        return Ok(());
    }
    let mut transaction = services.begin().await?;
    let Some(is_members_only) = unsaved() else {
        return Ok(());
    };
    transaction.sql().set_members_only(is_members_only).await?;
    transaction.publish_to_others(Event::AccessChanged {
        members_only: is_members_only,
    });
    let _write_lock = transaction.commit_and_hold_lock().await?;
    services.core.mark_access_saved(is_members_only);
    Ok(())
}

/// Closes the games that servers left open when they died, an earlier run of this one included.
pub(in crate::service) async fn close_abandoned_games(
    services: &Services,
) -> Result<(), StoreError> {
    let here = services.cluster.server();
    loop {
        let mut sql = services.store.read_briefly().await?;
        let games = sql.abandoned_games(here, CLOSED_AT_ONCE).await?;
        drop(sql);
        if games.is_empty() {
            return Ok(());
        }
        let mut transaction = services.begin().await?;
        let closed = transaction.sql().close_abandoned(&games, here).await?;
        transaction.publish_scores(&closed).await?;
        transaction.commit().await?;
        if closed.is_empty() {
            // Another server is closing the same games.
            return Ok(());
        }
    }
}

/// Saves rows. A batch that the database rejects is halved until the bad row stands alone, and that
/// row is set aside. A row that stays locked is found in the same way, and fails the save once the rest are saved.
fn save_rows(
    services: &Services,
    mut rows: Vec<UnsavedRow>,
) -> BoxFuture<'_, Result<(), StoreError>> {
    Box::pin(async move {
        if rows.is_empty() {
            return Ok(());
        }
        rows.sort_unstable();
        rows.dedup();
        let mut batches = vec![rows.as_slice()];
        let mut has_synced = false;
        let (mut lock_timeouts, mut result) = (0, Ok(()));
        while let Some(batch) = batches.pop() {
            let outcome = match save_batch(services, batch).await {
                Err(error) if error.is_lock_timeout() && lock_timeouts < MAX_LOCK_CONFLICTS => {
                    BatchOutcome::Locked(error)
                }
                outcome => outcome?,
            };
            lock_timeouts += usize::from(matches!(outcome, BatchOutcome::Locked(_)));
            match (outcome, batch) {
                (BatchOutcome::Saved, _) => {}
                (BatchOutcome::PartlySaved, _) => batches.push(batch),
                (BatchOutcome::Rejected(error), _) if error.is_missing_parent() && !has_synced => {
                    // Another server may just have linked or erased a player, whose rows then go.
                    cluster::sync(&services.cluster, services).await?;
                    has_synced = true;
                    batches.push(batch);
                }
                (BatchOutcome::Rejected(error), &[row]) => {
                    tracing::error!(%error, ?row, "the database rejects a row; setting it aside");
                    services.metrics.rows_set_aside.inc();
                    services.core.set_aside(row);
                }
                (BatchOutcome::Locked(error), [_]) => result = Err(error),
                (BatchOutcome::Rejected(_) | BatchOutcome::Locked(_), _) => {
                    let (first, second) = batch.split_at(batch.len() / 2);
                    batches.extend([second, first]);
                }
            }
        }
        result
    })
}

/// Writes the rows in one transaction.
async fn save_batch(services: &Services, rows: &[UnsavedRow]) -> Result<BatchOutcome, StoreError> {
    let mut transaction = Transaction::begin_first(&services.cluster, services).await?;
    let pace = services.store.save_pace();
    let may_pause = rows.len() <= MAX_ROWS_WITH_PAUSES && !services.is_closing();
    let mut results = Vec::with_capacity(rows.len());
    let mut written = Written::default();
    for (index, chunk) in rows.chunks(pace.rows).enumerate() {
        if let Some(pause) = pace.pause.filter(|_| index > 0 && may_pause) {
            sleep(pause).await;
        }
        match write_rows(services, &mut transaction, chunk, &mut written).await {
            Ok(of_chunk) => results.extend(of_chunk),
            Err(error) if error.is_rejection() => return Ok(BatchOutcome::Rejected(error)),
            Err(error) => return Err(error),
        }
    }
    match write_records(services, transaction.sql(), &written).await {
        Err(error) if error.is_rejection() => return Ok(BatchOutcome::Rejected(error)),
        result => result?,
    }

    // The next save must not start until memory knows what this one wrote.
    let _write_lock = transaction.commit_and_hold_lock().await?;
    for chunk in results.chunks(RESULTS_AT_ONCE) {
        let now = services.now();
        for result in chunk {
            services.core.mark_saved(result, now);
        }
        yield_now().await;
    }
    services.committed.notify_waiters();
    if results.iter().any(SaveResult::needs_another_try) {
        return Ok(BatchOutcome::PartlySaved);
    }
    Ok(BatchOutcome::Saved)
}

/// What one transaction has written so far.
#[derive(Default)]
struct Written {
    new_players: IdSet<PlayerId>,
    /// Saved games that also change a record time or the news.
    notable_games: Vec<GameRecord>,
}

/// Writes rows, and returns a result for each. A row that memory no longer has, or that cannot be
/// written yet, gets no result.
async fn write_rows(
    services: &Services,
    transaction: &mut Transaction<'_>,
    rows: &[UnsavedRow],
    written: &mut Written,
) -> Result<Vec<SaveResult>, StoreError> {
    let mut players = Vec::new();
    let mut games = Vec::new();
    let mut settings = Vec::new();
    for &row in rows {
        match row {
            UnsavedRow::Player(player) => players.extend(services.core.player_to_save(player)),
            UnsavedRow::Game(game) => games.push(game),
            UnsavedRow::Settings(player) => settings.push(player),
        }
    }
    let mut results = write_players(services, transaction, players, written).await?;

    results.extend(write_settings(services, transaction, &settings, written).await?);
    results.extend(write_games(services, transaction, &games, written).await?);
    Ok(results)
}

/// Writes the times and the news that follow from a transaction's games, all at once.
async fn write_records(
    services: &Services,
    sql: &mut Sql,
    written: &Written,
) -> Result<(), StoreError> {
    let games = &written.notable_games;
    let timed: Vec<_> = games.iter().filter_map(TimedGame::unsaved).collect();
    sql.add_times(&timed).await?;
    places::note_saved_games(services, sql, games).await
}

/// Stores new players. A player whose name another server has given out meanwhile gets a generated
/// one.
async fn write_players(
    services: &Services,
    transaction: &mut Transaction<'_>,
    mut players: Vec<NewPlayer>,
    written: &mut Written,
) -> Result<Vec<SaveResult>, StoreError> {
    let mut results = Vec::new();
    while !players.is_empty() {
        let registering = transaction.sql().register_players(&players, services.now());
        let outcomes = registering.await?;
        for (mut new, outcome) in take(&mut players).into_iter().zip(outcomes) {
            let player = new.id;
            match outcome {
                RegistrationOutcome::Done => {
                    transaction.publish(Event::Profile {
                        player,
                        profile: new.profile,
                    });
                    written.new_players.insert(player);
                    results.push(SaveResult::PlayerStored(player));
                }
                RegistrationOutcome::CredentialTaken(stored_as) => {
                    // Memory must know the stored player before it can rank the games as theirs.
                    transaction.catch_up().await?;
                    results.push(SaveResult::PlayerDuplicate { player, stored_as });
                }
                RegistrationOutcome::NameTaken => {
                    new.profile.name =
                        names::choose(services, transaction.sql(), None, &new.credential).await?;
                    players.push(new);
                }
            }
        }
    }
    Ok(results)
}

async fn write_games(
    services: &Services,
    transaction: &mut Transaction<'_>,
    ids: &[GameId],
    written: &mut Written,
) -> Result<Vec<SaveResult>, StoreError> {
    let copy = |&id: &GameId| services.core.game_to_save(id, &written.new_players);
    let (games, versions): (Vec<_>, Vec<_>) = map_in_slices(ids, copy).await.into_iter().unzip();
    let notable = notable_games(services, &games);
    let players: Vec<_> = notable.values().copied().collect();
    transaction.sql().hold_players(&players).await?;
    let outcomes = transaction.sql().save_games(&games).await?;

    let mut results = Vec::with_capacity(games.len());
    let mut stopped = Vec::new();
    for ((game, version), outcome) in games.into_iter().zip(versions).zip(outcomes) {
        results.push(SaveResult::Game {
            id: game.record.id,
            version,
            outcome,
        });
        if matches!(outcome, SaveOutcome::Saved { .. }) && notable.contains_key(&game.record.id) {
            stopped.extend(game.has_stopped().then(|| game.record.clone()));
            written.notable_games.push(game.record);
        }
    }
    finish_games(services, transaction, &stopped).await?;
    Ok(results)
}

/// Returns the games whose saves may also change a record time, the news or a race, with their
/// players. Most saves do not.
fn notable_games(services: &Services, games: &[GameToSave]) -> IdMap<GameId, PlayerId> {
    let leading = services.core.top_games(TOP_PLACES);
    let is_notable = |game: &&GameToSave| {
        game.has_stopped()
            || !game.record.new_tiles.is_empty()
            || game.record.rank_status == RankStatus::Challenge
            || leading.contains(&game.record.id)
    };
    let notable = games.iter().filter(is_notable);
    notable
        .map(|game| (game.record.id, game.record.player))
        .collect()
}

/// Tells the other servers of games that have ended or been closed, and prunes the old games of
/// bots.
async fn finish_games(
    services: &Services,
    transaction: &mut Transaction<'_>,
    records: &[GameRecord],
) -> Result<(), StoreError> {
    let if_ranked = |it: &GameRecord| services.core.is_ranked(it.player, it.id).then_some(it.id);
    let ranked = map_in_slices(records, if_ranked).await;
    transaction.publish_scores(&ranked).await?;

    let mut finished_bots = BTreeSet::new();
    for record in records.iter().filter(|record| record.ended) {
        match record.kind {
            GameKind::Race(race, _) => {
                transaction.publish_to_others(Event::RunFinished {
                    race,
                    player: record.player,
                });
            }
            GameKind::Bot => drop(finished_bots.insert((record.player, record.game.mode()))),
            GameKind::Solo | GameKind::Daily(_) => {}
        }
    }
    for (player, mode) in finished_bots {
        prune_bot_games(services, transaction, player, mode).await?;
    }
    Ok(())
}

async fn prune_bot_games(
    services: &Services,
    transaction: &mut Transaction<'_>,
    player: PlayerId,
    mode: Mode,
) -> Result<(), StoreError> {
    let pruned = transaction.sql().prune_bot_games(player, mode).await?;
    let is_ranked = |&game: &GameId| services.core.is_ranked(player, game);
    if pruned.iter().any(is_ranked) {
        places::rerank(transaction, player, services.now()).await?;
    }
    Ok(())
}

async fn write_settings(
    services: &Services,
    transaction: &mut Transaction<'_>,
    players: &[PlayerId],
    written: &Written,
) -> Result<Vec<SaveResult>, StoreError> {
    let unsaved = |&player: &PlayerId| {
        let settings = services
            .core
            .settings_to_save(player, &written.new_players)?;
        Some((player, settings))
    };
    let unsaved: IdMap<_, _> = players.iter().filter_map(unsaved).collect();
    let changes: Vec<_> = unsaved.values().map(|settings| settings.change).collect();
    let saving = transaction.sql().save_settings(&changes, services.now());
    let mut results = Vec::new();
    for (player, changed) in saving.await? {
        let Some(&saved) = unsaved.get(&player) else {
            continue;
        };
        if let Some(settings) = changed {
            transaction.publish_to_others(Event::Settings { player, settings });
        }
        results.push(SaveResult::Settings { player, saved });
    }
    Ok(results)
}
