//! Asking for a race of two, and accepting another's offer.

use super::{pairing, place};
use crate::cluster::{Event, Transaction};
use crate::model::id::{PlayerId, RaceId, ServerId};
use crate::model::name::Name;
use crate::model::offer::Offer;
use crate::model::race::running::{CALL_OFFS_COUNT_FOR, next_rated_race_at};
use crate::model::time::Timestamp;
use crate::service::error::RequestError;
use crate::service::session::PlayerSession;
use crate::service::{State, account, blocks};
use crate::store::LockKey;

/// On the whole site. Nearly all would be invitations, since the others are soon paired.
const MAX_OFFERS: usize = 1000;
/// An offer to anyone is shown on this many of the site's boards.
const AUDIENCE: usize = 24;
/// And on this many of each server's, however many servers there are.
const MIN_AUDIENCE_HERE: usize = 3;

/// Another player's offer, as a board shows it.
#[derive(Clone, Debug)]
pub(crate) struct ShownOffer {
    pub offer: Offer,
    pub name: Name,
}

/// How a player's own offer stands.
pub(crate) enum OfferStatus {
    Open,
    /// This race is counting down or running.
    Paired(RaceId),
    /// It has ended without a race.
    Closed,
}

/// Offers a race to anyone, or to one player. [`status`] says what comes of it.
pub(crate) async fn ask(
    session: &PlayerSession,
    invited: Option<PlayerId>,
) -> Result<(), RequestError> {
    let services = session.services();
    place::check_not_running(services, session.player())?;
    if let Some(invited) = invited {
        check_may_invite(session, invited).await?;
    }
    let permit = place::permit_new_race(session)?;
    let (mut transaction, own) = begin(session, invited).await?;
    if let Some(rival) = pairing::rival_for(services, &own) {
        pairing::pair(services, &mut transaction, &rival, &own).await?;
    } else if services.state().offers.count() < MAX_OFFERS {
        transaction.publish(Event::OfferMade(own));
    } else {
        return Err(RequestError::TooManyOffers);
    }
    transaction.commit().await?;
    permit.spend();
    Ok(())
}

/// Starts the race that was on offer, whatever the two ratings are.
pub(crate) async fn accept(session: &PlayerSession, shown: Offer) -> Result<RaceId, RequestError> {
    let services = session.services();
    let permit = place::permit_new_race(session)?;
    let (mut transaction, own) = begin(session, shown.invited.map(|_| shown.asker)).await?;
    let offer = services.state().offers.of(shown.asker);
    let is_open = |offer: &Offer| {
        offer.invited == shown.invited
            && offer.may_be_accepted_by(own.asker)
            && own.may_be_accepted_by(offer.asker)
            && pairing::is_asker_waiting(services, &services.state(), offer)
    };
    let offer = offer.filter(is_open).ok_or(RequestError::OfferGone)?;
    let race = pairing::pair(services, &mut transaction, &offer, &own).await?;
    transaction.commit().await?;
    permit.spend();
    Ok(race)
}

/// Takes the player's offer back, unless it has been accepted by now.
pub(crate) async fn withdraw(session: &PlayerSession) -> Result<(), RequestError> {
    let services = session.services();
    let offer = services.state().offers.of(session.player());
    if let Some(offer) = offer {
        pairing::close(services, &offer).await?;
    }
    Ok(())
}

pub(crate) fn status(session: &PlayerSession) -> OfferStatus {
    let now = session.services().now();
    let state = session.services().state();
    match state.races.run_by(session.player(), now) {
        Some(race) => OfferStatus::Paired(race.id),
        None if state.offers.of(session.player()).is_some() => OfferStatus::Open,
        None => OfferStatus::Closed,
    }
}

