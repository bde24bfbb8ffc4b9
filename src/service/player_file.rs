//! What the site holds about a person, for an admin and for that person's own export.

use super::Services;
use crate::model::admin_log::LogEntry;
use crate::model::ban::{Ban, BanTarget};
use crate::model::credential::LinkedCredential;
use crate::model::id::PlayerId;
use crate::model::membership::StoredMembership;
use crate::model::player::{FormerName, LastAddress, NameLock, Profile};
use crate::model::time::Timestamp;
use crate::store::StoreError;

pub(crate) struct PlayerFile {
    pub profile: Profile,
    pub name_lock: NameLock,
    pub former_names: Vec<FormerName>,
    pub keys: Vec<FiledKey>,
    /// `None` for a visitor, of whom nothing is stored.
    pub last_seen: Option<Timestamp>,
    pub last_address: Option<LastAddress>,
    /// On the player, their keys and their last address.
    pub bans: Vec<(BanTarget, Ban)>,
    /// What admins have done to them, newest first.
    pub actions: Vec<LogEntry>,
}

pub(crate) struct FiledKey {
    pub linked: LinkedCredential,
    pub membership: Option<StoredMembership>,
}

/// It goes by what is stored, so save the player first.
pub(super) async fn read(services: &Services, player: PlayerId) -> Result<PlayerFile, StoreError> {
    let mut sql = services.store.read().await?;
    let mut keys = Vec::new();
    for linked in sql.credentials(player).await? {
        let membership = sql.membership(&linked.credential).await?;
        keys.push(FiledKey { linked, membership });
    }
    let last_address = sql.last_address(player, services.now()).await?;
    let directory = &services.directory;
    let profile = directory.profile_even_if_banned(player);
    let of_keys = keys
        .iter()
        .map(|key| BanTarget::Key(key.linked.credential.clone()));
    let targets = [BanTarget::Player(player)].into_iter().chain(of_keys);
    let mut bans: Vec<_> = targets
        .filter_map(|it| Some((it.clone(), directory.ban_on(&it)?)))
        .collect();
    bans.extend(last_address.and_then(|last| directory.ban_on_address(last.address)));
    Ok(PlayerFile {
        profile,
        name_lock: sql.name_lock(player).await?,
        former_names: sql.former_names(player).await?,
        keys,
        last_seen: sql.last_seen(player).await?,
        last_address,
        bans,
        actions: sql.admin_log_of(player).await?,
    })
}
