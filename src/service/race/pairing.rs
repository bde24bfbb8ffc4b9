//! Turning offers into races: with each other, or in the end with a house bot.
//!
//! Offers change only under [`LockKey::Offers`], and taking that brings memory up to date. So no
//! offer is paired twice, whichever servers try.

use std::sync::Arc;

use super::write_race;
use crate::cluster::{Event, Transaction};
use crate::game::{Game, Mode, Seed};
use crate::model::house_bot::{HouseBot, HouseRun};
use crate::model::id::RaceId;
use crate::model::offer::Offer;
use crate::model::race::{COUNTDOWN, Entrant, Race, RaceKind};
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
        if is_ours && let Err(error) = advance(services, offer).await {
            tracing::debug!(%error, "cannot act on an offer");
        }
        let is_overdue = offer.ends_at() + OVERDUE_AFTER < services.now();
        let mut state = services.state();
        let is_orphaned = !is_ours && !state.peers.is_alive(offer.server);
        if (is_overdue || is_orphaned) && state.offers.of(offer.asker) == Some(offer) {
            state.close_offer(offer.asker);
        }
    }
}

async fn advance(services: &Services, offer: Offer) -> Result<(), StoreError> {
    let has_ended = offer.ends_at() <= services.now();
    if !is_asker_waiting(services, &services.state(), &offer) {
        close(services, offer).await
    } else if rival_for(services, &offer).is_some() {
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
    first: Offer,
    second: Offer,
) -> Result<Race, StoreError> {
    let mut race = new_race(services, &first, services.seeds.for_new_game());
    enter(&mut race, &first, second.strength);
    enter(&mut race, &second, first.strength);
    start(transaction, &race).await?;
    Ok(race)
}

pub(super) async fn close(services: &Services, offer: Offer) -> Result<(), StoreError> {
    let Some(mut transaction) = begin_if_open(services, offer).await? else {
        return Ok(());
    };
    transaction.publish(Event::OfferClosed(offer.asker));
    transaction.commit().await
}

async fn pair_if_suited(services: &Services, offer: Offer) -> Result<(), StoreError> {
    let Some(mut transaction) = begin_if_open(services, offer).await? else {
        return Ok(());
    };
    if let Some(rival) = rival_for(services, &offer) {
        pair(services, &mut transaction, offer, rival).await?;
    }
    transaction.commit().await
}

async fn pair_with_bot(services: &Services, offer: Offer) -> Result<(), StoreError> {
    let bot = HouseBot::nearest_to(offer.strength);
    let seed = services.seeds.for_new_game();
    let running = coaching::house_run(services, offer.asker, bot, Game::new(Mode::Classic, seed));
    let Some(moves) = running.await.map(Arc::new) else {
        return Ok(());
    };
    let Some(mut transaction) = begin_if_open(services, offer).await? else {
        return Ok(());
    };
    let mut race = new_race(services, &offer, seed);
    race.house_run = Some(HouseRun::Recorded { bot, moves });
    enter(&mut race, &offer, bot.strength());
    start(&mut transaction, &race).await?;
    transaction.commit().await
}

async fn begin_if_open(
    services: &Services,
    offer: Offer,
) -> Result<Option<Transaction<'_>>, StoreError> {
    let mut transaction = services.begin().await?;
    transaction.lock(LockKey::Offers).await?;
    let is_open = services.state().offers.of(offer.asker) == Some(offer);
    Ok(is_open.then_some(transaction))
}

fn new_race(services: &Services, offer: &Offer, seed: Seed) -> Race {
    let kind = match offer.invited {
        Some(_) => RaceKind::Unrated,
        None => RaceKind::Rated,
    };
    Race {
        starts_at: Some(services.now() + COUNTDOWN),
        ..Race::new(RaceId(services.next_id()), kind, seed)
    }
}

fn enter(race: &mut Race, offer: &Offer, rival: Strength) {
    race.entrants.push(Entrant {
        rival: (race.kind == RaceKind::Rated).then_some(rival),
        ..Entrant::new(offer.asker, offer.server)
    });
}

/// The race is published first, so that an asker never finds both it and their offer missing.
async fn start(transaction: &mut Transaction<'_>, race: &Race) -> Result<(), StoreError> {
    write_race(transaction, race.clone()).await?;
    for player in race.players() {
        transaction.publish(Event::OfferClosed(player));
    }
    Ok(())
}
