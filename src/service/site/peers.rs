//! Working with the other servers of a site: answering their requests, asking who is on them, and
//! keeping copies of the games that are watched from here.
//!
//! A copy of a game is read from the database at first, and again while the bus is away.

use std::sync::Arc;

use crate::cluster::{BusMessage, PeerReply, PeerRequest, RequestId, Subject};
use crate::live::SessionInfo;
use crate::model::accounts::Credential;
use crate::model::id::{PlayerId, RaceId, ServerId};
use crate::model::play::{GameSlot, StoredGame, Topic};
use crate::model::site::RosterEntry;
use crate::service::moderation::Admin;
use crate::service::play::saving;
use crate::service::{Services, map_in_slices};
use crate::store::StoreError;

/// Asks every server that can be expected to reply.
pub(in crate::service) async fn ask_all(
    services: &Services,
    request: PeerRequest,
) -> Vec<PeerReply> {
    let servers = services.core.heard_servers(services.now());
    services.cluster.ask(servers, request).await
}

/// Answers another server's request. If that fails there is no reply, and the other server waits
/// for the next save.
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
        PeerRequest::Roster => reply.roster = playing_here(services).await,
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
    saving::save_players(services, &[player]).await
}

/// Saves the player of a credential, for a server that is looking for them. A visitor is stored
/// only if they have a game open.
async fn store_player(services: &Services, credential: &Credential) -> Result<(), StoreError> {
    let Some(player) = services.core.online_with(credential) else {
        return Ok(());
    };
    if services.core.has_game_of(player) {
        services.core.register(player);
    }
    saving::save_players(services, &[player]).await
}

/// The games of at most this many watched players are read in one round, since each player takes a
/// query.
const MAX_PLAYERS_READ: usize = 100;

pub(in crate::service) async fn read_of_player(
    services: &Services,
    player: PlayerId,
) -> Result<(), StoreError> {
    let games = services.cluster.games_open_elsewhere(player).await?;
    put_stored(services, games);
    Ok(())
}

/// Reads the watched games as they were last saved, if some server is not heard on the bus.
pub(in crate::service) async fn read_if_unheard(services: &Services) -> Result<(), StoreError> {
    let mut races: Vec<RaceId> = Vec::new();
    let mut players = Vec::new();
    if services.health().unheard_servers == 0 {
        return Ok(());
    }
    for (topic, _) in services.core.watched_topics() {
        match topic {
            Topic::Race(race) => races.push(race),
            Topic::Games(target) => players.push(target.player),
            Topic::Header | Topic::Scores => {}
        }
    }
    if !races.is_empty() {
        let mut sql = services.store.read_briefly().await?;
        put_stored(services, sql.games_in_races(&races).await?);
    }
    for player in players.into_iter().take(MAX_PLAYERS_READ) {
        read_of_player(services, player).await?;
    }
    Ok(())
}

fn put_stored(services: &Services, games: Vec<StoredGame>) {
    for game in games {
        services.core.copy_stored_game(game, services.now());
    }
}

pub(crate) struct Roster {
    /// The sessions, with the longest first.
    pub playing: Vec<RosterEntry>,
    /// This is false if a server has not replied.
    pub is_whole: bool,
}

/// Lists the sessions that are playing, on all servers.
pub(crate) async fn everyone(admin: &Admin) -> Roster {
    let services = admin.services();
    let mut playing = playing_here(services).await;
    let replies = ask_all(services, PeerRequest::Roster).await;
    let is_whole = replies.len() >= services.health().other_servers;
    playing.extend(replies.into_iter().flat_map(|reply| reply.roster));
    let sorting = move || {
        playing.sort_by_key(|entry| entry.since);
        Roster { playing, is_whole }
    };
    services.background.run(sorting).await
}

pub(in crate::service) async fn playing_here(services: &Services) -> Vec<RosterEntry> {
    let entry = |session: Arc<SessionInfo>| {
        Some(RosterEntry {
            player: session.player,
            name: services.directory.name_even_if_banned(session.player),
            address: session.address,
            since: session.since,
            server: services.cluster.server(),
        })
    };
    map_in_slices(services.core.sessions_playing(), entry).await
}
