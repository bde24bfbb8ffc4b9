//! Races: following one as it runs, and running in it.
//!
//! The database holds each race's entrants and start time, so the runners may be on any servers.

pub(crate) mod ghosts;
pub(crate) mod lobby;
pub(crate) mod offers;
pub(super) mod pairing;
pub(crate) mod results;
mod scoring;
pub(super) mod settle;

use super::error::RequestError;
use super::play::{self, GameLease, NewGame};
use super::session::PlayerSession;
use super::subscription::Subscription;
use super::viewer::Viewer;
use super::{Services, State, admission, history};
use crate::cluster::{Event, Transaction};
use crate::model::id::{PlayerId, RaceId};
use crate::model::race::{COUNTDOWN, RACE_LENGTH, Race};
use crate::model::record::{GameKind, GameSlot, RankStatus};
use crate::model::room::Room;
use crate::model::runner::{Runner, RunnerRole};
use crate::model::time::{Millis, SECOND, Timestamp};
use crate::model::topic::Topic;
use crate::store::StoreError;

/// Another server, whose clock may be ahead by this much, can have set a race's start.
const CLOCK_TOLERANCE: Millis = SECOND;

pub(crate) fn subscribe(session: &PlayerSession, race: RaceId) -> Subscription {
    Subscription::new(session, Topic::Race(race))
}

/// A race that is on, or only just over.
pub(crate) fn current(viewer: Viewer, id: RaceId) -> Option<Race> {
    viewer.services().state().races.get(id).cloned()
}

/// The race that is counting down or running for this player, if their board is not blocked.
pub(crate) fn unfinished(session: &PlayerSession) -> Option<Race> {
    let services = session.services();
    unfinished_of(&services.state(), session.player(), services.now())
}

fn unfinished_of(state: &State, player: PlayerId, now: Timestamp) -> Option<Race> {
    let entered = state.races.entered_by(player);
    let begun = entered.filter(|race| race.has_countdown_begun(now + CLOCK_TOLERANCE));
    let mut begun = begun.map(|race| with_finishers(state, race.clone()));
    begun.find(|race| !race.is_over(now) && race.entrant(player).is_some_and(|own| !own.finished))
}

/// Tells the others in a race, once. It is all that runners can say to each other.
pub(crate) async fn say_good_game(session: &PlayerSession, id: RaceId) -> Result<(), RequestError> {
    admission::count_change(session)?;
    let mut transaction = session.services().begin().await?;
    transaction.publish(Event::GoodGame(id, session.player()));
    Ok(transaction.commit().await?)
}

/// The race that the player is running as a challenge, if that is the game that they opened last.
pub(crate) async fn unfinished_challenge(session: &PlayerSession) -> Option<RaceId> {
    // If the database is away, opening any game says so.
    let record = history::last_game(session).await.ok()??;
    let is_running = !record.is_over(session.services().now());
    let is_challenge = record.rank_status == RankStatus::Challenge;
    record.kind.race().filter(|_| is_running && is_challenge)
}

/// No race begins on a server that is draining, and each counts as a new game of its address.
fn permit_new_race(session: &PlayerSession) -> Result<admission::NewGamePermit, RequestError> {
    let services = session.services();
    if services.is_draining() {
        return Err(RequestError::Draining);
    }
    admission::permit_new_game(services, session.address())
}

/// Opens the player's game: in the race itself if they entered it, and as a challenger if not.
pub(crate) async fn open_game(
    session: &PlayerSession,
    race: &Race,
) -> Result<GameLease, RequestError> {
    let has_entered = race.entrant(session.player()).is_some();
    let mut permit = None;
    if !has_entered && unfinished_challenge(session).await != Some(race.id) {
        permit = Some(permit_new_race(session)?);
    }
    let (starts_at, rank_status) = match race.starts_at {
        Some(start) if has_entered => (start, RankStatus::Ranked),
        _ => (session.services().now() + COUNTDOWN, RankStatus::Challenge),
    };
    let clock = session.services().clock();
    clock.keep_steady_until(starts_at + RACE_LENGTH);
    let slot = GameSlot::classic(GameKind::Race(race.id));
    let new_game = NewGame {
        slot,
        seed: race.seed,
        starts_at,
        rank_status,
    };
    let lease = play::open(session, new_game).await?;
    if let Some(permit) = permit {
        permit.spend();
    }
    Ok(lease)
}

/// Updates a race, and gives `runners` one for each entrant, in the same order. One whose game is
/// not in memory stays as they were. Those who were erased after the end follow, with no names.
pub(crate) fn catch_up(viewer: Viewer, race: &mut Race, runners: &mut Vec<Runner>) {
    let state = viewer.services().state();
    match state.races.get(race.id) {
        Some(current) => race.clone_from(current),
        // A lobby is deleted when its last entrant leaves.
        None if race.starts_at.is_none() => race.entrants.clear(),
        None => {}
    }
    let earlier = std::mem::replace(runners, Vec::with_capacity(race.entrants.len()));
    for index in 0..race.entrants.len() {
        let player = race.entrants[index].player;
        let name = state.players.name(player);
        let runner = if let Some(record) = state.games.attempt_at(race.id, player) {
            race.entrants[index].finished |= record.ended;
            Runner::of(record, name)
        } else if let Some(known) = earlier.iter().find(|runner| runner.is(player)) {
            Runner {
                name,
                ..known.clone()
            }
        } else {
            Runner::at_start(RunnerRole::Entrant(player), name, race)
        };
        runners.push(runner);
    }
    if race.is_settled {
        let is_erased = |runner: &&Runner| {
            runner
                .player()
                .is_none_or(|player| !state.players.is_known(player))
        };
        let erased = earlier.iter().filter(is_erased);
        runners.extend(erased.map(|runner| Runner::erased(runner.game, runner.scored_after)));
    }
}

async fn write_race(transaction: &mut Transaction<'_>, race: Race) -> Result<(), StoreError> {
    transaction.sql().put_race(&race).await?;
    transaction.publish(Event::RaceChanged(Box::new(race)));
    Ok(())
}

/// Refuses a room whose name holds a blocked word, or that an admin has hidden.
fn check_room_is_open(services: &Services, room: &Room) -> Result<(), RequestError> {
    if services.settings().blocks(&room.to_string()) {
        return Err(RequestError::NameBlocked);
    }
    if services.state().hidden_rooms.contains(room) {
        return Err(RequestError::RoomHidden);
    }
    Ok(())
}

fn is_blocked(services: &Services, room: Option<&Room>) -> bool {
    room.is_some_and(|room| check_room_is_open(services, room).is_err())
}

/// Refuses a race that is unknown, or is not over.
async fn read_finished(services: &Services, id: RaceId) -> Result<Race, RequestError> {
    let stored = services.store.read().await?.race(id).await?;
    let stored = stored.ok_or(RequestError::UnknownRace)?;
    let race = with_finishers(&services.state(), stored);
    if !race.is_over(services.now()) {
        return Err(RequestError::RaceNotOver);
    }
    Ok(race)
}

/// Marks the entrants whose boards have blocked since the race was read.
pub(super) fn with_finishers(state: &State, mut race: Race) -> Race {
    for entrant in &mut race.entrants {
        let record = state.games.attempt_at(race.id, entrant.player);
        entrant.finished |= record.is_some_and(|record| record.ended);
    }
    race
}