/// An invitation to the player, or else an offer to anyone if the session `takes_any`.
pub(crate) fn on_offer(session: &PlayerSession, takes_any: bool) -> Option<ShownOffer> {
    let services = session.services();
    let mut state = services.state();
    if state.offers.count() == 0 || services.is_draining() {
        return None;
    }
    // The player may have left a race whose clock is still running.
    if state
        .races
        .run_by(session.player(), services.now())
        .is_some()
    {
        return None;
    }
    let mut offer = state.offers.invitation_to(session.player());
    if offer.is_none() && takes_any {
        let max_audience = audience_here(&state);
        offer = state
            .offers
            .show(session.id(), session.player(), max_audience);
    }
    offer.map(|offer| ShownOffer {
        name: state.players.name(offer.asker),
        offer,
    })
}

/// Adds a committed offer to memory, and wakes some who may want it.
pub(in crate::service) fn post(state: &mut State, offer: Offer) {
    let invited = offer.invited;
    state.close_offer(offer.asker);
    state.offers.add(offer);
    match invited {
        Some(invited) => state.sessions.wake_player(invited),
        // Some of those who are woken will not be on a board.
        None => state.sessions.wake_sample(2 * audience_here(state)),
    }
}

/// For a server that has missed events, which are all that is stored of offers. It cannot know
/// whether another server's offer is still open. One of its own is, unless its asker is in a race.
pub(in crate::service) fn close_doubtful(state: &mut State, here: ServerId, now: Timestamp) {
    for asker in state.offers.askers() {
        let is_ours = state
            .offers
            .of(asker)
            .is_some_and(|offer| offer.server == here);
        if !is_ours || state.races.run_by(asker, now).is_some() {
            state.close_offer(asker);
        }
    }
}

fn audience_here(state: &State) -> usize {
    MIN_AUDIENCE_HERE.max(AUDIENCE / (1 + state.peers.count()))
}

/// Starts a transaction that holds every offer, and gives the one that the player would make.
async fn begin(
    session: &PlayerSession,
    invited: Option<PlayerId>,
) -> Result<(Transaction<'_>, Offer), RequestError> {
    let services = session.services();
    let player = session.player();
    let now = services.now();
    let mut transaction = place::begin(session, None).await?;
    let sql = transaction.sql();
    if invited.is_none() {
        let call_offs = sql.call_offs(player, now - CALL_OFFS_COUNT_FOR).await?;
        if let Some(at) = next_rated_race_at(&call_offs).filter(|&at| now < at) {
            return Err(RequestError::CalledOffOften(at - now));
        }
    }
    let rating = sql.rating(player, now).await?;
    let avoids = sql.avoided_by(player).await?;
    transaction.lock(LockKey::Offers).await?;
    let offer = Offer {
        asker: player,
        invited,
        strength: rating.unwrap_or_default().strength,
        server: services.cluster.server(),
        session: session.id(),
        made_at: services.now(),
        avoids: avoids.into(),
    };
    Ok((transaction, offer))
}

/// A private player gets the same refusal whether or not they are here.
async fn check_may_invite(session: &PlayerSession, invited: PlayerId) -> Result<(), RequestError> {
    let services = session.services();
    if invited == session.player() {
        return Err(RequestError::OwnInvitation);
    }
    let theirs = services.state().offers.of(invited);
    if theirs.is_some_and(|offer| offer.invited == Some(session.player())) {
        return Ok(());
    }
    let name = session.viewer().name_of(invited);
    if blocks::list(session)
        .await?
        .iter()
        .any(|it| it.player == invited)
    {
        return Err(RequestError::Blocking(name));
    }
    let is_private = services.state().players.is_private(invited);
    if is_private || !account::preferences_of(services, invited).await?.offers {
        return Err(RequestError::NoInvitations(name));
    }
    if place::check_not_running(services, invited).is_err() {
        return Err(RequestError::Racing(name));
    }
    let is_here = !services.state().sessions.ids_of(invited).is_empty();
    if !is_here
        && services
            .cluster
            .games_open_elsewhere(invited)
            .await?
            .is_empty()
    {
        return Err(RequestError::Absent(name));
    }
    let counted = services
        .admission
        .lock()
        .count_invitation(session.player(), services.now());
    counted.map_err(|_| RequestError::TooManyOffers)
}
