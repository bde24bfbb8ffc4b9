//! Settling a race that is over: storing its results, and changing its runners' ratings.
//!
//! All of that is one transaction, which also marks the race as settled. So a race counts exactly
//! once, whichever servers try and whenever they crash. It goes by the stored games, so a runner
//! who has left keeps the score that they had.

use std::time::Duration;

use tokio::time::{sleep, timeout};

use super::{scoring, with_finishers};
use crate::cluster::{Event, Transaction};
use crate::model::id::{PlayerId, RaceId};
use crate::model::race::Race;
use crate::service::{Services, State, save};
use crate::store::{LockKey, StoreError, StoredGame};

/// Of the races that memory no longer has, this many are settled in one round.
const PAST_RACES_AT_ONCE: usize = 50;
/// How long a reader waits for a race that has just ended.
const LONGEST_WAIT: Duration = Duration::from_secs(2);
const CHECK_EVERY: Duration = Duration::from_millis(20);

/// Settles the races that have just ended. A server tries those that have a runner on it, and the
/// oldest server tries them all.
pub(in crate::service) async fn settle_current(services: &Services) {
    let unsettled = services.state().races.unsettled();
    let is_oldest = services.is_oldest();
    let if_due = |state: &State, &id: &RaceId| {
        let race = if_over(services, state, id)?;
        let has_runner_here = race
            .players()
            .any(|player| is_running_here(state, id, player));
        (has_runner_here || is_oldest).then_some(id)
    };
    for id in services.read_each(&unsettled, if_due).await {
        log_failure(id, settle(services, id).await);
    }
}

/// Settles races that ended while no server ran, or under an older release. Says whether there may
/// be more.
pub(in crate::service) async fn settle_past(services: &Services) -> Result<bool, StoreError> {
    if !services.is_oldest() {
        return Ok(false);
    }
    let mut sql = services.store.read_briefly().await?;
    let races = sql
        .unsettled_races(services.now(), PAST_RACES_AT_ONCE)
        .await?;
    drop(sql);
    for &id in &races {
        log_failure(id, settle(services, id).await);
    }
    Ok(races.len() == PAST_RACES_AT_ONCE)
}

/// Waits briefly for those of a player's races that are over to be settled.
pub(in crate::service) async fn wait_for_races_of(services: &Services, player: PlayerId) {
    let has_unsettled = || {
        let state = services.state();
        let mut unsettled = state
            .races
            .entered_by(player)
            .filter(|race| !race.is_settled);
        unsettled.any(|race| if_over(services, &state, race.id).is_some())
    };
    let waiting = async {
        while has_unsettled() {
            sleep(CHECK_EVERY).await;
        }
    };
    let _ = timeout(LONGEST_WAIT, waiting).await;
}

/// Does nothing if the race is not over, or another server has yet to save its last moves. That
/// server then settles it.
pub(super) async fn settle(services: &Services, id: RaceId) -> Result<(), StoreError> {
    let stored = services.store.read_briefly().await?.race(id).await?;
    let mut players = Vec::new();
    if let Some(race) = stored {
        let race = with_finishers(&services.state(), race);
        if !race.is_over(services.now()) {
            return Ok(());
        }
        end_and_save_games(services, &race).await?;
        let rated = race
            .entrants
            .iter()
            .filter(|entrant| entrant.rival.is_some());
        players.extend(rated.map(|entrant| entrant.player));
    }

    let mut transaction = services.begin().await?;
    players.sort_unstable();
    for player in players {
        transaction.sql().lock(LockKey::Player(player)).await?;
    }
    let sql = transaction.sql();
    let is_first_to_settle = sql.mark_settled(id).await?;
    if is_first_to_settle && let Some(race) = sql.race(id).await? {
        let games = sql.games_to_count(id).await?;
        if games
            .iter()
            .any(|game| may_have_unsaved_moves(services, game))
        {
            // Dropping the transaction takes the mark back.
            return Ok(());
        }
        scoring::count_race(services, sql, &race, &games).await?;
    }
    publish_results(services, &mut transaction, id).await?;
    transaction.commit().await
}

/// Has every server that shows a race read it again, and the next race of its room.
pub(in crate::service) async fn publish_results(
    services: &Services,
    transaction: &mut Transaction<'_>,
    id: RaceId,
) -> Result<(), StoreError> {
    if services.state().races.get(id).is_none() {
        return Ok(());
    }
    let Some(race) = transaction.sql().race(id).await? else {
        services.state().races.remove(id);
        return Ok(());
    };
    if let Some(room) = race.room()
        && let Some(next) = transaction.sql().race_in_room(room).await?
        && next.id != id
    {
        // Without the lock, this could publish a lobby as it was before another server changed it.
        transaction.sql().lock(LockKey::Race(next.id)).await?;
        if let Some(next) = transaction.sql().race(next.id).await? {
            transaction.publish(Event::RaceChanged(Box::new(next)));
        }
    }
    transaction.publish(Event::RaceChanged(Box::new(race)));
    Ok(())
}

fn if_over(services: &Services, state: &State, id: RaceId) -> Option<Race> {
    let race = with_finishers(state, state.races.get(id)?.clone());
    race.is_over(services.now()).then_some(race)
}

fn is_running_here(state: &State, race: RaceId, player: PlayerId) -> bool {
    let attempt = state.games.attempt_at(race, player);
    attempt.is_some_and(|record| state.games.ours(record.id).is_some())
}

fn log_failure(race: RaceId, result: Result<(), StoreError>) {
    if let Err(error) = result {
        tracing::debug!(%race, %error, "cannot settle a race yet");
    }
}

/// A game that is stored as ended tells the other servers that all its moves are there.
async fn end_and_save_games(services: &Services, race: &Race) -> Result<(), StoreError> {
    let players: Vec<_> = race.players().collect();
    for &player in &players {
        let mut state = services.state();
        let attempt = state.games.attempt_at(race.id, player);
        let running = attempt
            .filter(|record| !record.ended)
            .map(|record| record.id);
        if let Some(game) = running.filter(|&game| state.games.ours(game).is_some()) {
            state.games.end(game);
        }
    }
    save::save_players(services, &players).await
}

fn may_have_unsaved_moves(services: &Services, game: &StoredGame) -> bool {
    let peers = &services.state().peers;
    let is_open_elsewhere = game.holder.is_some_and(|server| peers.is_alive(server));
    is_open_elsewhere && !game.record.ended
}
