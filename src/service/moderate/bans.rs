//! Banning players and addresses, and lifting bans.

use super::Admin;
use crate::cluster::{Event, Transaction};
use crate::model::ban::{BanExpiry, BanTarget, parse_range};
use crate::model::time::Millis;
use crate::service::error::RequestError;
use crate::service::{Services, State, leaderboard, names, save};
use crate::store::{LockKey, StoreError};

/// A ban, with its target as an admin would type it.
pub(crate) struct NamedBan {
    pub target: String,
    pub expiry: BanExpiry,
}

/// Players first, and then ranges.
pub(crate) async fn list(admin: Admin<'_>) -> Vec<NamedBan> {
    let services = admin.services();
    let bans = services.state().bans.all();
    let named = |state: &State, &(target, expiry): &(BanTarget, BanExpiry)| {
        let target = describe(state, target);
        Some(NamedBan { target, expiry })
    };
    services.read_each(&bans, named).await
}

/// With no `span`, the ban has no end.
pub(crate) async fn ban(
    admin: Admin<'_>,
    text: &str,
    span: Option<Millis>,
) -> Result<NamedBan, RequestError> {
    let services = admin.services();
    let target = find_target(services, text).await?;
    let expiry = BanExpiry(span.map(|span| services.now() + span));
    let is_own = match target {
        BanTarget::Player(player) => player == admin.session.player(),
        BanTarget::Range(range) => range.contains(&admin.session.address()),
    };
    if is_own {
        return Err(RequestError::OwnBan);
    }
    if let BanTarget::Player(player) = target {
        save::store_player(services, player).await?;
    }

    let mut transaction = begin(services).await?;
    transaction.sql().ban(target, expiry).await?;
    transaction.publish(Event::Banned(target, expiry));
    transaction.commit().await?;
    let target = describe(&services.state(), target);
    admin.log("ban", &format!("{target} {expiry}"));
    Ok(NamedBan { target, expiry })
}

/// Returns the target as an admin would type it.
pub(crate) async fn unban(admin: Admin<'_>, text: &str) -> Result<String, RequestError> {
    let services = admin.services();
    let target = find_target(services, text).await?;
    let was_banned = lift(services, begin(services).await?, target).await?;
    if !was_banned {
        return Err(RequestError::UnknownBan);
    }
    let target = describe(&services.state(), target);
    admin.log("unban", &target);
    Ok(target)
}

pub(in crate::service) async fn lift_expired(services: &Services) -> Result<(), StoreError> {
    while first_expired(services).is_some() {
        // Beginning catches up with other servers, which may have renewed the ban.
        let transaction = begin(services).await?;
        let Some(target) = first_expired(services) else {
            break;
        };
        lift(services, transaction, target).await?;
        let target = describe(&services.state(), target);
        tracing::info!(target, "a ban has ended");
    }
    Ok(())
}

async fn begin(services: &Services) -> Result<Transaction<'_>, StoreError> {
    let mut transaction = services.begin().await?;
    transaction.lock(LockKey::Bans).await?;
    Ok(transaction)
}

fn first_expired(services: &Services) -> Option<BanTarget> {
    services.state().bans.first_ended(services.now())
}

/// Says whether there was such a ban.
async fn lift(
    services: &Services,
    mut transaction: Transaction<'_>,
    target: BanTarget,
) -> Result<bool, StoreError> {
    let was_banned = transaction.sql().unban(target).await?;
    transaction.publish(Event::Unbanned(target));
    if let BanTarget::Player(player) = target {
        leaderboard::rerank(&mut transaction, player, services.now()).await?;
    }
    transaction.commit().await?;
    Ok(was_banned)
}

/// Text that reads as an address is one. `@` before it makes it a name.
async fn find_target(services: &Services, text: &str) -> Result<BanTarget, RequestError> {
    if let Some(range) = parse_range(text) {
        return Ok(BanTarget::Range(range));
    }
    let escaped = text
        .strip_prefix('@')
        .filter(|name| parse_range(name).is_some());
    match names::find(services, escaped.unwrap_or(text)).await {
        Ok(player) => Ok(BanTarget::Player(player)),
        Err(RequestError::UnknownPlayer) => Err(RequestError::UnknownTarget),
        Err(error) => Err(error),
    }
}

/// The reverse of [`find_target`].
fn describe(state: &State, target: BanTarget) -> String {
    match target {
        BanTarget::Range(range) => range.to_string(),
        BanTarget::Player(player) => {
            let name = state.players.name(player);
            if parse_range(name.as_str()).is_some() {
                format!("@{name}")
            } else {
                name.to_string()
            }
        }
    }
}
