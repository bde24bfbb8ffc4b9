//! A player's own name, preferences and privacy, and how a visitor becomes a stored player.

pub(crate) mod link;
pub(crate) mod login;
pub(crate) mod members;
pub(super) mod names;
pub(crate) mod own_data;

use std::net::IpAddr;

use super::error::RequestError;
use super::play::saving;
use super::shared_write::SharedWrite;
use super::site::admission;
use super::{PlayerSession, Result, Services};
use crate::cluster::{Changes, Event};
use crate::live::Registration;
use crate::live::admission::RateLimited;
use crate::model::accounts::{
    ClientLocale, Name, NameLock, PreferenceChange, Preferences, Profile,
};
use crate::model::id::PlayerId;
use crate::model::time::Timestamp;
use crate::store::{LockKey, Sql};
use crate::text::{Language, Message};

pub(crate) fn profile(session: &PlayerSession) -> Profile {
    session
        .services()
        .directory
        .profile_even_if_banned(session.player())
}

pub(crate) fn is_known(session: &PlayerSession) -> bool {
    session.services().directory.exists(session.player())
}

/// Whether the player has done anything that is saved.
pub(crate) fn is_registered(session: &PlayerSession) -> bool {
    session
        .services()
        .core
        .registration(session.player())
        .is_some_and(|it| !it.is_visitor())
}

/// Whether the database has the player by now.
pub(crate) fn is_stored(session: &PlayerSession) -> bool {
    session.services().core.registration(session.player()) == Some(Registration::Stored)
}

/// Returns the player's preferences, with the operator's default for animation if they have chosen
/// none.
pub(crate) fn preferences(session: &PlayerSession) -> Preferences {
    let services = session.services();
    let chosen = services
        .core
        .settings_of(session.player())
        .unwrap_or_default();
    services.settings().with_defaults(chosen.preferences)
}

/// Reads any player's preferences, from memory if they are on this server.
pub(super) async fn preferences_of(services: &Services, player: PlayerId) -> Result<Preferences> {
    if let Some(settings) = services.core.settings_of(player) {
        return Ok(settings.preferences);
    }
    let mut stored = services.store.read().await?.settings_of(&[player]).await?;
    let (_, settings) = stored.pop().ok_or(RequestError::UnknownPlayer)?;
    Ok(settings.preferences)
}

/// Returns the language of the player's screens, on a client that has this locale.
pub(crate) fn language(session: &PlayerSession, locale: &ClientLocale) -> Language {
    let of_site = session.services().settings().language();
    Language::for_player(preferences(session).language, locale, of_site)
}

/// Changes a preference, and waits until it is stored. If it cannot be stored, the change is
/// undone.
pub(crate) async fn store_preference(
    session: &PlayerSession,
    change: PreferenceChange,
) -> Result<()> {
    let (services, player) = (session.services(), session.player());
    services.batchers.saves.check_room()?;
    count_newcomer(session)?;
    admission::count_change(session)?;
    let before = services
        .core
        .settings_of(player)
        .unwrap_or_default()
        .preferences;
    change_preference(session, change);
    let saved = saving::save_players(services, &[player]).await;
    if saved.is_err() {
        services
            .core
            .change_preferences(player, |preferences| *preferences = before);
    }
    Ok(saved?)
}

/// Changes a preference of a session that is playing. The next save stores the change.
pub(crate) fn change_preference(session: &PlayerSession, change: PreferenceChange) {
    session
        .services()
        .core
        .change_preferences(session.player(), |preferences| preferences.apply(change));
}

pub(crate) async fn rename(session: &PlayerSession, text: &str) -> Result<Name> {
    let services = session.services();
    let player = session.player();
    let name: Name = text.parse()?;
    if services.settings().forbids(name.as_str()) {
        return Err(RequestError::NameForbidden);
    }
    let is_own = profile(session)
        .name
        .skeleton()
        .clashes_with(&name.skeleton());
    if services.settings().is_staff_name(&name) && !is_own {
        return Err(RequestError::turned_away(Message::ErrorNameStaff));
    }
    // This is checked again in the transaction. A visitor who is refused here does not get stored.
    check_may_take(services, &mut services.store.read().await?, &name, player).await?;

    let mut transaction = begin_change(session).await?;
    if transaction.sql().name_lock(player).await? == NameLock::Locked {
        return Err(RequestError::turned_away(Message::ErrorNameLocked));
    }
    check_may_take(services, transaction.sql(), &name, player).await?;
    write_name(
        &mut transaction,
        player,
        &name,
        NameLock::Unlocked,
        services.now(),
    )
    .await?;
    transaction.commit().await?;
    tracing::info!(%player, name = name.as_str(), "renamed");
    Ok(name)
}

