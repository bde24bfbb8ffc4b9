//! Turning a key or a pass into a player, and letting only members in on a members' site.
//!
//! Membership belongs to a key or a pass, and not to a player. An admin's key is always a member.
//! Any other key is a member if it is admitted or in the members' file, and is not revoked.

use std::net::IpAddr;
use std::sync::Arc;

use super::names;
use crate::cluster::{self, Event, PeerRequest, Transaction};
use crate::live::waker::Waker;
use crate::live::{Arrival, NewSession, Registration};
use crate::model::accounts::{
    Credential, DisconnectReason, Login, PlayerSettings, Profile, SecretCode,
};
use crate::model::id::PlayerId;
use crate::model::moderation::{BanTarget, Membership, StoredMembership};
use crate::service::error::RequestError;
use crate::service::session::PlayerSession;
use crate::service::site::{admission, peers};
use crate::service::{Result, Services, Stranger, accounts};
use crate::store::StoreError;

const UNKNOWN_INVITATION: &str =
    "That invitation is unknown, used up or expired. Check it, or ask for another.";
/// What a session is for, which decides who is refused.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum LoginPurpose {
    Any,
    /// The session exports or erases its player's data, which even a banned player or a stranger
    /// may do.
    OwnData,
    /// The session joins a members' site, which a stranger may do.
    Join,
}

/// Finds the login's player, or makes a visitor, who stays in memory until they do something.
pub(crate) async fn log_in(
    services: &Arc<Services>,
    login: &Login,
    address: IpAddr,
    waker: Arc<Waker>,
    purpose: LoginPurpose,
) -> Result<PlayerSession> {
    // A player who is already online needs no database, so memory is asked first.
    let mut arrival = None;
    loop {
        let new = NewSession {
            credential: login.credential(),
            address,
            waker: &waker,
        };
        match services.core.log_in(new, arrival, services.now()) {
            Ok((id, info)) => {
                let session = PlayerSession::new(services.clone(), id, info);
                check_welcome(&session, purpose)?;
                return Ok(session);
            }
            Err(keys_taken_away) => {
                arrival = Some(look_up(services, login, keys_taken_away).await?)
            }
        }
    }
}

async fn look_up(services: &Services, login: &Login, keys_taken_away: u64) -> Result<Arrival> {
    let credential = login.credential();
    let read_stored = async || {
        let mut sql = services.store.read_briefly().await?;
        sql.player_with(&credential).await
    };
    let mut stored = read_stored().await?;
    // The player may be new on another server, and not stored yet.
    if stored.is_none() && !matches!(login, Login::NewGuest { .. }) {
        let request = PeerRequest::StorePlayer {
            credential: credential.clone(),
        };
        if !peers::ask_all(services, request).await.is_empty() {
            stored = read_stored().await?;
        }
    }
    if let Some((player, profile, settings)) = stored {
        return Ok(Arrival {
            player,
            profile,
            settings,
            registration: Registration::Stored,
            keys_taken_away,
        });
    }
    let (Login::Key { suggested_name, .. } | Login::NewGuest { suggested_name, .. }) = login else {
        // The pass may be that of a banned guest who has been erased.
        let ban = services.directory.ban_on(&BanTarget::Key(credential));
        return Err(ban.map_or(RequestError::UnknownPass, |ban| {
            DisconnectReason::Banned(ban).into()
        }));
    };
    let mut sql = services.store.read_briefly().await?;
    let name = names::choose(services, &mut sql, suggested_name.clone(), &credential).await?;
    Ok(Arrival {
        player: PlayerId(services.next_id()),
        profile: Profile {
            name,
            private: false,
        },
        settings: PlayerSettings::default(),
        registration: Registration::Visitor,
        keys_taken_away,
    })
}

/// Refuses a stranger, a banned client, or any login during a shutdown. The session is already
/// listed, so a later ban or shutdown reaches it too.
fn check_welcome(session: &PlayerSession, purpose: LoginPurpose) -> Result<(), DisconnectReason> {
    let Services {
        core, directory, ..
    } = &**session.services();
    let credential = session.credential();
    let address = session.address();
    let needs_membership = match purpose {
        LoginPurpose::Any => true,
        LoginPurpose::OwnData => !accounts::is_registered(session),
        LoginPurpose::Join => false,
    };
    if needs_membership {
        directory.check_access(credential, address)?;
    }
    let ban = directory.ban_on_client(session.player(), credential, address);
    if let Some(ban) = ban.filter(|_| purpose != LoginPurpose::OwnData) {
        return Err(DisconnectReason::Banned(ban));
    }
    if core.is_closed() {
        return Err(DisconnectReason::Shutdown);
    }
    Ok(())
}

