//! Banning players, keys and addresses, and lifting bans.

use super::Admin;
use super::log::Actor;
use crate::cluster::{Event, Transaction};
use crate::model::accounts::Credential;
use crate::model::id::PlayerId;
use crate::model::moderation::{Ban, BanExpiry, BanTarget, parse_range};
use crate::model::time::Millis;
use crate::service::accounts::{self, names};
use crate::service::error::RequestError;
use crate::service::rankings::places;
use crate::service::{Result, Services, map_in_slices, races};
use crate::store::{LockKey, StoreError};

const UNKNOWN_TARGET: &str =
    "That is no player's name, address or range. A range looks like 203.0.113.0/24.";
/// A ban, with its target as an admin would type it.
pub(crate) struct NamedBan {
    pub target: String,
    pub ban: Ban,
}

/// Lists the bans: players first, then keys, and then ranges.
pub(crate) async fn list(admin: &Admin) -> Vec<NamedBan> {
    let services = admin.services();
    let named = |(target, ban)| {
        Some(NamedBan {
            target: describe(services, &target),
            ban,
        })
    };
    map_in_slices(services.directory.bans(), named).await
}

/// Bans a target, for good if there is no `span`. Returns the new ban, and any ban that it
/// replaces.
pub(crate) async fn ban(
    admin: &Admin,
    text: &str,
    span: Option<Millis>,
) -> Result<(NamedBan, Option<Ban>)> {
    let services = admin.services();
    let target = find_target(services, text).await?;
    if let Some(player) = target.player() {
        accounts::store_newcomer(services, player, None).await?;
    }
    if is_own(admin, &target).await? {
        return Err(RequestError::refused(
            "That ban would shut you out too, but for your admin's key. \
                Choose a narrower one.",
        ));
    }
    let ban = Ban {
        expiry: BanExpiry(span.map(|span| services.now() + span)),
        reason: admin.reason.clone(),
    };
    let name = describe(services, &target);
    let action = admin.action("ban", &name).with_detail(ban.expiry);

    let mut transaction = services.begin_locked(&[LockKey::Bans]).await?;
    if let Some(player) = target.player() {
        transaction.lock(LockKey::Player(player)).await?;
        // They may have been erased or linked while this waited.
        if !services.directory.exists(player) {
            return Err(RequestError::refused(UNKNOWN_TARGET));
        }
    }
    let replaced = services.directory.ban_on(&target);
    if replaced.as_ref() == Some(&ban) {
        return Err(RequestError::NothingToChange(format!(
            "{name} is banned already"
        )));
    }
    let action = action.done_to(player_behind(&mut transaction, &target).await?);
    transaction.sql().ban(&target, &ban).await?;
    let banned = target.player();
    transaction.publish(Event::Banned {
        target,
        ban: ban.clone(),
    });
    admin.commit(transaction, action).await?;
    if let Some(player) = banned {
        // If this fails they still forfeit, but their rival must run out the clock.
        let _ = races::running::resign_for(services, player).await;
    }
    Ok((NamedBan { target: name, ban }, replaced))
}

/// Lifts a ban, and returns its target as an admin would type it.
pub(crate) async fn unban(admin: &Admin, text: &str) -> Result<String> {
    let services = admin.services();
    let target = find_target(services, text).await?;
    let name = describe(services, &target);
    let mut transaction = services.begin_locked(&[LockKey::Bans]).await?;
    if services.directory.ban_on(&target).is_none() {
        return Err(RequestError::refused(
            "There is no such ban. `admin bans` lists them.",
        ));
    }
    transaction.sql().unban(&target).await?;
    transaction.publish(Event::Unbanned {
        target: target.clone(),
    });
    if let Some(player) = target.player() {
        places::rerank(&mut transaction, player, services.now()).await?;
    }
    let player = player_behind(&mut transaction, &target).await?;
    let action = admin.action("unban", &name).done_to(player);
    admin.commit(transaction, action).await?;
    Ok(name)
}

/// Lifts the bans whose time is up. Each server does this by its own clock, without the database.
pub(in crate::service) fn lift_expired(services: &Services) {
    while let Some(target) = services.core.lift_expired_ban(services.now()) {
        let target = describe(services, &target);
        tracing::info!(target, "a ban has ended");
    }
}

async fn player_behind(
    transaction: &mut Transaction<'_>,
    target: &BanTarget,
) -> Result<Option<PlayerId>, StoreError> {
    match target {
        BanTarget::Key(credential) => transaction.sql().owner_of(credential).await,
        _ => Ok(target.player()),
    }
}

async fn is_own(admin: &Admin, target: &BanTarget) -> Result<bool, StoreError> {
    let Actor::Key { login, address } = &admin.actor else {
        return Ok(false);
    };
    Ok(match target {
        BanTarget::Player(player) => {
            let mut sql = admin.services().store.read().await?;
            sql.owner_of(&login.credential()).await? == Some(*player)
        }
        BanTarget::Key(credential) => *credential == login.credential(),
        BanTarget::Range(range) => range.contains(address),
    })
}

/// Finds what an admin has named. Text that reads as an address is one, and `@` before it makes it
/// a name.
async fn find_target(services: &Services, text: &str) -> Result<BanTarget> {
    if let Some(range) = parse_range(text) {
        return Ok(BanTarget::Range(range));
    }
    if let Some(credential) = Credential::from_fingerprint(text) {
        return Ok(BanTarget::Key(credential));
    }
    let escaped = text
        .strip_prefix('@')
        .filter(|name| parse_range(name).is_some());
    match names::find_for_admin(services, escaped.unwrap_or(text)).await {
        Ok(player) => Ok(BanTarget::Player(player)),
        Err(RequestError::UnknownPlayer) => {
            // A pass is shown only by the start of its hash.
            let mut targets = services
                .directory
                .bans()
                .into_iter()
                .map(|(target, _)| target);
            let pass = targets.find(|it| matches!(it, BanTarget::Key(key) if key.has_label(text)));
            pass.ok_or(RequestError::refused(UNKNOWN_TARGET))
        }
        Err(error) => Err(error),
    }
}

/// Returns a target as an admin would type it.
fn describe(services: &Services, target: &BanTarget) -> String {
    target.describe(|player| services.directory.name_even_if_banned(player))
}
