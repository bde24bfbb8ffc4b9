//! Following other players. Those whom a player follows are their friends, and are not told.

use super::error::RequestError;
use super::session::PlayerSession;
use super::viewer::Viewer;
use super::{State, account, admission, newcomers, news};
use crate::model::id::PlayerId;
use crate::model::name::Name;
use crate::model::news::{Friendship, MAX_FRIENDS};

#[derive(Clone)]
pub(crate) struct Friend {
    pub player: PlayerId,
    pub name: Name,
}

/// In order of name. Banned players are left out.
pub(crate) async fn list(viewer: Viewer<'_>) -> Result<Vec<Friend>, RequestError> {
    let services = viewer.services();
    let Some(player) = viewer.player() else {
        return Ok(Vec::new());
    };
    let followed = services.store.read().await?.friends_of(player).await?;
    let named = |state: &State, &player: &PlayerId| {
        let name = state.players.name(player);
        state
            .bans
            .on_player(player)
            .is_none()
            .then_some(Friend { player, name })
    };
    let mut friends = services.read_each(&followed, named).await;
    friends.sort_by_cached_key(|friend| friend.name.as_str().to_lowercase());
    Ok(friends)
}

pub(crate) async fn follow(session: &PlayerSession, friend: PlayerId) -> Result<(), RequestError> {
    let services = session.services();
    let player = session.player();
    if friend == player {
        return Err(RequestError::OwnFollow);
    }
    admission::count_change(session)?;
    newcomers::store(services, friend, Some(session.address())).await?;
    let mut transaction = account::begin_change(session).await?;
    let sql = transaction.sql();
    if sql.profile(friend).await?.is_none() {
        return Err(RequestError::UnknownPlayer);
    }
    let friends = sql.friends_of(player).await?;
    if friends.len() >= MAX_FRIENDS && !friends.contains(&friend) {
        return Err(RequestError::TooManyFriends);
    }
    let ahead_in = news::modes_led_by(&services.state(), friend, player);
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
