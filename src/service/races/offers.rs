//! Asking for a race of two, and pairing those who ask: with each other, or in the end with a house bot.
//!
//! Offers change only under [`LockKey::Offers`], and taking that lock brings memory up to date. So
//! no offer is paired twice, whichever servers try.

use std::sync::Arc;

use crate::cluster::{Event, Transaction};
use crate::model::id::{PlayerId, RaceId};
use crate::model::races::{
    CALL_OFFS_COUNT_FOR, Entrant, HouseBot, HouseRun, Offer, Race, RaceFormat, Strength,
    next_rated_race_at,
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
    let (mut transaction, own) = begin(session, invited).await?;
    if let Some(rival) = services.core.rival_for(&own, services.now()) {
        pair(services, &mut transaction, &rival, &own).await?;
    } else if services.core.offer_count() < MAX_OFFERS {
        transaction.publish(Event::RaceOffer(own));
    } else {
        return Err(RequestError::TooManyOffers);
    }
    transaction.commit().await?;
    permit.spend();
    Ok(())
}

/// Starts the race that was on offer, whatever the two ratings are.
pub(crate) async fn accept(session: &PlayerSession, shown: Offer) -> Result<RaceId> {
    let services = session.services();
    let permit = races::permit_new_race(session)?;
    let (mut transaction, own) = begin(session, shown.invited.map(|_| shown.asker)).await?;
    let offer = services.core.offer_of(shown.asker);
    let is_open = |offer: &Offer| {
        offer.invited == shown.invited
            && offer.may_be_accepted_by(own.asker)
            && own.may_be_accepted_by(offer.asker)
            && services.core.can_be_paired(offer)
    };
    let offer = offer
        .filter(is_open)
        .ok_or(RequestError::refused(Message::ErrorOfferGone))?;
    let race = pair(services, &mut transaction, &offer, &own).await?;
    transaction.commit().await?;
    permit.spend();
    Ok(race)
}

/// Takes the player's offer back, unless it has been accepted by now.
pub(crate) async fn withdraw(session: &PlayerSession) -> Result<()> {
    let services = session.services();
    let offer = services.core.offer_of(session.player());
    if let Some(offer) = offer {
        close(services, &offer).await?;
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

/// Starts a transaction that holds the lock on offers, and returns the offer that the player would
/// make.
async fn begin(
    session: &PlayerSession,
    invited: Option<PlayerId>,
) -> Result<(Transaction<'_>, Offer)> {
    let services = session.services();
    let player = session.player();
    let now = services.now();
    let mut transaction = races::begin_entering(session, None).await?;
    let sql = transaction.sql();
    if invited.is_none() {
        let call_offs = sql.call_offs(player, now - CALL_OFFS_COUNT_FOR).await?;
        if let Some(at) = next_rated_race_at(&call_offs).filter(|&at| now < at) {
            return Err(RequestError::refused(
                Message::ErrorCalledOffOften
                    .with("minutes", ((at - now + MINUTE - 1) / MINUTE) as u64),
            ));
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
    if !services.core.can_be_paired(offer) {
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

/// Starts a race between two offers. The transaction must hold the lock on offers.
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

/// Makes an offer's asker an entrant. They get a rival's rating only if the race is rated, which
/// one by invitation is not.
fn entrant(offer: &Offer, rival: Strength) -> Entrant {
    Entrant {
        rival: offer.invited.is_none().then_some(rival),
        ..Entrant::new(offer.asker, offer.server)
    }
}

/// Stores a race, and closes its entrants' offers. The race is published first, so that an asker
/// never finds both it and their offer missing.
async fn start(transaction: &mut Transaction<'_>, race: Race) -> Result<(), StoreError> {
    let players: Vec<_> = race.players().collect();
    races::write(transaction, race).await?;
    for player in players {
        transaction.publish(Event::OfferClosed { player });
    }
    Ok(())
}