/// Counts and lists the session among those playing.
pub(crate) fn start_playing(session: &PlayerSession) -> Result<()> {
    accounts::count_newcomer(session)?;
    session
        .services()
        .core
        .start_playing(session.id(), session.player());
    Ok(())
}

/// Undoes [`start_playing`]. The session can then open no game.
pub(crate) fn stop_playing(session: &PlayerSession) {
    session.services().core.stop_playing(session.id());
}

/// Checks that the site is open to this client, from memory alone.
pub(crate) fn check_member(
    services: &Services,
    credential: &Credential,
    address: IpAddr,
) -> Result<(), Stranger> {
    services.directory.check_access(credential, address)
}

/// Brings memory up to date if this key has just joined on another server.
pub(crate) async fn catch_up_on_member(services: &Services, credential: &Credential) {
    let catching_up = async {
        let stored = services
            .store
            .read_briefly()
            .await?
            .membership(credential)
            .await?;
        if stored.is_some_and(|stored| stored.is_admitted()) {
            cluster::sync(&services.cluster, services).await?;
        }
        Ok::<_, StoreError>(())
    };
    if let Err(error) = catching_up.await {
        tracing::debug!(%error, "cannot look a stranger up");
    }
}

/// Whether a stranger has played here before. Returns false while the database is away.
pub(crate) async fn has_player(services: &Services, credential: &Credential) -> bool {
    let owner = async {
        services
            .store
            .read_briefly()
            .await?
            .owner_of(credential)
            .await
    };
    matches!(owner.await, Ok(Some(_)))
}

/// Makes the session's key or pass a member. An existing member uses up no invitation.
pub(crate) async fn join(session: &PlayerSession, code: &SecretCode) -> Result<()> {
    let services = session.services();
    let credential = session.credential();
    let now = services.now();
    if services
        .directory
        .check_member(credential, session.address())
        .is_ok()
    {
        // The player is about to be told their name, so it has to be stored.
        return accounts::store_newcomer(services, session.player(), Some(session.address())).await;
    }
    let look_up = async {
        services
            .store
            .read()
            .await?
            .invitation_with(code, now)
            .await
    };
    let invitation = admission::try_code(session, look_up).await?;
    let invitation = invitation.ok_or(RequestError::turned_away(UNKNOWN_INVITATION))?;

    let mut transaction = accounts::begin_change(session).await?;
    match transaction.sql().membership(credential).await? {
        Some(earlier) if earlier.is_admitted() => return Ok(()),
        Some(revoked) if invitation.made_at < revoked.since => {
            return Err(RequestError::turned_away(
                "An admin has ended your membership since that invitation was made. Ask for another.",
            ));
        }
        _ => {}
    }
    if !transaction.sql().use_invitation(invitation.id, now).await? {
        return Err(RequestError::turned_away(UNKNOWN_INVITATION));
    }
    let admitted = StoredMembership {
        credential: credential.clone(),
        membership: Membership::Admitted,
        since: now,
        invitation: Some(invitation.id),
    };
    write_member(&mut transaction, admitted).await?;
    transaction.commit().await?;
    tracing::info!(
        player = %session.player(),
        key = credential.label(),
        invitation = %invitation.id,
        "joined"
    );
    Ok(())
}

pub(in crate::service) async fn write_member(
    transaction: &mut Transaction<'_>,
    stored: StoredMembership,
) -> Result<(), StoreError> {
    transaction.sql().put_membership(&stored).await?;
    let credential = stored.credential;
    transaction.publish(match stored.membership {
        Membership::Admitted => Event::Admitted { credential },
        Membership::Revoked(reason) => Event::Revoked { credential, reason },
    });
    Ok(())
}

/// Ends the membership of a key that leaves its player. A revoked key stays revoked.
pub(in crate::service) async fn end_admission(
    transaction: &mut Transaction<'_>,
    credential: &Credential,
) -> Result<(), StoreError> {
    let stored = transaction.sql().membership(credential).await?;
    if stored.is_some_and(|stored| stored.is_admitted()) {
        delete_member(transaction, credential).await?;
    }
    Ok(())
}

pub(in crate::service) async fn delete_member(
    transaction: &mut Transaction<'_>,
    credential: &Credential,
) -> Result<(), StoreError> {
    transaction.sql().delete_membership(credential).await?;
    transaction.publish(Event::MemberErased {
        credential: credential.clone(),
    });
    Ok(())
}
