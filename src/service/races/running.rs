//! Running in a race or a challenge: opening one's game, resigning, and saying "good game".

use super::change;
use super::draft::{Draft, Needs, take_step};
use crate::cluster::Event;
use crate::model::id::{PlayerId, RaceId};
use crate::model::play::{GameSlot, RankStatus};
use crate::model::races::{COUNTDOWN, Race};
use crate::model::time::Timestamp;
use crate::service::Result;
use crate::service::error::RequestError;
use crate::service::play::{self, GameLease, NewGame, history};
use crate::service::session::PlayerSession;
use crate::service::site::admission;
use crate::service::{Services, races};
use crate::store::StoreError;

/// Returns the race in which the player's clock is running, or is about to.
pub(crate) fn own_race(session: &PlayerSession) -> Option<RaceId> {
    session.services().engagement(session.player()).running
}

/// Returns the race that the player is running as a challenge, if that is the game that they opened
/// last.
pub(crate) async fn own_challenge(session: &PlayerSession) -> Option<RaceId> {
    // If the database is away, opening any game says so.
    let record = history::last_game(session).await.ok()??;
    let is_running = !record.is_over(session.services().now());
    let is_challenge = record.rank_status == RankStatus::Challenge;
    record.kind.race().filter(|_| is_running && is_challenge)
}

/// Opens an entrant's game. Returns `None` if their run is over.
pub(crate) async fn open_game(session: &PlayerSession, race: &Race) -> Result<Option<GameLease>> {
    let services = session.services();
    let player = session.player();
    let here = services.cluster.server();
    let is_elsewhere = race.entrant(player).is_some_and(|own| own.server != here);
    if is_elsewhere && own_race(session) == Some(race.id) {
        // A runner could otherwise void their race by coming to a server that is about to stop.
        if services.is_draining() {
            return Err(RequestError::Draining);
        }
        admission::count_change(session)?;
        change(services, race.id, move |race, now| {
            race.move_runner(player, here, now)
        })
        .await?;
    }
    let Some(start) = race
        .starts_at
        .filter(|_| own_race(session) == Some(race.id))
    else {
        return Ok(None);
    };
    let opened = open(session, race, start, RankStatus::Ranked).await;
    if matches!(opened, Err(RequestError::Unavailable | RequestError::Busy)) {
        services.core.cut_race(race.id);
    }
    opened.map(Some)
}

/// Opens the player's one run against the ghosts of a race that they did not enter.
pub(crate) async fn open_challenge(session: &PlayerSession, race: &Race) -> Result<GameLease> {
    let services = session.services();
    let mut permit = None;
    if races::running_challenge(services, session.player()).await != Some(race.id) {
        permit = Some(races::permit_new_race(session)?);
        let player = session.player();
        let free = move |draft: &mut Draft| {
            draft.free(player, None);
            Ok(())
        };
        races::enter_with(session, &[], free).await?;
    }
    let start = services.now() + COUNTDOWN;
    let lease = open(session, race, start, RankStatus::Challenge).await?;
    if let Some(permit) = permit {
        permit.spend();
    }
    Ok(lease)
}

pub(crate) async fn resign(session: &PlayerSession) -> Result<()> {
    races::admit(session)?;
    Ok(resign_for(session.services(), session.player()).await?)
}

/// Resigns a player's race. It does nothing if they are in none.
pub(in crate::service) async fn resign_for(
    services: &Services,
    player: PlayerId,
) -> Result<(), StoreError> {
    if let Some(id) = services.engagement(player).running {
        change(services, id, move |race, now| race.resign(player, now)).await?;
    }
    Ok(())
}

/// Says "good game" to the others in a race, once. It is all that runners can say to each other.
pub(crate) async fn say_good_game(session: &PlayerSession, id: RaceId) -> Result<()> {
    races::admit(session)?;
    let player = session.player();
    let step = move |draft: &mut Draft| draft.publish(Event::GoodGame { race: id, player });
    Ok(take_step(session.services(), Needs::default(), step).await?)
}

async fn open(
    session: &PlayerSession,
    race: &Race,
    starts_at: Timestamp,
    rank_status: RankStatus,
) -> Result<GameLease> {
    let clock = session.services().clock();
    clock.keep_steady_until(starts_at + race.format.length());
    let new_game = NewGame {
        slot: GameSlot::race(race.id, race.format),
        seed: race.seed,
        starts_at,
        rank_status,
    };
    play::open(session, new_game).await
}
