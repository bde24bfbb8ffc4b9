//! Looking at a player, kicking, renaming or erasing them, and deleting guests who are long gone.

use std::net::Ipv6Addr;

use super::Admin;
use crate::cluster::Event;
use crate::model::accounts::{Credential, LastAddress, LinkedCredential, Name, NameLock};
use crate::model::friends::{Happening, NewsItem};
use crate::model::id::PlayerId;
use crate::model::listing::AbsentGuest;
use crate::model::moderation::erased_name;
use crate::model::play::GameRecord;
use crate::model::site::RosterEntry;
use crate::model::time::Timestamp;
use crate::service::accounts::own_data::{self, Export, PlayerFile};
use crate::service::accounts::{self, members, names};
use crate::service::error::RequestError;
use crate::service::friends::news;
use crate::service::play::history;
use crate::service::play::latest::Latest;
use crate::service::site::peers;
use crate::service::{Result, Services, Viewer, map_in_slices};
use crate::store::{LockKey, StoreError};
use crate::text::format::count;

const GAMES_LISTED: usize = 20;
const NEIGHBOURS_LISTED: usize = 20;

pub(crate) struct PlayerReport {
    pub file: PlayerFile,
    pub is_playing: bool,
    /// Some other players whose last address is the same, latest first.
    pub same_address: Vec<Name>,
    pub same_address_count: usize,
    /// The player's latest games.
    pub games: Vec<GameRecord>,
    pub game_count: usize,
}

#[derive(Clone)]
pub(crate) struct NamedPlayer {
    pub id: PlayerId,
    pub name: Name,
}

/// Finds the player of this name or id, banned or not.
pub(crate) async fn find(admin: &Admin, name: &str) -> Result<NamedPlayer> {
    let id = names::find_for_admin(admin.services(), name).await?;
    let name = admin.services().directory.name_even_if_banned(id);
    Ok(NamedPlayer { id, name })
}

/// Finds a player, also among visitors. A visitor who has not moved is known only from their
/// server's roster.
async fn find_with_visitors(
    admin: &Admin,
    playing: &[RosterEntry],
    name: &str,
) -> Result<NamedPlayer> {
    match playing.iter().find(|entry| entry.name.as_str() == name) {
        Some(entry) => Ok(NamedPlayer {
            id: entry.player,
            name: entry.name.clone(),
        }),
        None => find(admin, name).await,
    }
}

/// Finds whoever has this key, last came from this address, or last had this name.
async fn find_by_other_means(
    services: &Services,
    text: &str,
) -> Result<Option<PlayerId>, StoreError> {
    let mut sql = services.store.read().await?;
    if let Some(credential) = Credential::from_fingerprint(text) {
        return sql.owner_of(&credential).await;
    }
    if let Ok(address) = text.parse() {
        let players = sql.players_last_at(address, services.now()).await?;
        return Ok(players.first().copied());
    }
    sql.former_owner_of(text).await
}

/// Reads all that an admin is shown of a player. `name` may also be a former name, a fingerprint or
/// an address.
pub(crate) async fn report(admin: &Admin, name: &str) -> Result<PlayerReport> {
    let services = admin.services();
    let now = services.now();
    let playing = peers::everyone(admin).await.playing;
    let player = match find_with_visitors(admin, &playing, name).await {
        Err(RequestError::UnknownPlayer) => {
            let found = find_by_other_means(services, name).await?;
            found.ok_or(RequestError::UnknownPlayer)?
        }
        found => found?.id,
    };
    Latest::of(services, player).save().await?;
    let mut file = own_data::read_file(services, player).await?;
    let session = playing.iter().rfind(|entry| entry.player == player);
    if let Some(RosterEntry { name, address, .. }) = session {
        file.profile.name = name.clone();
        file.last_seen = Some(now);
        file.last_address = Some(LastAddress {
            address: *address,
            at: now,
        });
    }

    let games = history::games_of(Viewer::new(services, None), player, GAMES_LISTED).await?;
    let mut sql = services.store.read().await?;
    let mut others = Vec::new();
    if let Some(last) = file.last_address {
        others = sql.players_last_at(last.address, now).await?;
        others.retain(|&other| other != player);
    }
    let listed = &others[..others.len().min(NEIGHBOURS_LISTED)];
    let name_of = |&other: &PlayerId| services.directory.name_even_if_banned(other);
    Ok(PlayerReport {
        file,
        is_playing: session.is_some(),
        same_address: listed.iter().map(name_of).collect(),
        same_address_count: others.len(),
        games,
        game_count: sql.count_games_of(player).await?,
    })
}

/// Reads a player's export for someone who cannot log in, and logs that an admin has done so.
pub(crate) async fn export(admin: &Admin, name: &str) -> Result<Export> {
    let services = admin.services();
    let player = find(admin, name).await?;
    let keys = services.store.read().await?.credentials(player.id).await?;
    let nowhere = Ipv6Addr::UNSPECIFIED.into();
    let is_refused =
        |key: &LinkedCredential| members::check_access(services, &key.credential, nowhere).is_err();
    let export = own_data::read_export(services, player.id, keys.iter().all(is_refused)).await?;
    let action = admin.action("export", &player.name).done_to(player.id);
    admin.commit(services.begin().await?, action).await?;
    Ok(export)
}

