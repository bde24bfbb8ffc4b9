//! Doing what another server asks.

use crate::cluster::{BusMessage, PeerReply, PeerRequest, RequestId, Subject};
use crate::model::credential::Credential;
use crate::model::id::{PlayerId, ServerId};
use crate::model::record::GameSlot;
use crate::service::moderate::roster;
use crate::service::{Services, live_list, save};
use crate::store::StoreError;

/// A request that fails gets no reply, so the other server waits for the next save.
pub(in crate::service) async fn answer(
    services: &Services,
    asker: ServerId,
    id: RequestId,
    request: PeerRequest,
) {
    if let Ok(reply) = reply_to(services, request).await {
        let reply = [BusMessage::Reply(id, reply)];
        services.cluster.send(Subject::Server(asker), &reply);
    }
}

pub(in crate::service) async fn reply_to(
    services: &Services,
    request: PeerRequest,
) -> Result<PeerReply, StoreError> {
    let mut reply = PeerReply::default();
    match request {
        PeerRequest::Release(player, slot) => release(services, player, slot).await?,
        PeerRequest::StorePlayer(credential) => store_player(services, &credential).await?,
        PeerRequest::Roster => reply.roster = roster::playing_here(services).await,
        PeerRequest::LiveGames(limit) => reply.live_games = live_list::for_others(services, limit),
        PeerRequest::Unknown => {}
    }
    Ok(reply)
}

async fn release(services: &Services, player: PlayerId, slot: GameSlot) -> Result<(), StoreError> {
    // A game that has just been claimed is not in memory until its opening ends.
    let opening_lock = services.state().players.opening_lock(player);
    let _opening = match opening_lock {
        Some(lock) => Some(lock.lock_owned().await),
        None => None,
    };
    close_slot(services, player, slot);
    save::save_players(services, &[player]).await
}

fn close_slot(services: &Services, player: PlayerId, slot: GameSlot) {
    let mut state = services.state();
    let records = state.games.of(player).map(|game| game.record());
    let in_slot = records.filter(|record| record.slot() == slot);
    let in_slot: Vec<_> = in_slot.map(|record| record.id).collect();
    for game in in_slot {
        state.release_game(game);
    }
}

/// A visitor is stored only if they have a game open.
async fn store_player(services: &Services, credential: &Credential) -> Result<(), StoreError> {
    let player = {
        let mut state = services.state();
        let Some(player) = state.players.online_with(credential) else {
            return Ok(());
        };
        if state.games.of(player).next().is_some() {
            state.register_player(player);
        }
        player
    };
    save::save_players(services, &[player]).await
}
