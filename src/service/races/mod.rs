//! Races. Each change reads a race under its lock, applies a step of the model, and writes it back.
//! A player is in one race at a time: they have one offer, one place in a lobby, or one run.

pub(super) mod advance;
pub(super) mod draft;
pub(crate) mod events;
pub(crate) mod ghosts;
pub(crate) mod leagues;
pub(crate) mod lobby;
pub(crate) mod offers;
pub(crate) mod results;
pub(crate) mod running;
#[cfg(test)]
mod simulation;

use self::draft::{Draft, Needs, take_step};
use super::error::RequestError;
use super::play::latest::Latest;
use super::session::{PlayerSession, Viewer};
use super::site::admission::{self, NewGamePermit};
use super::subscription::Subscription;
use super::{Result, Services, accounts};
use crate::cluster::{Changes, Event};
use crate::model::id::{PlayerId, RaceId};
use crate::model::play::{RankStatus, Topic};
use crate::model::races::{Race, Runner, StartedRound};
use crate::model::time::Timestamp;
use crate::store::{LockKey, StoreError};
use crate::text::Message;

const MAX_TRIES: usize = 3;

/// Subscribes a watcher to a race. Unlike [`subscribe`], this holds no place in a lobby.
pub(crate) fn watch(session: &PlayerSession, race: RaceId) -> Subscription {
    Subscription::as_onlooker(session, Topic::Race(race))
}

/// Subscribes an entrant to a race. The subscription holds their place in its lobby.
pub(crate) fn subscribe(session: &PlayerSession, race: RaceId) -> Subscription {
    Subscription::new(session, Topic::Race(race))
}

/// Whether the player has an offer, or is in a race that is not settled.
pub(super) fn is_entered(services: &Services, player: PlayerId) -> bool {
    let engagement = services.engagement(player);
    engagement.offer.is_some() || engagement.is_unsettled
}

/// Returns a race that is in memory: one that is on, is being shown, or has only just ended.
pub(crate) fn current(viewer: Viewer, id: RaceId) -> Option<Race> {
    viewer.services().core.race(id)
}

/// Brings a screen's copy of a race and its runners up to date.
pub(crate) fn catch_up(viewer: Viewer, race: &mut Race, runners: &mut Vec<Runner>) {
    viewer
        .services()
        .core
        .catch_up_with_race(race, runners, viewer.services().now());
}

/// Applies one step to a race. Returns `None` if the race is gone.
async fn change<T: Send + 'static>(
    services: &Services,
    id: RaceId,
    step: impl Fn(&mut Race, Timestamp) -> T + Send + Sync + 'static,
) -> Result<Option<T>, StoreError> {
    let step = move |draft: &mut Draft| {
        let mut race = draft.race(id)?;
        let answer = step(&mut race, draft.now);
        draft.put(race);
        Some(answer)
    };
    take_step(services, LockKey::Race(id).into(), step).await
}

/// Lets a player's request for a step in: there must be room for it, and it counts against their rate limit.
fn admit(session: &PlayerSession) -> Result<()> {
    session.services().batchers.race_steps.check_room()?;
    admission::count_change(session)
}

/// Stores races. A round that has started or ended also moves its room's schedule on.
async fn put(changes: &mut Changes, races: &[Race], now: Timestamp) -> Result<(), StoreError> {
    changes.sql().put_races(races).await?;
    for race in races {
        let (Some(round), Some(end)) = (race.round(), race.ends_at()) else {
            continue;
        };
        let started = StartedRound {
            evening: round.evening,
            number: round.number,
            ends_at: race.outcome.map_or(end, |_| end.min(now)),
        };
        if changes.sql().note_round(round.schedule, started).await? {
            changes.publish(Event::SiteChanged);
        }
    }
    Ok(())
}

