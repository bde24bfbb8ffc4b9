//! Finding who has a name, and finding a name that nobody has.
//!
//! A name is either stored, or reserved in memory by a player who is not stored yet. One that a
//! player has given up is held for them for a while.

use crate::model::accounts::{Credential, ID_PREFIX, Login, Name, NameSkeleton};
use crate::model::id::PlayerId;
use crate::service::error::RequestError;
use crate::service::{Result, Services};
use crate::store::{Sql, StoreError};

/// After this many generated names, the forbidden words are ignored, since they may rule out every
/// such name.
const ATTEMPTS_WITH_FORBIDDEN_WORDS: u32 = 32;

/// Lists the players whose names look like this one.
async fn owners(
    services: &Services,
    sql: &mut Sql,
    skeleton: &NameSkeleton,
) -> Result<Vec<PlayerId>, StoreError> {
    // Memory is read first, so that a player who is being stored just now is not missed.
    let reserver = services.directory.reserver_of(skeleton);
    let mut owners = sql.players_with_skeleton(skeleton).await?;
    owners.extend(reserver);
    Ok(owners)
}

/// Finds the player of this name, banned or not. An exact match wins over one that only looks
/// alike.
async fn find(services: &Services, name: &str) -> Result<PlayerId> {
    let mut sql = services.store.read().await?;
    let owners = owners(services, &mut sql, &NameSkeleton::of(name)).await?;

    let best = owners
        .into_iter()
        .max_by_key(|&owner| services.directory.name_even_if_banned(owner).as_str() == name);
    best.ok_or(RequestError::UnknownPlayer)
}

/// Finds the player of this name, or else the one who has lately given it up.
pub(in crate::service) async fn find_owner_or_holder(
    services: &Services,
    name: &str,
) -> Result<PlayerId> {
    match find(services, name).await {
        Err(RequestError::UnknownPlayer) => {
            let mut sql = services.store.read().await?;
            let holder = sql.holder_of(name, services.now()).await?;
            holder.ok_or(RequestError::UnknownPlayer)
        }
        found => found,
    }
}

/// Finds the player of this name, or of this id as the server's log shows it. Text that starts with
/// `id:` is never taken for a name.
pub(in crate::service) async fn find_for_admin(
    services: &Services,
    text: &str,
) -> Result<PlayerId> {
    let is_known = |&player: &PlayerId| services.directory.exists(player);
    if let Some(id) = text.strip_prefix(ID_PREFIX).and_then(|id| id.parse().ok()) {
        return Some(id).filter(is_known).ok_or(RequestError::refused(
            "No player has that id. If they came after the backup that was restored, \
                and the log's line has `keys=`, give each of those instead.",
        ));
    }
    let with_id = text.parse().ok().filter(is_known);
    match (find(services, text).await, with_id) {
        (Err(RequestError::UnknownPlayer), Some(player)) => Ok(player),
        (Ok(named), Some(player)) if named != player => Err(RequestError::Ambiguous(vec![
            format!("{ID_PREFIX}{named}, the player whose name is {text}"),
            format!(
                "{ID_PREFIX}{player}, the player {}",
                services.directory.name_even_if_banned(player)
            ),
        ])),
        (found, _) => found,
    }
}

/// Refuses a name that anyone but `player` has.
pub(in crate::service) async fn check_free(
    services: &Services,
    sql: &mut Sql,
    name: &Name,
    player: PlayerId,
) -> Result<()> {
    let owners = owners(services, sql, &name.skeleton()).await?;
    if owners.iter().any(|&owner| owner != player) {
        return Err(RequestError::NameTaken);
    }
    Ok(())
}

/// Returns the name of a login's player, or the name that they would get.
pub(in crate::service) async fn of_login(
    services: &Services,
    sql: &mut Sql,
    login: &Login,
) -> Result<Name, StoreError> {
    let credential = login.credential();
    let online = services.core.online_with(&credential);
    if let Some(player) = online {
        return Ok(services.directory.name_even_if_banned(player));
    }
    if let Some(stored) = sql
        .players_with(std::slice::from_ref(&credential))
        .await?
        .remove(&credential)
    {
        return Ok(stored.profile.name);
    }
    choose(services, sql, login.suggested_name().cloned(), &credential).await
}

pub(in crate::service) async fn choose(
    services: &Services,
    sql: &mut Sql,
    suggested: Option<Name>,
    credential: &Credential,
) -> Result<Name, StoreError> {
    let mut chosen = choose_all(services, sql, &[(credential, suggested.as_ref())]).await?;
    chosen.pop().ok_or(StoreError::Damaged("name"))
}

/// Returns, for each credential, its suggested name if that is free and allowed, and otherwise a generated
/// one. A generated name follows from the credential, so a visitor who is not stored gets the same one each
/// time. Two of the names may be the same, since none is reserved here.
pub(super) async fn choose_all(
    services: &Services,
    sql: &mut Sql,
    wishes: &[(&Credential, Option<&Name>)],
) -> Result<Vec<Name>, StoreError> {
    let settings = services.settings();
    let first = |&(credential, suggested): &(&Credential, Option<&Name>)| {
        suggested
            .cloned()
            .unwrap_or_else(|| Name::generated(credential.hash_number(0), 0))
    };
    let mut names: Vec<_> = wishes.iter().map(first).collect();
    let mut unsure: Vec<_> = (0..names.len()).collect();
    let mut attempt = 0;
    while !unsure.is_empty() {
        // Memory is read first, so that a player who is being stored just now is not missed.
        let is_ruled_out = |&index: &usize| {
            let name = &names[index];
            attempt <= ATTEMPTS_WITH_FORBIDDEN_WORDS && settings.forbids(name.as_str())
                || settings.is_staff_name(name)
                || services.directory.reserver_of(&name.skeleton()).is_some()
        };
        let (mut failed, to_check): (Vec<_>, Vec<_>) = unsure.into_iter().partition(is_ruled_out);
        let candidates: Vec<_> = to_check.iter().map(|&index| &names[index]).collect();
        let unavailable = sql.unavailable_names(&candidates, services.now()).await?;
        failed.extend(unavailable.into_iter().filter_map(|at| to_check.get(at)));
        for &index in &failed {
            names[index] = Name::generated(wishes[index].0.hash_number(attempt + 1), attempt);
        }
        unsure = failed;
        attempt += 1;
    }
    Ok(names)
}
