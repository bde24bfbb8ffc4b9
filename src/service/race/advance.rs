//! Taking the steps of a race that no player asks for, from freeing a place to settling it.
//!
//! A server first tries each step on its copy in memory, and goes to the database only if that
//! changes the race. The outcome, the results and the ratings are one transaction, so a race counts
//! exactly once, whichever servers try and whenever they crash.

use super::{change, scoring};
use crate::model::id::RaceId;
use crate::model::race_result::RaceOutcome;
use crate::model::time::Millis;
use crate::service::{Services, save};
use crate::store::{LockKey, StoreError};

/// Of the races that memory does not have, this many are settled in one round.
const PAST_RACES_AT_ONCE: usize = 50;

/// Cuts the races that an outage of this server has spoilt. Other servers notice only its death.
pub(in crate::service) fn note_outages(services: &Services) {
    let run_time = services.really_started_at.elapsed().as_millis() as Millis;
    services
        .core
        .cut_races_in_outage(run_time, services.is_closing(), services.now());
}

/// Takes the steps that are due for the races in memory.
pub(in crate::service) async fn advance_current(services: &Services) {
    note_outages(services);
    for id in services.core.active_races() {
        if services.core.tend_race(id, services.now()) {
            log_failure(id, advance(services, id).await);
        }
        tokio::task::coop::consume_budget().await;
    }
}

/// Settles races that ended long before any server started. Says whether there may be more.
pub(in crate::service) async fn advance_past(services: &Services) -> Result<bool, StoreError> {
    if !services.health().is_oldest {
        return Ok(false);
    }
    let mut sql = services.store.read_briefly().await?;
    let races = sql
        .unsettled_races(services.now(), PAST_RACES_AT_ONCE)
        .await?;
    drop(sql);
    for &id in &races {
        if services.core.race(id).is_none() {
            log_failure(id, advance(services, id).await);
        }
    }
    Ok(races.len() == PAST_RACES_AT_ONCE)
}

/// Saves this server's games in a race, reports to it, and counts it if that settles it. A void race
/// is counted again, since it did not wait for all its moves.
pub(super) async fn advance(services: &Services, id: RaceId) -> Result<(), StoreError> {
    let known = services.core.race(id);
    let known = match known {
        Some(race) => Some(race),
        None => services.store.read_briefly().await?.race(id).await?,
    };
    let Some(known) = known else { return Ok(()) };
    if known.is_gathering() {
        return change::change(services, id, |_| {}).await.map(drop);
    }
    let mut players: Vec<_> = known.players().collect();
    save::save_players(services, &players).await?;

    let mut transaction = services.begin().await?;
    players.retain(|&player| known.entrant(player).is_some_and(|it| it.rival.is_some()));
    players.sort_unstable();
    for player in players {
        transaction.sql().lock(LockKey::Player(player)).await?;
    }
    let Some(mut race) = change::lock(services, &mut transaction, id).await? else {
        return Ok(());
    };
    let games = transaction.sql().games_to_count(id).await?;
    let report = services.core.report(&race, &games, services.now());
    let has_counted = race.outcome.is_some_and(|it| it != RaceOutcome::Void);
    race.advance(&report, services.now());
    if race.outcome.is_none() {
        change::write(&mut transaction, race).await?;
        return transaction.commit().await;
    }
    if !has_counted {
        transaction.sql().put_race(&race).await?;
        scoring::count_race(services, transaction.sql(), &race, &games).await?;
    }
    change::publish_results(services, &mut transaction, id).await?;
    transaction.commit().await?;
    if report.has_saved_runs {
        services.core.mark_wound_up(id);
    }
    Ok(())
}

fn log_failure(race: RaceId, result: Result<(), StoreError>) {
    if let Err(error) = result {
        tracing::debug!(%race, %error, "cannot advance a race yet");
    }
}
