//! Erasing a player, whether they ask for it or an admin does it.
//!
//! Two things outlast them: a ban, on their keys, and their places in past dailies and races, with
//! no name. So nobody sheds a ban this way, and nobody becomes a winner afterwards.

use super::error::RequestError;
use super::latest::Latest;
use super::race::running;
use super::session::PlayerSession;
use super::{Services, admission, members};
use crate::cluster::{Event, Transaction};
use crate::model::ban::{Ban, BanTarget};
use crate::model::credential::Credential;
use crate::model::id::PlayerId;
use crate::model::name::ID_PREFIX;
use crate::store::{LockKey, StoreError};

/// Returns false if nothing was stored about the player.
pub(crate) async fn forget(session: &PlayerSession) -> Result<bool, RequestError> {
    let services = session.services();
    let player = session.player();
    admission::count_change(session)?;
    let mut transaction = begin(services, player).await?;
    if transaction.sql().credentials(player).await?.is_empty() {
        return Ok(false);
    }
    erase(services, &mut transaction, player).await?;
    transaction.commit().await?;
    services.store.erase_deleted().await;
    trace(player);
    Ok(true)
}

/// A restore brings an erased player back, so the log says how to erase them again.
pub(super) fn trace(player: PlayerId) {
    let repeat = format!("admin forget {ID_PREFIX}{player} --yes");
    tracing::info!(%player, repeat, "forgotten");
}

/// Starts a transaction for [`erase`], once the player's last daily and race are stored. They
/// resign a race that they are in.
pub(super) async fn begin(
    services: &Services,
    player: PlayerId,
) -> Result<Transaction<'_>, StoreError> {
    running::resign_for(services, player).await?;
    Latest::of(services, player).save().await?;
    let mut transaction = services.begin().await?;
    transaction.sql().lock(LockKey::Bans).await?;
    transaction.lock(LockKey::Player(player)).await?;
    Ok(transaction)
}

/// The transaction must hold the lock on bans.
pub(super) async fn erase(
    services: &Services,
    transaction: &mut Transaction<'_>,
    player: PlayerId,
) -> Result<(), StoreError> {
    // The first reason that a session is given for ending is the one that it shows.
    transaction.publish(Event::Deleted {
        player,
        was_linked: false,
    });
    let ban = services.directory.ban_on(&BanTarget::Player(player));
    for linked in transaction.sql().credentials(player).await? {
        let credential = linked.credential;
        if let Some(ban) = &ban {
            ban_key(services, transaction, &credential, ban).await?;
        }
        members::end_admission(transaction, &credential).await?;
    }
    if ban.is_some() {
        let target = BanTarget::Player(player);
        transaction.sql().unban(&target).await?;
        transaction.publish(Event::Unbanned { target });
    } else {
        let today = services.now().day();
        transaction.sql().keep_past_scores(player, today).await?;
    }
    for (race, game) in transaction.sql().removed_runs_of(player).await? {
        transaction.sql().make_removal_final(race, game).await?;
    }
    transaction.sql().erase_from_log(player).await?;
    transaction.sql().delete_player(player).await
}

/// A longer ban that the key has already stays as it is.
async fn ban_key(
    services: &Services,
    transaction: &mut Transaction<'_>,
    credential: &Credential,
    ban: &Ban,
) -> Result<(), StoreError> {
    let target = BanTarget::Key(credential.clone());
    let earlier = services.directory.ban_on(&target);
    if earlier.is_some_and(|earlier| earlier.expiry.is_after(ban.expiry)) {
        return Ok(());
    }
    transaction.sql().ban(&target, ban).await?;
    transaction.publish(Event::Banned {
        target,
        ban: ban.clone(),
    });
    Ok(())
}
