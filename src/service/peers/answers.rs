//! Doing what another server asks.

use crate::cluster::{BusMessage, PeerReply, PeerRequest, RequestId, Subject};
use crate::model::credential::Credential;
use crate::model::id::{PlayerId, ServerId};
use crate::model::record::GameSlot;
use crate::service::moderate::roster;
use crate::service::{Services, save};
use crate::store::StoreError;

/// A request that fails gets no reply, so the other server waits for the next save.
pub(in crate::service) async fn answer(
    services: &Services,
    asker: ServerId,
    id: RequestId,
    request: PeerRequest,
) {
    if let Ok(reply) = reply_to(services, request).await {
        let reply = [BusMessage::Reply { id, reply }];
        services.cluster.send(Subject::Server(asker), &reply);
    }
}

pub(in crate::service) async fn reply_to(
    services: &Services,
    request: PeerRequest,
) -> Result<PeerReply, StoreError> {
    let mut reply = PeerReply::default();
    match request {
        PeerRequest::Release { player, slot } => release(services, player, slot).await?,
        PeerRequest::StorePlayer { credential } => store_player(services, &credential).await?,
        PeerRequest::Roster => reply.roster = roster::playing_here(services).await,
        PeerRequest::LiveGames { limit } => {
            reply.live_games = services.core.games_for_other_servers(limit, services.now())
        }
        PeerRequest::Unknown => {}
    }
    Ok(reply)
}

async fn release(services: &Services, player: PlayerId, slot: GameSlot) -> Result<(), StoreError> {
    // A game that has just been claimed is not in memory until its opening ends.
    let opening_lock = services.core.opening_lock(player);
    let _opening = match opening_lock {
        Some(lock) => Some(lock.lock_owned().await),
        None => None,
    };
    services.core.release_slot(player, slot);
    save::save_players(services, &[player]).await
}

/// A visitor is stored only if they have a game open.
async fn store_player(services: &Services, credential: &Credential) -> Result<(), StoreError> {
    let Some(player) = services.core.online_with(credential) else {
        return Ok(());
    };
    if services.core.has_game_of(player) {
        services.core.register(player);
    }
    save::save_players(services, &[player]).await
}
