//! What admins can do. Each action reaches every server at once, and is logged.

pub(crate) mod bans;
pub(crate) mod prune;

use std::net::IpAddr;

use super::error::RequestError;
use super::race::settle;
use super::session::PlayerSession;
use super::{Services, State, account, drain, leaderboard, names, peers, save, speed};
use crate::cluster::{Event, PeerRequest};
use crate::model::announcement::Announcement;
use crate::model::credential::Credential;
use crate::model::id::{GameId, ServerId, SessionId};
use crate::model::name::Name;
use crate::model::player::NameLock;
use crate::model::presence::RosterEntry;
use crate::model::record::GameKind;
use crate::store::LockKey;

/// Proof that a session came with an admin's key. Every action here takes one.
#[derive(Clone, Copy)]
pub(crate) struct Admin<'a> {
    session: &'a PlayerSession,
}

impl<'a> Admin<'a> {
    pub fn check(session: &'a PlayerSession) -> Result<Admin<'a>, RequestError> {
        check_key(session.services(), session.credential(), session.address())?;
        Ok(Admin { session })
    }

    fn services(self) -> &'a Services {
        self.session.services()
    }

    fn log(self, action: &str, target: &str) {
        tracing::info!(
            admin = self.session.credential().label(),
            action,
            target,
            "admin action"
        );
    }
}

pub(crate) fn check_key(
    services: &Services,
    credential: &Credential,
    address: IpAddr,
) -> Result<(), RequestError> {
    if services.settings().is_admin(credential, address) {
        return Ok(());
    }
    tracing::warn!(key = credential.label(), "refused an admin command");
    Err(RequestError::NotAdmin)
}

/// Everyone who is playing, on all servers, longest first.
pub(crate) async fn who(admin: Admin<'_>) -> Result<Vec<RosterEntry>, RequestError> {
    let services = admin.services();
    let mut everyone = playing_here(services).await;
    for reply in peers::ask_all(services, PeerRequest::Roster).await {
        everyone.extend(reply.roster);
    }
    let sorting = move || {
        everyone.sort_by_key(|entry| entry.since);
        everyone
    };
    Ok(services.background.run(sorting).await)
}

pub(super) async fn playing_here(services: &Services) -> Vec<RosterEntry> {
    let playing = services.state().sessions.playing_ids();
    let entry = |state: &State, &id: &SessionId| {
        let session = state.sessions.get(id)?;
        Some(RosterEntry {
            player: session.player,
            name: state.players.name(session.player),
            address: session.address,
            since: session.since,
            server: services.cluster.server(),
        })
    };
    services.read_each(&playing, entry).await
}

/// Drains the server that the admin is connected to, and gives its number.
pub(crate) fn drain_server(admin: Admin<'_>) -> ServerId {
    let server = admin.services().cluster.server();
    drain::start(admin.services());
    admin.log("drain", &server.0.to_string());
    server
}

pub(crate) async fn kick(admin: Admin<'_>, name: &str) -> Result<Name, RequestError> {
    // A visitor who has not moved is known only to their own server, and through its roster.
    let playing = who(admin)
        .await?
        .into_iter()
        .find(|entry| entry.name.as_str() == name);
    let (player, name) = match playing {
        Some(entry) => (entry.player, entry.name),
        None => {
            let player = names::find(admin.services(), name).await?;
            (player, admin.session.viewer().name_of(player))
        }
    };
    let now = admin.services().now();
    broadcast(admin, Event::PlayerKicked(player, now)).await?;
    admin.log("kick", name.as_str());
    Ok(name)
}

/// With a lock, the old name is retired, so that the player cannot come back under it. Without
/// one, all their old names are free again.
pub(crate) async fn rename(
    admin: Admin<'_>,
    old: &str,
    new: &str,
    lock: NameLock,
) -> Result<Name, RequestError> {
    let services = admin.services();
    let player = names::find(services, old).await?;
    let old = admin.session.viewer().name_of(player);
    let new: Name = new.parse()?;
    if services.settings().blocks(new.as_str()) {
        return Err(RequestError::NameBlocked);
    }
    save::store_player(services, player).await?;

    let mut transaction = services.begin().await?;
    transaction.lock(LockKey::Player(player)).await?;
    let sql = transaction.sql();
    names::check_free(services, sql, &new, player).await?;
    match lock {
        NameLock::Locked => sql.retire_name(&old, player).await?,
        NameLock::Unlocked => sql.free_names_of(player).await?,
    }
    sql.free_name(&new).await?;
    account::write_name(&mut transaction, player, &new, lock).await?;
    transaction.commit().await?;
    admin.log("rename", &format!("{old} to {new}"));
    Ok(new)
}

/// Takes a game off every table and out of its race, and returns its player's name.
pub(crate) async fn remove_game(admin: Admin<'_>, game: GameId) -> Result<Name, RequestError> {
    let services = admin.services();
    let in_memory = services
        .state()
        .games
        .get(game)
        .map(|game| game.record().player);
    if let Some(player) = in_memory {
        save::save_players(services, &[player]).await?;
    }

    let mut transaction = services.begin().await?;
    let (player, kind) = transaction
        .sql()
        .remove_game(game)
        .await?
        .ok_or(RequestError::UnknownGame)?;
    transaction.publish(Event::GameUnranked(game));
    if let Some(race) = kind.race() {
        settle::publish_results(services, &mut transaction, race).await?;
    }
    let now = services.now();
    if kind == GameKind::Solo {
        transaction.sql().queue_for_timing(player, now).await?;
    }
    leaderboard::rerank(&mut transaction, player, now).await?;
    transaction.commit().await?;
    admin.log("remove", &game.to_string());
    if kind == GameKind::Solo {
        // If this fails, the player stays in the queue.
        let _ = speed::time_players(services, &[(player, now)]).await;
    }
    Ok(admin.session.viewer().name_of(player))
}

pub(crate) async fn announce(admin: Admin<'_>, text: &str) -> Result<(), RequestError> {
    let is_blocked = |word: &&str| admin.services().settings().blocks(word);
    if let Some(word) = text.split_whitespace().find(is_blocked) {
        return Err(RequestError::WordBlocked(word.to_owned()));
    }
    let announcement = Announcement::new(text, admin.services().now());
    broadcast(admin, Event::Announced(announcement)).await?;
    admin.log("announce", text);
    Ok(())
}

/// Tells every server something that is not stored.
async fn broadcast(admin: Admin<'_>, event: Event) -> Result<(), RequestError> {
    let mut transaction = admin.services().begin().await?;
    transaction.publish(event);
    Ok(transaction.commit().await?)
}
