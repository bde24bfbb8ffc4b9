//! Following other players. Those whom a player follows are their friends, and are not told.

use super::error::RequestError;
use super::session::PlayerSession;
use super::viewer::Viewer;
use super::{account, map_in_slices, news};
use crate::model::ban::BanTarget;
use crate::model::id::PlayerId;
use crate::model::name::Name;
use crate::model::news::{Friendship, MAX_FRIENDS};
use crate::text::Message;

#[derive(Clone)]
pub(crate) struct ListedPlayer {
    pub player: PlayerId,
    pub name: Name,
}

/// In order of name. Banned players are left out.
pub(crate) async fn list(viewer: Viewer<'_>) -> Result<Vec<ListedPlayer>, RequestError> {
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

pub(crate) async fn follow(session: &PlayerSession, friend: PlayerId) -> Result<(), RequestError> {
    let services = session.services();
    let player = session.player();
    if friend == player {
        return Err(RequestError::refused(
            "That is you. Your own scores are always among your friends'.",
        ));
    }
    let mut transaction = account::begin_change_about(session, friend).await?;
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
    let ahead_in = news::modes_led_by(services, friend, player);
    sql.follow(&Friendship {
        player,
        friend,
        ahead_in,
    })
    .await?;
    Ok(transaction.commit().await?)
}

pub(crate) async fn unfollow(
    session: &PlayerSession,
    friend: PlayerId,
) -> Result<(), RequestError> {
    let mut transaction = account::begin_change(session).await?;
    transaction.sql().unfollow(session.player(), friend).await?;
    Ok(transaction.commit().await?)
}