pub(crate) async fn kick(admin: &Admin, name: &str) -> Result<Name> {
    let services = admin.services();
    let peers::Roster { playing, is_whole } = peers::everyone(admin).await;
    let NamedPlayer { id, name } = find_with_visitors(admin, &playing, name).await?;
    let is_here = services.core.is_connected(id);
    if is_whole && !is_here && playing.iter().all(|entry| entry.player != id) {
        return Err(RequestError::NothingToChange(format!(
            "{name} is not connected"
        )));
    }
    let mut transaction = services.begin().await?;
    transaction.publish(Event::Kicked {
        player: id,
        at: services.now(),
        reason: admin.reason.clone(),
    });
    let action = admin.action("kick", &name).done_to(id);
    admin.commit(transaction, action).await?;
    Ok(name)
}

/// Renames a player, and returns the lock that their name has now.
///
/// With a lock, the old name is retired, so that the player cannot come back under it. Without one,
/// all their old names are free again. Giving a player a name that was retired from them undoes
/// that rename, and its lock.
pub(crate) async fn rename(
    admin: &Admin,
    player: &NamedPlayer,
    new: &Name,
    asked_lock: NameLock,
) -> Result<NameLock> {
    let services = admin.services();
    let now = services.now();
    if services.settings().forbids(new.as_str()) {
        return Err(RequestError::NameForbidden);
    }
    accounts::store_newcomer(services, player.id, None).await?;

    let mut transaction = services.begin_locked(&[LockKey::Player(player.id)]).await?;
    let sql = transaction.sql();
    names::check_free(services, sql, new, player.id).await?;
    let old_lock = sql.name_lock(player.id).await?;
    let is_same = *new == player.name;
    let lock_when_retired = sql.lock_when_retired(new, player.id).await?;
    // The new name is freed before the old one is retired, because the two may look alike.
    sql.free_name(new).await?;
    let lock = match (asked_lock, lock_when_retired) {
        (NameLock::Unlocked, _) => {
            sql.free_names_of(player.id).await?;
            NameLock::Unlocked
        }
        (NameLock::Locked, _) if is_same => NameLock::Locked,
        (NameLock::Locked, Some(lock_then)) => lock_then,
        (NameLock::Locked, None) => {
            sql.retire_name(&player.name, player.id, old_lock).await?;
            NameLock::Locked
        }
    };
    if is_same && lock == old_lock {
        return Err(RequestError::NothingToChange(format!(
            "{new} has that name already"
        )));
    }
    accounts::write_name(&mut transaction, player.id, new, lock, now).await?;
    if !is_same {
        transaction.sql().stop_holding_names(player.id).await?;
        let item = NewsItem::unseen(player.id, now, Happening::Renamed);
        news::tell(&mut transaction, item.with_reason(&admin.reason)).await?;
    }
    let action = admin.action("rename", &player.name);
    let detail = match lock {
        NameLock::Locked => format!("to {new}"),
        NameLock::Unlocked => format!("to {new}, unlocked"),
    };
    let action = action.with_detail(detail).done_to(player.id);
    admin.commit(transaction, action).await?;
    Ok(lock)
}

pub(crate) async fn count_games(admin: &Admin, player: PlayerId) -> Result<usize> {
    let services = admin.services();
    Latest::of(services, player).save().await?;
    Ok(services.store.read().await?.count_games_of(player).await?)
}

pub(crate) async fn forget(admin: &Admin, player: PlayerId) -> Result<()> {
    let services = admin.services();
    let mut transaction = own_data::begin_erasure(services, player).await?;
    own_data::erase(services, &mut transaction, player).await?;
    let action = admin.action("forget", erased_name(player)).done_to(player);
    admin.commit(transaction, action).await?;
    own_data::trace(player);
    services.store.erase_deleted().await;
    Ok(())
}

/// This many guests are deleted in one transaction, so that saves can run in between.
const DELETED_AT_ONCE: usize = 100;

/// Lists the guests who have not been seen since `since`, longest gone first.
pub(crate) async fn absent_guests(admin: &Admin, since: Timestamp) -> Result<Vec<AbsentGuest>> {
    let services = admin.services();
    let guests = services
        .store
        .read()
        .await?
        .guests_unseen_since(since)
        .await?;
    let if_absent = |guest: AbsentGuest| {
        let player = guest.player;
        let is_here =
            services.core.registration(player).is_some() || services.core.has_game_of(player);
        // Deleting a banned guest would free their name.
        (!is_here && services.directory.visible(player).is_some()).then_some(guest)
    };
    Ok(map_in_slices(guests, if_absent).await)
}

/// Deletes guests in batches, each of which has its own entry in the log.
pub(crate) async fn delete_guests(admin: &Admin, guests: &[AbsentGuest]) -> Result<()> {
    let services = admin.services();
    for batch in guests.chunks(DELETED_AT_ONCE) {
        let mut transaction = services.begin_locked(&[LockKey::Bans]).await?;
        for guest in batch {
            own_data::erase(services, &mut transaction, guest.player).await?;
        }
        let target = count(batch.len() as u64, "guest");
        admin
            .commit(transaction, admin.action("prune", target))
            .await?;
        for guest in batch {
            own_data::trace(guest.player);
        }
    }
    services.store.erase_deleted().await;
    Ok(())
}
