//! Asking for a race of two, and pairing those who ask: with each other, or in the end with a house bot.
//!
//! Offers change only under [`LockKey::Offers`], and taking that lock brings memory up to date. So
//! no offer is paired twice, whichever servers try.

use std::sync::Arc;

use futures_util::future::join_all;

use super::draft::{Draft, take_step};
use crate::game::Seed;
use crate::model::id::{PlayerId, RaceId};
use crate::model::races::{
    Entrant, HouseBot, HouseRun, Offer, Race, RaceFormat, Strength, next_rated_race_at,
};
use crate::model::time::MINUTE;
use crate::service::error::RequestError;
use crate::service::session::PlayerSession;
use crate::service::{Result, Services, ShownOffer, accounts, coaching, friends, races};
use crate::store::{LockKey, StoreError};
use crate::text::Message;

/// The whole site has at most this many open offers. Nearly all would be invitations, since the
/// others are soon paired.
const MAX_OFFERS: usize = 1000;

/// How a player's own offer stands.
pub(crate) enum OfferStatus {
    Open,
    /// This race is counting down or running.
    Paired(RaceId),
    /// The offer has ended without a race.
    Closed,
}

/// Offers a race to anyone, or to one player. [`status`] tells whether a race has come of it.
pub(crate) async fn ask(session: &PlayerSession, invited: Option<PlayerId>) -> Result<()> {
    let services = session.services();
    races::check_not_running(services, session.player())?;
    if let Some(invited) = invited {
        check_may_invite(session, invited).await?;
    }
    let permit = races::permit_new_race(session)?;
    with_own_offer(session, invited, |draft, own| {
        let rival = draft.rival_for(&own);
        if rival.is_none() && draft.offer_count() >= MAX_OFFERS {
            return Err(RequestError::TooManyOffers);
        }
        draft.free(own.asker, None);
        match rival {
            Some(rival) => drop(pair(draft, &rival, &own)),
            None => draft.set_offer(own.asker, Some(own)),
        }
        Ok(())
    })
    .await?;
    permit.spend();
    Ok(())
}

/// Starts the race that was on offer, whatever the two ratings are.
pub(crate) async fn accept(session: &PlayerSession, shown: Offer) -> Result<RaceId> {
    let permit = races::permit_new_race(session)?;
    let invited = shown.invited.map(|_| shown.asker);
    let race = with_own_offer(session, invited, move |draft, own| {
        let is_open = |offer: &Offer| {
            offer.invited == shown.invited
                && offer.may_be_accepted_by(own.asker)
                && own.may_be_accepted_by(offer.asker)
                && draft.services.core.can_be_paired(offer, draft.now)
        };
        let offer = draft.offer_of(shown.asker).filter(is_open);
        let offer = offer.ok_or(RequestError::refused(Message::ErrorOfferGone))?;
        draft.free(own.asker, None);
        Ok(pair(draft, &offer, &own))
    })
    .await?;
    permit.spend();
    Ok(race)
}

/// Takes the player's offer back, unless it has been accepted by now.
pub(crate) async fn withdraw(session: &PlayerSession) -> Result<()> {
    let services = session.services();
    if let Some(offer) = services.core.offer_of(session.player()) {
        if_open(services, offer, close).await?;
    }
    Ok(())
}

pub(crate) fn status(session: &PlayerSession) -> OfferStatus {
    let own = session.services().engagement(session.player());
    match own.running {
        Some(race) => OfferStatus::Paired(race),
        None if own.offer.is_some() => OfferStatus::Open,
        None => OfferStatus::Closed,
    }
}

/// Returns an invitation to the player, or else an offer to anyone if the session `takes_any`.
pub(crate) fn on_offer(session: &PlayerSession, takes_any: bool) -> Option<ShownOffer> {
    let services = session.services();
    services
        .core
        .offer_to_show(session.id(), session.player(), takes_any, services.now())
}

/// Takes a step under the lock on offers, which gets the offer that the player would make.
async fn with_own_offer<T: Send + 'static>(
    session: &PlayerSession,
    invited: Option<PlayerId>,
    step: impl Fn(&mut Draft, Offer) -> Result<T> + Clone + Send + Sync + 'static,
) -> Result<T> {
    let (player, session_id) = (session.player(), session.id());
    let step = move |draft: &mut Draft| {
        let asker = draft.asker(player).ok_or(RequestError::Contested)?;
        let rated_at = next_rated_race_at(&asker.call_offs).filter(|&at| draft.now < at);
        if let Some(at) = rated_at.filter(|_| invited.is_none()) {
            let minutes = ((at - draft.now + MINUTE - 1) / MINUTE) as u64;
            return Err(RequestError::refused(
                Message::ErrorCalledOffOften.with("minutes", minutes),
            ));
        }
        let offer = Offer {
            asker: player,
            invited,
            strength: asker.strength,
            server: draft.services.cluster.server(),
            session: session_id,
            made_at: draft.now,
            avoids: asker.avoids.clone(),
        };
        step(draft, offer)
    };
    races::enter_with(session, &[LockKey::Offers], step).await
}

