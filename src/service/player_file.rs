//! What the site holds about a person, for an admin and for that person's own export.

use super::{Services, State};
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
    let profile = services.state().players.profile(player);
    let bans = bans_on(&services.state(), player, &keys, last_address);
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

fn bans_on(
    state: &State,
    player: PlayerId,
    keys: &[FiledKey],
    last: Option<LastAddress>,
) -> Vec<(BanTarget, Ban)> {
    let mut bans = Vec::new();
    if let Some(ban) = state.bans.on_player(player) {
        bans.push((BanTarget::Player(player), ban.clone()));
    }
    for FiledKey { linked, .. } in keys {
        if let Some(ban) = state.bans.on_key(&linked.credential) {
            bans.push((BanTarget::Key(linked.credential.clone()), ban.clone()));
        }
    }
    if let Some((range, ban)) = last.and_then(|last| state.bans.on_address(last.address)) {
        bans.push((range.clone(), ban.clone()));
    }
    bans
}
