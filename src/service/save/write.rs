//! Copying unsaved rows out of memory, and writing them in a transaction.

use std::collections::BTreeSet;
use std::mem::take;

use super::{SaveResult, UnsavedRow};
use crate::cluster::{Event, Transaction};
use crate::game::Mode;
use crate::live::games::{LoadedGame, SavedVersion};
use crate::live::players::Registration;
use crate::model::id::{GameId, IdMap, IdSet, PlayerId, ServerId};
use crate::model::leaderboard::RankedScore;
use crate::model::news::TOP_PLACES;
use crate::model::record::{GameKind, GameRecord, RankStatus};
use crate::service::{Services, State, leaderboard, names, news, speed};
use crate::store::{
    GameToSave, NewPlayer, RegistrationOutcome, SaveOutcome, SettingsChange, Sql, StoreError,
};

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
            UnsavedRow::Player(player) => players.extend(new_player(services, player)),
            UnsavedRow::Game(game) => games.push(game),
            UnsavedRow::Settings(player) => settings.push(player),
        }
    }
    let mut results = write_players(services, transaction, players, written).await?;
    settings.retain(|&player| has_row(&services.state(), player, written));
    results.extend(write_settings(services, transaction, &settings).await?);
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
    let timed: Vec<_> = games.iter().filter_map(speed::unsaved_times).collect();
    sql.add_times(&timed).await?;
    news::note_saved_games(services, sql, games).await
}

fn has_row(state: &State, player: PlayerId, written: &Written) -> bool {
    state.players.registration(player) == Registration::Stored
        || written.new_players.contains(&player)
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
                    transaction.publish(Event::ProfileChanged(player, new.profile));
                    written.new_players.insert(player);
                    results.push(SaveResult::PlayerStored(player));
                }
                RegistrationOutcome::CredentialTaken(stored_as) => {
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

fn new_player(services: &Services, id: PlayerId) -> Option<NewPlayer> {
    let state = services.state();
    let credential = state.players.pending_credential(id)?;
    Some(NewPlayer {
        id,
        profile: state.players.profile(id),
        credential,
    })
}

async fn write_games(
    services: &Services,
    transaction: &mut Transaction<'_>,
    ids: &[GameId],
    written: &mut Written,
) -> Result<Vec<SaveResult>, StoreError> {
    let here = services.cluster.server();
    let copy = |state: &State, &id: &GameId| {
        let game = state.games.ours(id)?;
        has_row(state, game.record().player, written).then(|| copy_game(game, here))
    };
    let (games, versions): (Vec<_>, Vec<_>) =
        services.read_each(ids, copy).await.into_iter().unzip();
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
    let leading = services.state().leaderboards.top_games(TOP_PLACES);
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

fn copy_game(game: &LoadedGame, here: ServerId) -> (GameToSave, SavedVersion) {
    let to_save = GameToSave {
        record: game.record().clone(),
        holder: game.is_open().then_some(here),
        was_open: game.is_stored_open(),
    };
    (to_save, game.version())
}

/// Does what follows from saving games that have ended or been closed.
async fn finish_games(
    services: &Services,
    transaction: &mut Transaction<'_>,
    records: &[GameRecord],
) -> Result<(), StoreError> {
    let if_ranked = |state: &State, record: &GameRecord| {
        let score = RankedScore::of(record)?;
        let entry = state.leaderboards.entries_of(&score).next()?;
        Some(entry.game)
    };
    let ranked = services.read_each(records, if_ranked).await;
    transaction.publish_scores(&ranked).await?;

    let mut finished_bots = BTreeSet::new();
    for record in records.iter().filter(|record| record.ended) {
        match record.kind {
            GameKind::Race(race) => {
                transaction.publish_to_others(Event::RunFinished(race, record.player));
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
    let is_ranked = |&game: &GameId| services.state().leaderboards.shows(player, game);
    if pruned.iter().any(is_ranked) {
        leaderboard::rerank(transaction, player, services.now()).await?;
    }
    Ok(())
}

async fn write_settings(
    services: &Services,
    transaction: &mut Transaction<'_>,
    players: &[PlayerId],
) -> Result<Vec<SaveResult>, StoreError> {
    let unsaved = |&player: &PlayerId| {
        let settings = services.state().players.settings_to_save(player)?;
        Some((player, settings))
    };
    let unsaved: IdMap<_, _> = players.iter().filter_map(unsaved).collect();
    let changes = unsaved.iter().map(|(&player, settings)| SettingsChange {
        player,
        before: settings.before,
        after: settings.after,
        address: settings.address,
    });
    let changes: Vec<_> = changes.collect();
    let saving = transaction.sql().save_settings(&changes, services.now());
    let mut results = Vec::new();
    for (player, changed) in saving.await? {
        let Some(&saved) = unsaved.get(&player) else {
            continue;
        };
        if let Some(settings) = changed {
            transaction.publish_to_others(Event::SettingsSaved(player, settings));
        }
        results.push(SaveResult::Settings { player, saved });
    }
    Ok(results)
}
