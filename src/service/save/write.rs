//! Copying unsaved rows out of memory, and writing them in a transaction.

use std::collections::BTreeSet;

use super::{SaveResult, UnsavedRow};
use crate::cluster::{Event, SavedGame, Transaction};
use crate::game::Mode;
use crate::live::games::GameVersion;
use crate::live::players::Registration;
use crate::model::id::{GameId, PlayerId};
use crate::model::record::GameKind;
use crate::service::{Services, names};
use crate::store::{GameToSave, NewPlayer, RegistrationOutcome, SaveOutcome, StoreError};

/// A row that memory no longer has, or that cannot be written yet, gives no result.
pub(super) async fn write_rows(
    services: &Services,
    transaction: &mut Transaction<'_>,
    rows: &[UnsavedRow],
) -> Result<Vec<SaveResult>, StoreError> {
    let mut results = Vec::with_capacity(rows.len());
    let mut games = Vec::new();
    let mut settings = Vec::new();
    for &row in rows {
        match row {
            UnsavedRow::Player(player) => {
                results.extend(write_player(services, transaction, player).await?)
            }
            UnsavedRow::Game(game) => games.push(game),
            UnsavedRow::Settings(player) => settings.push(player),
        }
    }
    results.extend(write_games(services, transaction, &games).await?);
    results.extend(write_settings(services, transaction, &settings).await?);
    Ok(results)
}

async fn write_player(
    services: &Services,
    transaction: &mut Transaction<'_>,
    player: PlayerId,
) -> Result<Option<SaveResult>, StoreError> {
    let Some(mut new) = new_player(services, player) else {
        return Ok(None);
    };
    loop {
        match transaction
            .sql()
            .register_player(&new, services.now())
            .await?
        {
            RegistrationOutcome::Done => {
                transaction.publish(Event::ProfileChanged(player, new.profile));
                return Ok(Some(SaveResult::PlayerStored(player)));
            }
            RegistrationOutcome::CredentialTaken(stored_as) => {
                return Ok(Some(SaveResult::PlayerDuplicate { player, stored_as }));
            }
            RegistrationOutcome::NameTaken => {
                new.profile.name =
                    names::choose(services, transaction.sql(), None, &new.credential).await?;
            }
        }
    }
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
) -> Result<Vec<SaveResult>, StoreError> {
    let (games, versions) = copy_games(services, ids);
    let outcomes = transaction.sql().save_games(&games).await?;

    let mut results = Vec::with_capacity(games.len());
    let mut saved = Vec::with_capacity(games.len());
    let mut finished_bots = BTreeSet::new();
    for ((game, version), outcome) in games.into_iter().zip(versions).zip(outcomes) {
        let GameToSave { record, holder } = game;
        results.push(SaveResult::Game {
            id: record.id,
            version,
            outcome,
        });
        if record.kind == GameKind::Bot && record.ended {
            finished_bots.insert((record.player, record.game.mode()));
        }
        if outcome != SaveOutcome::Stale {
            saved.push(SavedGame {
                record,
                open: holder.is_some(),
            });
        }
    }
    if !saved.is_empty() {
        transaction.publish_to_others(Event::GamesSaved(saved));
    }
    for (player, mode) in finished_bots {
        prune_bot_games(services, transaction, player, mode).await?;
    }
    Ok(results)
}

/// The games that are ours and whose players are stored, and the version of each.
fn copy_games(services: &Services, ids: &[GameId]) -> (Vec<GameToSave>, Vec<GameVersion>) {
    let mut games = Vec::with_capacity(ids.len());
    let mut versions = Vec::with_capacity(ids.len());
    let state = services.state();
    for game in ids.iter().filter_map(|&id| state.games.get(id)) {
        let record = game.record();
        if game.is_ours() && state.players.registration(record.player) == Registration::Stored {
            let holder = services
                .cluster
                .holder_to_store()
                .filter(|_| game.is_open());
            games.push(GameToSave {
                record: record.clone(),
                holder,
            });
            versions.push(game.version());
        }
    }
    (games, versions)
}

async fn prune_bot_games(
    services: &Services,
    transaction: &mut Transaction<'_>,
    player: PlayerId,
    mode: Mode,
) -> Result<(), StoreError> {
    let pruned = transaction.sql().prune_bot_games(player, mode).await?;
    let mut state = services.state();
    if pruned
        .iter()
        .any(|&game| state.leaderboards.shows(player, game))
    {
        state.leaderboards.mark_outdated(player);
    }
    Ok(())
}

async fn write_settings(
    services: &Services,
    transaction: &mut Transaction<'_>,
    players: &[PlayerId],
) -> Result<Vec<SaveResult>, StoreError> {
    let mut rows = Vec::new();
    let mut results = Vec::new();
    for &player in players {
        if let Some((settings, version)) = services.state().players.settings_to_save(player) {
            rows.push((player, settings));
            results.push(SaveResult::Settings { player, version });
        }
    }
    if !rows.is_empty() {
        transaction
            .sql()
            .save_settings(&rows, services.now())
            .await?;
        transaction.publish_to_others(Event::SettingsSaved(rows));
    }
    Ok(results)
}
