//! Following and blocking other players. Those whom a player follows are their friends. Two players
//! of whom one blocks the other see none of each other's offers, and are never paired.

pub(crate) mod news;

use super::error::RequestError;
use super::rankings::places;
use super::session::{PlayerSession, Viewer};
use super::{Result, accounts, map_in_slices};
use crate::cluster::Event;
use crate::model::accounts::Name;
use crate::model::friends::{Friendship, MAX_FRIENDS};
use crate::model::id::PlayerId;
use crate::model::moderation::BanTarget;
use crate::model::races::MAX_BLOCKS;
use crate::store::LockKey;
use crate::text::Message;

#[derive(Clone)]
pub(crate) struct ListedPlayer {
    pub player: PlayerId,
    pub name: Name,
}

/// Lists the viewer's friends in order of name. Banned players are left out.
pub(crate) async fn list(viewer: Viewer<'_>) -> Result<Vec<ListedPlayer>> {
    let services = viewer.services();
    let Some(player) = viewer.player() else {
        return Ok(Vec::new());
    };
    let friends = services.store.read().await?.friends_of(player).await?;
    Ok(by_name(friends, |friend| {
        Some(services.directory.visible(friend)?.name)
    })
    .await)
}

/// Sorts players by name, and leaves out those to whom `name_of` gives none.
pub(super) async fn by_name(
    players: Vec<PlayerId>,
    name_of: impl Fn(PlayerId) -> Option<Name>,
) -> Vec<ListedPlayer> {
    let named = |player| {
        Some(ListedPlayer {
            player,
            name: name_of(player)?,
        })
    };
    let mut players = map_in_slices(players, named).await;
    players.sort_by_cached_key(|it| it.name.as_str().to_lowercase());
    players
}

pub(crate) async fn follow(session: &PlayerSession, friend: PlayerId) -> Result<()> {
    let services = session.services();
    let player = session.player();
    if friend == player {
        return Err(RequestError::refused(
            "That is you. Your own scores are always among your friends'.",
        ));
    }
    let mut transaction = accounts::begin_change_about(session, Some(friend), Vec::new()).await?;
    let sql = transaction.sql();
    let mut friends = sql.friends_of(player).await?;
    // A banned friend is on no list, so their place could not be freed otherwise.
    let is_banned = |&other: &PlayerId| {
        services
            .directory
            .ban_on(&BanTarget::Player(other))
            .is_some()
    };
    if friends.len() >= MAX_FRIENDS
        && !friends.contains(&friend)
        && let Some(index) = friends.iter().position(is_banned)
    {
        sql.unfollow(player, friends.swap_remove(index)).await?;
    }
    if friends.len() >= MAX_FRIENDS && !friends.contains(&friend) {
        return Err(RequestError::refused(
            Message::ErrorTooManyFriends.with("limit", MAX_FRIENDS),
        ));
    }
    let ahead_in = places::modes_led_by(services, friend, player);
    sql.follow(&Friendship {
        player,
        friend,
        ahead_in,
    })
    .await?;
    Ok(transaction.commit().await?)
}

pub(crate) async fn unfollow(session: &PlayerSession, friend: PlayerId) -> Result<()> {
    let mut transaction = accounts::begin_change(session).await?;
    transaction.sql().unfollow(session.player(), friend).await?;
    Ok(transaction.commit().await?)
}

/// Lists those whom the player blocks, in order of name. Banned players are listed too, since their
/// bans may end.
pub(crate) async fn blocked(session: &PlayerSession) -> Result<Vec<ListedPlayer>> {
    let services = session.services();
    let mut sql = services.store.read().await?;
    let blocked = sql.blocked_by(session.player()).await?;
    Ok(by_name(blocked, |player| {
        Some(services.directory.name_even_if_banned(player))
    })
    .await)
}

pub(crate) async fn block(session: &PlayerSession, other: PlayerId) -> Result<()> {
    let services = session.services();
    let player = session.player();
    if other == player {
        return Err(RequestError::refused(
            "That is you. Give the name of the player to block.",
        ));
    }
    let mut transaction =
        accounts::begin_change_about(session, Some(other), vec![LockKey::Offers]).await?;
    let blocked = transaction.sql().blocked_by(player).await?;
    if blocked.contains(&other) {
        return Ok(());
    }
    if blocked.len() >= MAX_BLOCKS {
        return Err(RequestError::refused(
            Message::ErrorTooManyBlocks.with("limit", MAX_BLOCKS),
        ));
    }
    transaction.sql().block(player, other).await?;

    for (asker, avoided) in [(player, other), (other, player)] {
        if let Some(mut offer) = services.core.offer_of(asker) {
            offer.avoids = offer.avoids.iter().copied().chain([avoided]).collect();
            transaction.publish(Event::RaceOffer(offer));
        }
    }
    Ok(transaction.commit().await?)
}

pub(crate) async fn unblock(session: &PlayerSession, other: PlayerId) -> Result<()> {
    let mut transaction = accounts::begin_change(session).await?;
    transaction.sql().unblock(session.player(), other).await?;
    Ok(transaction.commit().await?)
}