/// Checks that a player can be invited. The refusal for a private player does not reveal whether
/// they are online.
async fn check_may_invite(session: &PlayerSession, invited: PlayerId) -> Result<()> {
    let services = session.services();
    if invited == session.player() {
        return Err(RequestError::refused(Message::ErrorOwnInvitation));
    }
    let theirs = services.core.offer_of(invited);
    if theirs.is_some_and(|offer| offer.invited == Some(session.player())) {
        return Ok(());
    }
    let name = session.viewer().name_of(invited);
    if friends::blocked(session)
        .await?
        .iter()
        .any(|it| it.player == invited)
    {
        return Err(RequestError::refused(
            Message::NowBlocking.with("name", &name),
        ));
    }
    let is_private = services.directory.check_live_play(None, invited).is_err();
    if is_private || !accounts::preferences_of(services, invited).await?.offers {
        return Err(RequestError::refused(
            Message::ErrorNoInvitations.with("name", &name),
        ));
    }
    if races::check_not_running(services, invited).is_err() {
        return Err(RequestError::refused(
            Message::ErrorRacing.with("name", &name),
        ));
    }
    let is_here = services.core.is_connected(invited);
    if !is_here
        && services
            .cluster
            .games_open_elsewhere(invited)
            .await?
            .is_empty()
    {
        return Err(RequestError::refused(
            Message::ErrorAbsent.with("name", &name),
        ));
    }
    let counted = services
        .admission
        .lock()
        .count_invitation(session.player(), services.now());
    counted.map_err(|_| RequestError::TooManyOffers)
}

/// Does what has fallen due for each offer. Each server acts for its own askers.
pub(in crate::service) async fn advance_offers(services: &Services) {
    let mut offers = services.core.offers();
    offers.sort_by_key(|offer| (offer.made_at, offer.asker));
    let tend = async |offer: Offer| {
        let is_ours = offer.server == services.cluster.server();
        if is_ours && let Err(error) = advance(services, offer.clone()).await {
            tracing::debug!(%error, "cannot act on an offer");
        }
        services.core.drop_offer_if_stale(&offer, services.now());
    };
    join_all(offers.into_iter().map(tend)).await;
}

async fn advance(services: &Services, offer: Offer) -> Result<(), StoreError> {
    let has_ended = offer.ends_at() <= services.now();
    if !services.core.can_be_paired(&offer, services.now()) {
        if_open(services, offer, close).await
    } else if !services.core.rivals_for(&offer, services.now()).is_empty() {
        if_open(services, offer, pair_if_suited).await
    } else if has_ended && offer.invited.is_some() {
        if_open(services, offer, close).await
    } else if has_ended {
        pair_with_bot(services, offer).await
    } else {
        Ok(())
    }
}

/// Takes a step for an offer, unless that has been closed or replaced by then.
async fn if_open(
    services: &Services,
    offer: Offer,
    step: impl Fn(&mut Draft, &Offer) + Send + Sync + 'static,
) -> Result<(), StoreError> {
    let step = move |draft: &mut Draft| {
        if draft.offer_of(offer.asker).as_ref() == Some(&offer) {
            step(draft, &offer);
        }
    };
    take_step(services, LockKey::Offers.into(), step).await
}

/// Starts a race between two offers.
fn pair(draft: &mut Draft, first: &Offer, second: &Offer) -> RaceId {
    let entrants = vec![
        entrant(first, second.strength),
        entrant(second, first.strength),
    ];
    start(draft, draft.services.seeds.for_new_game(), entrants, None)
}

/// Starts a race of two, and closes its entrants' offers.
fn start(
    draft: &mut Draft,
    seed: Seed,
    entrants: Vec<Entrant>,
    house_run: Option<HouseRun>,
) -> RaceId {
    let id = RaceId(draft.services.next_id());
    for entrant in &entrants {
        draft.set_offer(entrant.player, None);
    }
    draft.put(Race::of_two(id, seed, entrants, house_run, draft.now));
    id
}

fn close(draft: &mut Draft, offer: &Offer) {
    draft.set_offer(offer.asker, None);
}

fn pair_if_suited(draft: &mut Draft, offer: &Offer) {
    if let Some(rival) = draft.rival_for(offer) {
        pair(draft, offer, &rival);
    }
}

async fn pair_with_bot(services: &Services, offer: Offer) -> Result<(), StoreError> {
    let bot = HouseBot::nearest_to(offer.strength);
    let seed = services.seeds.for_new_game();
    let running = coaching::house_run(services, offer.asker, bot, RaceFormat::STANDARD.start(seed));
    let Some(moves) = running.await.map(Arc::new) else {
        return Ok(());
    };
    let step = move |draft: &mut Draft, offer: &Offer| {
        let run = HouseRun::Recorded {
            bot,
            moves: moves.clone(),
        };
        start(draft, seed, vec![entrant(offer, bot.strength())], Some(run));
    };
    if_open(services, offer, step).await
}

/// Makes an offer's asker an entrant. They get a rival's rating only if the race is rated, which
/// one by invitation is not.
fn entrant(offer: &Offer, rival: Strength) -> Entrant {
    Entrant {
        rival: offer.invited.is_none().then_some(rival),
        ..Entrant::new(offer.asker, offer.server)
    }
}
