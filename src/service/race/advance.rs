//! Taking the steps of a race that no player asks for, from freeing a place to settling it.
//!
//! A server first tries each step on its copy in memory, and goes to the database only if that
//! changes the race. The outcome, the results and the ratings are one transaction, so a race counts
//! exactly once, whichever servers try and whenever they crash.

use std::time::Duration;

use tokio::time::{sleep, timeout};

use super::{change, outages, scoring};
use crate::model::id::{GameId, PlayerId, RaceId, ServerId};
use crate::model::race::running::ServerReport;
use crate::model::race::{Race, RacePhase};
use crate::model::race_result::RaceOutcome;
use crate::model::record::GameRecord;
use crate::model::topic::Topic;
use crate::service::{Services, State, save};
use crate::store::{LockKey, StoreError, StoredGame};

/// Of the races that memory does not have, this many are settled in one round.
const PAST_RACES_AT_ONCE: usize = 50;
/// How long a reader waits for a race that has just ended.
const LONGEST_WAIT: Duration = Duration::from_secs(2);
const CHECK_EVERY: Duration = Duration::from_millis(20);

/// Takes the steps that are due for the races in memory.
pub(in crate::service) async fn advance_current(services: &Services) {
    outages::note(services);
    let is_oldest = services.is_oldest();
    let active = services.state().races.active();
    for id in active {
        end_runs(services, id);
        if is_due(services, id, is_oldest) {
            log_failure(id, advance(services, id).await);
        }
        tokio::task::coop::consume_budget().await;
    }
}

/// Settles races that ended long before any server started. Says whether there may be more.
pub(in crate::service) async fn advance_past(services: &Services) -> Result<bool, StoreError> {
    if !services.is_oldest() {
        return Ok(false);
    }
    let mut sql = services.store.read_briefly().await?;
    let races = sql
        .unsettled_races(services.now(), PAST_RACES_AT_ONCE)
        .await?;
    drop(sql);
    for &id in &races {
        if services.state().races.get(id).is_none() {
            log_failure(id, advance(services, id).await);
        }
    }
    Ok(races.len() == PAST_RACES_AT_ONCE)
}

/// Waits briefly for those of a player's races that are over to be settled.
pub(in crate::service) async fn wait_for_races_of(services: &Services, player: PlayerId) {
    let is_ending = |race: &Race| race.phase(services.now()) == RacePhase::Ending;
    let waiting = async {
        while services.state().races.entered_by(player).any(is_ending) {
            sleep(CHECK_EVERY).await;
        }
    };
    let _ = timeout(LONGEST_WAIT, waiting).await;
}

/// Saves this server's games in a race, reports to it, and counts it if that settles it. A void race
/// is counted again, since it did not wait for all its moves.
pub(super) async fn advance(services: &Services, id: RaceId) -> Result<(), StoreError> {
    let known = services.state().races.get(id).cloned();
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
    let report = report(services, &services.state(), &race, &games);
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
        services.state().races.mark_wound_up(id);
    }
    Ok(())
}

/// Ends this server's games of the runners who are out, and all of them once the race is over.
fn end_runs(services: &Services, id: RaceId) {
    let mut state = services.state();
    let Some(race) = state.races.get(id) else {
        return;
    };
    let is_over = |record: &&GameRecord| !race.is_run_by(record.player, services.now());
    let over = unsaved_runs(&state, race).filter(is_over);
    for game in Vec::<GameId>::from_iter(over.map(|record| record.id)) {
        state.end_game(game);
    }
}

/// The oldest server tends every race, and the others those that concern them.
fn is_due(services: &Services, id: RaceId, is_oldest: bool) -> bool {
    let here = services.cluster.server();
    let mut state = services.state();
    let Some(race) = state.races.get(id) else {
        return false;
    };
    let has_part = race.awaited.contains(&here)
        || race.entrants.iter().any(|entrant| entrant.server == here)
        || state.topics.is_followed(Topic::Race(id));
    match race.outcome {
        Some(RaceOutcome::Void) if has_part => true,
        Some(_) => {
            state.races.mark_wound_up(id);
            false
        }
        None if has_part || is_oldest => {
            let expected = ServerReport {
                has_saved_runs: unsaved_runs(&state, race).all(|record| record.ended),
                ..report(services, &state, race, &[])
            };
            let mut next = race.clone();
            change::gather(services, &state, &mut next);
            next.advance(&expected, services.now());
            next != *race || state.races.has_unsaved_cut(id)
        }
        None => false,
    }
}

fn report(services: &Services, state: &State, race: &Race, stored: &[StoredGame]) -> ServerReport {
    let here = services.cluster.server();
    let is_alive = |server: ServerId| server == here || state.peers.is_alive(server);
    let is_open_elsewhere = |game: &&StoredGame| {
        !game.record.ended && game.holder.is_some_and(|it| it != here && is_alive(it))
    };
    let open_elsewhere = stored.iter().filter(is_open_elsewhere);
    ServerReport {
        server: here,
        dead: race
            .awaited
            .iter()
            .copied()
            .filter(|&it| !is_alive(it))
            .collect(),
        may_stop_waiting: state.peers.trusts_leases(services.now()),
        has_saved_runs: unsaved_runs(state, race).next().is_none(),
        open_elsewhere: open_elsewhere.map(|game| game.record.player).collect(),
    }
}

/// The entrants' games on this server that have moves to come, or moves that are not saved.
fn unsaved_runs<'a>(state: &'a State, race: &'a Race) -> impl Iterator<Item = &'a GameRecord> {
    state.games.in_race(race.id).filter(|record| {
        let is_unsaved = !record.ended || state.games.is_unsaved(record.id);
        is_unsaved && state.games.ours(record.id).is_some() && race.entrant(record.player).is_some()
    })
}

fn log_failure(race: RaceId, result: Result<(), StoreError>) {
    if let Err(error) = result {
        tracing::debug!(%race, %error, "cannot advance a race yet");
    }
}
