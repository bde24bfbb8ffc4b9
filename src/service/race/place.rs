//! A player is in one race at a time: they have one offer, one place in a lobby, or one clock.
//!
//! Each is taken under the player's lock, in a transaction that has checked for the others. An offer
//! becomes a clock under the lock on offers, and a place under that of its race.

use super::change::change;
use crate::cluster::{Event, Transaction};
use crate::model::id::{PlayerId, RaceId};
use crate::model::race::Race;
use crate::model::record::RankStatus;
use crate::model::room::Room;
use crate::service::admission::{self, NewGamePermit};
use crate::service::error::RequestError;
use crate::service::latest::Latest;
use crate::service::session::PlayerSession;
use crate::service::{Services, account};
use crate::store::LockKey;

/// Starts a transaction in which the player is free for a new race. Their offer is closed with it,
/// and they have left any lobby but that of `room`.
pub(super) async fn begin<'a>(
    session: &'a PlayerSession,
    room: Option<&Room>,
) -> Result<Transaction<'a>, RequestError> {
    let services = session.services();
    let player = session.player();
    let other_lobby = || {
        let (id, its_room) = services.engagement(player).lobby?;
        (Some(&its_room) != room).then_some(id)
    };
    check_not_running(services, player)?;
    if let Some(challenge) = running_challenge(services, player).await {
        return Err(RequestError::InChallenge(challenge));
    }
    if let Some(lobby) = other_lobby() {
        let leave = |race: &mut Race| race.gather(|it| it.player == player, services.now());
        change(services, lobby, leave).await?;
    }
    let mut transaction = account::begin_change(session).await?;
    if services.core.offer_of(player).is_some() {
        transaction.lock(LockKey::Offers).await?;
        transaction.publish(Event::OfferClosed { player });
    }
    check_not_running(services, player)?;
    match other_lobby() {
        Some(_) => Err(RequestError::Contested),
        None => Ok(transaction),
    }
}

/// No race begins on a server that is draining, and each counts as a new game of its address.
pub(super) fn permit_new_race(session: &PlayerSession) -> Result<NewGamePermit, RequestError> {
    let services = session.services();
    if services.is_draining() {
        return Err(RequestError::Draining);
    }
    admission::permit_new_game(services, session.address())
}

pub(super) async fn running_challenge(services: &Services, player: PlayerId) -> Option<RaceId> {
    let games = Latest::of(services, player).games_in_progress().await;
    let mut challenges = games
        .iter()
        .filter(|it| it.rank_status == RankStatus::Challenge);
    challenges.find_map(|record| record.kind.race())
}

pub(super) fn check_not_running(services: &Services, player: PlayerId) -> Result<(), RequestError> {
    match services.engagement(player).running {
        Some(race) => Err(RequestError::InRace(race)),
        None => Ok(()),
    }
}