pub(super) async fn check_may_take(
    services: &Services,
    sql: &mut Sql,
    name: &Name,
    player: PlayerId,
) -> Result<()> {
    if sql.is_name_retired(name).await? {
        return Err(RequestError::refused(Message::ErrorNameRetired));
    }
    names::check_free(services, sql, name, player).await?;
    match sql.holder_of(name.as_str(), services.now()).await? {
        Some(holder) if holder != player => Err(RequestError::refused(Message::ErrorNameHeld)),
        _ => Ok(()),
    }
}

pub(crate) async fn set_private(session: &PlayerSession, private: bool) -> Result<()> {
    let player = session.player();
    let mut write = begin_change(session).await?;
    let profile = write.sql().set_private(player, private).await?;
    publish_profile(&mut write, player, profile)?;
    Ok(write.commit().await?)
}

/// Starts a change by the session's player. It counts against their rate limit, and stores them first if
/// they are new.
pub(super) async fn begin_change(session: &PlayerSession) -> Result<SharedWrite> {
    begin_change_about(session, None, Vec::new()).await
}

/// Starts a change as [`begin_change`] does, with further locks. If it refers to another player, they are
/// stored first too.
pub(super) async fn begin_change_about(
    session: &PlayerSession,
    other: Option<PlayerId>,
    locks: Vec<LockKey>,
) -> Result<SharedWrite> {
    let services = session.services();
    services.batchers.shared_writes.check_room()?;
    admission::count_change(session)?;
    for player in [session.player()].into_iter().chain(other) {
        store_newcomer(services, player, Some(session.address())).await?;
    }
    let mut write = begin_as(session, locks).await?;
    match other {
        Some(other) if write.sql().profile(other).await?.is_none() => {
            Err(RequestError::UnknownPlayer)
        }
        _ => Ok(write),
    }
}

/// Starts a change that holds the player's lock besides `locks`. It fails if they were deleted while it
/// waited.
async fn begin_as(session: &PlayerSession, mut locks: Vec<LockKey>) -> Result<SharedWrite> {
    let services = session.services();
    locks.push(LockKey::Player(session.player()));
    let write = SharedWrite::begin(services, locks).await?;
    if services.core.registration(session.player()).is_none() {
        return Err(session.why_gone());
    }
    Ok(write)
}

/// Gives a player a name that this transaction has found free. It fails if another server takes the
/// name first.
pub(super) async fn write_name(
    changes: &mut Changes,
    player: PlayerId,
    name: &Name,
    lock: NameLock,
    now: Timestamp,
) -> Result<()> {
    match changes.sql().rename(player, name, lock, now).await {
        Err(error) if error.is_clash() => Err(RequestError::NameTaken),
        profile => publish_profile(changes, player, profile?),
    }
}

fn publish_profile(
    changes: &mut Changes,
    player: PlayerId,
    profile: Option<Profile>,
) -> Result<()> {
    let profile = profile.ok_or(RequestError::UnknownPlayer)?;
    changes.publish(Event::Profile { player, profile });
    Ok(())
}

/// Counts a visitor against their address's limit on new players. Their first move then gets them
/// stored.
pub(super) fn count_newcomer(session: &PlayerSession) -> Result<()> {
    count_against(
        session.services(),
        session.player(),
        Some(session.address()),
    )
}

/// Makes sure that a player has a row in the database, even one who has only visited. A new player
/// counts against `address`, which is that of whoever needs the row. An admin has none.
pub(super) async fn store_newcomer(
    services: &Services,
    player: PlayerId,
    address: Option<IpAddr>,
) -> Result<()> {
    count_against(services, player, address)?;
    services.core.register(player);
    if services.core.registration(player) == Some(Registration::Pending) {
        saving::save_players(services, &[player]).await?;
    }
    Ok(())
}

fn count_against(services: &Services, player: PlayerId, address: Option<IpAddr>) -> Result<()> {
    if services.core.registration(player) != Some(Registration::Visitor) {
        return Ok(());
    }
    if let Some(address) = address {
        admission::count_at(services, address, RateLimited::NewPlayer)
            .map_err(|_| RequestError::TooManyNewPlayers)?;
    }
    services.core.mark_counted(player);
    Ok(())
}