/// Sends every server these races as they are now stored, together with the next race of each room.
pub(super) async fn publish_results(
    services: &Services,
    changes: &mut Changes,
    ids: &[RaceId],
) -> Result<(), StoreError> {
    let current = ids
        .iter()
        .copied()
        .filter(|&id| services.core.race(id).is_some());
    let races = changes.sql().races(&Vec::from_iter(current)).await?;
    let rooms: Vec<_> = races
        .iter()
        .filter_map(|race| race.room().cloned())
        .collect();
    let mut next = changes.sql().races_in_rooms(&rooms).await?;
    next.retain(|race| !ids.contains(&race.id));
    // Without the locks, this could publish a lobby as it was before another server changed it.
    let next: Vec<_> = next.iter().map(|race| race.id).collect();
    changes
        .sql()
        .lock(&Vec::from_iter(next.iter().copied().map(LockKey::Race)))
        .await?;
    let next = changes.sql().races(&next).await?;
    for race in next.into_iter().chain(races) {
        changes.publish(Event::Race(Box::new(race)));
    }
    Ok(())
}

/// Takes a step in which the player enters a new race. They are known to be free for it, and the step calls
/// [`Draft::free`] unless it refuses. With [`LockKey::Offers`] among `locks`, it can also ask for a rival.
async fn enter_with<T: Send + 'static>(
    session: &PlayerSession,
    locks: &[LockKey],
    step: impl Fn(&mut Draft) -> Result<T> + Clone + Send + Sync + 'static,
) -> Result<T> {
    let (services, player) = (session.services(), session.player());
    check_not_running(services, player)?;
    admit(session)?;
    accounts::store_newcomer(services, player, Some(session.address())).await?;
    // Taking the locks may show a lobby or an offer that memory did not have, whose lock is then needed too.
    for _ in 0..MAX_TRIES {
        let known = services.engagement(player);
        let mut needs = Needs {
            locks: [locks, &[LockKey::Player(player)]].concat(),
            entrant: Some(player),
            asker: locks.contains(&LockKey::Offers).then_some(player),
        };
        needs
            .locks
            .extend(known.lobby.map(|(lobby, _)| LockKey::Race(lobby)));
        needs.locks.extend(known.offer.map(|_| LockKey::Offers));
        let step = step.clone();
        let if_free = move |draft: &mut Draft| {
            draft.services.core.registration(player)?;
            Some(draft.check_free(player).and_then(|()| step(draft)))
        };
        match take_step(services, needs, if_free).await? {
            Some(Err(RequestError::Contested)) => {}
            Some(answer) => return answer,
            None => return Err(session.why_gone()),
        }
    }
    Err(RequestError::Contested)
}

/// Counts a player's request for a race as a new game of their address, and refuses it on a server
/// that is draining. The race itself starts later, in [`offers`] or in [`advance`].
fn permit_new_race(session: &PlayerSession) -> Result<NewGamePermit> {
    let services = session.services();
    if services.is_draining() {
        return Err(RequestError::Draining);
    }
    admission::permit_new_game(services, session.address())
}

/// Refuses a format or an event while a server of an older release is running, since that would run
/// the race by the wrong rules. The database keeps such a server from coming back.
pub(super) async fn check_servers_know_formats(services: &Services) -> Result<()> {
    if services.cluster.is_shared()
        && services
            .store
            .read()
            .await?
            .has_server_without_formats()
            .await?
    {
        return Err(RequestError::refused(Message::ErrorOlderServer));
    }
    Ok(())
}

async fn running_challenge(services: &Services, player: PlayerId) -> Option<RaceId> {
    let games = Latest::of(services, player).games_in_progress().await;
    let mut challenges = games
        .iter()
        .filter(|it| it.rank_status == RankStatus::Challenge);
    challenges.find_map(|record| record.kind.race())
}

fn check_not_running(services: &Services, player: PlayerId) -> Result<()> {
    match services.engagement(player).running {
        Some(race) => Err(RequestError::InRace(race)),
        None => Ok(()),
    }
}
