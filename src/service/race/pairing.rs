//! Turning offers into races: with each other, or in the end with a house bot.
//!
//! Offers change only under [`LockKey::Offers`], and taking that brings memory up to date. So no
//! offer is paired twice, whichever servers try.

use std::sync::Arc;

use super::change;
use crate::cluster::{Event, Transaction};
use crate::model::house_bot::{HouseBot, HouseRun};
use crate::model::id::RaceId;
use crate::model::offer::Offer;
use crate::model::race::format::RaceFormat;
use crate::model::race::{Entrant, Race};
use crate::model::rating::Strength;
use crate::model::time::{Millis, SECOND};
use crate::service::{Services, State, coaching};
use crate::store::{LockKey, StoreError};

/// An offer that its server has not closed this long after its end is dropped from memory.
const OVERDUE_AFTER: Millis = 5 * SECOND;

/// Does what has fallen due for each offer. Each server acts for its own askers.
pub(in crate::service) async fn advance_offers(services: &Services) {
    let askers = services.state().offers.askers();
    let offers = services.read_each(&askers, |state, &asker| state.offers.of(asker));
    for offer in offers.await {
        let is_ours = offer.server == services.cluster.server();
        if is_ours && let Err(error) = advance(services, &offer).await {
            tracing::debug!(%error, "cannot act on an offer");
        }
        let is_overdue = offer.ends_at() + OVERDUE_AFTER < services.now();
        let mut state = services.state();
        let is_orphaned = !is_ours && !state.peers.is_alive(offer.server);
        if (is_overdue || is_orphaned) && state.offers.of(offer.asker).as_ref() == Some(&offer) {
            state.close_offer(offer.asker);
        }
    }
}

async fn advance(services: &Services, offer: &Offer) -> Result<(), StoreError> {
    let has_ended = offer.ends_at() <= services.now();
    if !is_asker_waiting(services, &services.state(), offer) {
        close(services, offer).await
    } else if rival_for(services, offer).is_some() {
        pair_if_suited(services, offer).await
    } else if has_ended && offer.invited.is_some() {
        close(services, offer).await
    } else if has_ended {
        pair_with_bot(services, offer).await
    } else {
        Ok(())
    }
}

pub(super) fn is_asker_waiting(services: &Services, state: &State, offer: &Offer) -> bool {
    if offer.server == services.cluster.server() {
        state.sessions.is_playing(offer.session) && !services.is_draining()
    } else {
        state.peers.is_alive(offer.server)
    }
}

/// The open offer that suits this one best.
pub(super) fn rival_for(services: &Services, offer: &Offer) -> Option<Offer> {
    let state = services.state();
    let mut suiting = state.offers.suiting(offer, services.now()).into_iter();
    suiting.find(|other| is_asker_waiting(services, &state, other))
}

/// The transaction must hold the offers.
pub(super) async fn pair(
    services: &Services,
    transaction: &mut Transaction<'_>,
    first: &Offer,
    second: &Offer,
) -> Result<RaceId, StoreError> {
    let id = RaceId(services.next_id());
    let entrants = vec![
        entrant(first, second.strength),
        entrant(second, first.strength),
    ];
    let seed = services.seeds.for_new_game();
    start(
        transaction,
        Race::of_two(id, seed, entrants, None, services.now()),
    )
    .await?;
    Ok(id)
}

pub(super) async fn close(services: &Services, offer: &Offer) -> Result<(), StoreError> {
    let Some(mut transaction) = begin_if_open(services, offer).await? else {
        return Ok(());
    };
    transaction.publish(Event::OfferClosed(offer.asker));
    transaction.commit().await
}

async fn pair_if_suited(services: &Services, offer: &Offer) -> Result<(), StoreError> {
    let Some(mut transaction) = begin_if_open(services, offer).await? else {
        return Ok(());
    };
    if let Some(rival) = rival_for(services, offer) {
        pair(services, &mut transaction, offer, &rival).await?;
    }
    transaction.commit().await
}

async fn pair_with_bot(services: &Services, offer: &Offer) -> Result<(), StoreError> {
    let bot = HouseBot::nearest_to(offer.strength);
    let seed = services.seeds.for_new_game();
    let running = coaching::house_run(services, offer.asker, bot, RaceFormat::STANDARD.start(seed));
    let Some(moves) = running.await.map(Arc::new) else {
        return Ok(());
    };
    let Some(mut transaction) = begin_if_open(services, offer).await? else {
        return Ok(());
    };
    let id = RaceId(services.next_id());
    let entrants = vec![entrant(offer, bot.strength())];
    let run = Some(HouseRun::Recorded { bot, moves });
    start(
        &mut transaction,
        Race::of_two(id, seed, entrants, run, services.now()),
    )
    .await?;
    transaction.commit().await
}

async fn begin_if_open<'a>(
    services: &'a Services,
    offer: &Offer,
) -> Result<Option<Transaction<'a>>, StoreError> {
    let mut transaction = services.begin().await?;
    transaction.lock(LockKey::Offers).await?;
    let is_open = services.state().offers.of(offer.asker).as_ref() == Some(offer);
    Ok(is_open.then_some(transaction))
}

/// A race by invitation is not rated.
fn entrant(offer: &Offer, rival: Strength) -> Entrant {
    Entrant {
        rival: offer.invited.is_none().then_some(rival),
        ..Entrant::new(offer.asker, offer.server)
    }
}

/// The race is published first, so that an asker never finds both it and their offer missing.
async fn start(transaction: &mut Transaction<'_>, race: Race) -> Result<(), StoreError> {
    let players: Vec<_> = race.players().collect();
    change::write(transaction, race).await?;
    for player in players {
        transaction.publish(Event::OfferClosed(player));
    }
    Ok(())
}
