//! Noticing the outages that only this server can know of. Other servers notice its death.

use std::time::{Duration, Instant};

use crate::model::id::RaceId;
use crate::model::presence::LEASE_LENGTH;
use crate::model::race::{Entrant, Race};
use crate::model::time::Millis;
use crate::service::{Services, State};

/// A server that has stood still for this long has kept its runners from playing.
const LONGEST_STALL: Duration = Duration::from_millis(LEASE_LENGTH as u64);

/// Cuts the races whose runners could not play here: because this server stood still or is shutting
/// down, or because their games are in a database that is out of reach. Call it several times a
/// second.
pub(in crate::service) fn note(services: &Services) {
    let mut state = services.state();
    let last_seen_running = std::mem::replace(&mut state.seen_running_at, Instant::now());
    let stall = Some(last_seen_running.elapsed()).filter(|&gap| gap >= LONGEST_STALL);
    let now = services.now();
    let has_stopped = stall.is_some() || services.is_closing();
    if !has_stopped && !state.peers.has_lost_lease(now) {
        return;
    }
    let since = now - stall.unwrap_or_default().as_millis() as Millis;
    let was_kept_out = |race: &Race, entrant: &Entrant| {
        entrant.server == services.cluster.server()
            && race.is_run_by(entrant.player, since)
            && (has_stopped || !has_game_here(&state, race, entrant))
    };
    let is_cut = |race: &&Race| race.entrants.iter().any(|it| was_kept_out(race, it));
    let races = state.races.all().filter(|race| !race.was_cut);
    for race in Vec::<RaceId>::from_iter(races.filter(is_cut).map(|race| race.id)) {
        cut(&mut state, race);
    }
}

pub(super) fn cut(state: &mut State, race: RaceId) {
    tracing::warn!(%race, "an outage has cut a race, which will not count");
    state.races.mark_cut(race);
    state.race_changed(race);
}

fn has_game_here(state: &State, race: &Race, entrant: &Entrant) -> bool {
    let attempt = state.games.attempt_at(race.id, entrant.player);
    attempt.is_some_and(|record| state.games.ours(record.id).is_some())
}
