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
use crate::service::{Services, coaching};
use crate::store::{LockKey, StoreError};

/// Does what has fallen due for each offer. Each server acts for its own askers.
pub(in crate::service) async fn advance_offers(services: &Services) {
    for offer in services.core.offers() {
        let is_ours = offer.server == services.cluster.server();
        if is_ours && let Err(error) = advance(services, &offer).await {
            tracing::debug!(%error, "cannot act on an offer");
        }
        services.core.drop_offer_if_stale(&offer, services.now());
    }
}

async fn advance(services: &Services, offer: &Offer) -> Result<(), StoreError> {
    let has_ended = offer.ends_at() <= services.now();
    if !services.core.is_asker_waiting(offer) {
        close(services, offer).await
    } else if services.core.rival_for(offer, services.now()).is_some() {
        pair_if_suited(services, offer).await
    } else if has_ended && offer.invited.is_some() {
        close(services, offer).await
    } else if has_ended {
        pair_with_bot(services, offer).await
    } else {
        Ok(())
    }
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
    transaction.publish(Event::OfferClosed {
        player: offer.asker,
    });
    transaction.commit().await
}

async fn pair_if_suited(services: &Services, offer: &Offer) -> Result<(), StoreError> {
    let Some(mut transaction) = begin_if_open(services, offer).await? else {
        return Ok(());
    };
    if let Some(rival) = services.core.rival_for(offer, services.now()) {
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
    let is_open = services.core.offer_of(offer.asker).as_ref() == Some(offer);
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
        transaction.publish(Event::OfferClosed { player });
    }
    Ok(())
}
