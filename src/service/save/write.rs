//! Copying unsaved rows out of memory, and writing them in a transaction.

use std::collections::BTreeSet;
use std::mem::take;

use crate::cluster::{Event, Transaction};
use crate::game::Mode;
use crate::live::{SaveResult, UnsavedRow};
use crate::model::id::{GameId, IdMap, IdSet, PlayerId};
use crate::model::news::TOP_PLACES;
use crate::model::record::{GameKind, GameRecord, RankStatus};
use crate::model::saving::{GameToSave, NewPlayer, SaveOutcome};
use crate::service::{Services, map_in_slices, names, news, rankings};
use crate::store::{RegistrationOutcome, Sql, StoreError, TimedGame};

/// What one transaction has written so far.
#[derive(Default)]
pub(super) struct Written {
    new_players: IdSet<PlayerId>,
    /// The games from which more follows than their own rows.
    notable_games: Vec<GameRecord>,
}

/// A row that memory no longer has, or that cannot be written yet, gives no result.
pub(super) async fn write_rows(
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
pub(super) async fn write_records(
    services: &Services,
    sql: &mut Sql,
    written: &Written,
) -> Result<(), StoreError> {
    let games = &written.notable_games;
    let timed: Vec<_> = games.iter().filter_map(TimedGame::unsaved).collect();
    sql.add_times(&timed).await?;
    news::note_saved_games(services, sql, games).await
}

/// A player whose name another server has given out meanwhile gets a generated one.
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

/// The games whose saves may write more than the game, with their players. Most saves do not.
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

/// Does what follows from saving games that have ended or been closed.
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
            GameKind::Race(race) => {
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
        rankings::rerank(transaction, player, services.now()).await?;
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
