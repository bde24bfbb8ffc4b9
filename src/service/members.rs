//! Who is let in on a members' site, and joining it.
//!
//! Membership belongs to a key or a pass, and not to a player. It is decided in this order: an
//! admin is a member, a key that is revoked is not, and one that is admitted or in the file is.

use std::net::IpAddr;

use super::error::RequestError;
use super::session::PlayerSession;
use super::{Services, Stranger, account, admission, newcomers};
use crate::cluster::{self, Event, Transaction};
use crate::model::credential::{Credential, SecretCode};
use crate::model::membership::{Membership, StoredMembership};
use crate::store::StoreError;

/// Whether the site is open to this client, as far as memory knows.
pub(crate) fn check(
    services: &Services,
    credential: &Credential,
    address: IpAddr,
) -> Result<(), Stranger> {
    services.directory.check_access(credential, address)
}

/// Brings memory up to date if this key has just joined on another server.
pub(crate) async fn catch_up(services: &Services, credential: &Credential) {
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

/// Whether a stranger has played here before. It is false while the database is away.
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

/// Makes the session's key or pass a member. One that is already uses up no invitation.
pub(crate) async fn join(session: &PlayerSession, code: &SecretCode) -> Result<(), RequestError> {
    let services = session.services();
    let credential = session.credential();
    let now = services.now();
    if services
        .directory
        .check_member(credential, session.address())
        .is_ok()
    {
        // They are told their name, so it has to be kept.
        return newcomers::store(services, session.player(), Some(session.address())).await;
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
    let invitation = invitation.ok_or(RequestError::UnknownInvitation)?;

    let mut transaction = account::begin_change(session).await?;
    match transaction.sql().membership(credential).await? {
        Some(earlier) if earlier.is_admitted() => return Ok(()),
        Some(revoked) if invitation.made_at < revoked.since => {
            return Err(RequestError::InvitationTooOld);
        }
        _ => {}
    }
    if !transaction.sql().use_invitation(invitation.id, now).await? {
        return Err(RequestError::UnknownInvitation);
    }
    let admitted = StoredMembership {
        credential: credential.clone(),
        membership: Membership::Admitted,
        since: now,
        invitation: Some(invitation.id),
    };
    write(&mut transaction, admitted).await?;
    transaction.commit().await?;
    tracing::info!(
        player = %session.player(),
        key = credential.label(),
        invitation = %invitation.id,
        "joined"
    );
    Ok(())
}

pub(super) async fn write(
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

/// For a key that leaves its player. One that is revoked stays so.
pub(super) async fn end_admission(
    transaction: &mut Transaction<'_>,
    credential: &Credential,
) -> Result<(), StoreError> {
    let stored = transaction.sql().membership(credential).await?;
    if stored.is_some_and(|stored| stored.is_admitted()) {
        delete(transaction, credential).await?;
    }
    Ok(())
}

pub(super) async fn delete(
    transaction: &mut Transaction<'_>,
    credential: &Credential,
) -> Result<(), StoreError> {
    transaction.sql().delete_membership(credential).await?;
    transaction.publish(Event::MemberErased {
        credential: credential.clone(),
    });
    Ok(())
}
