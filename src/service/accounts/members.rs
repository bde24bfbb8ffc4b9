//! Letting only members in on a members' site, and joining it.
//!
//! Membership belongs to a key or a pass, and not to a player. An admin's key is always a member.
//! Any other key is a member if it is admitted or in the members' file, and is not revoked.

use std::net::IpAddr;

use crate::cluster::{self, Changes, Event};
use crate::model::accounts::{Credential, SecretCode};
use crate::model::moderation::{Membership, StoredMembership};
use crate::service::error::RequestError;
use crate::service::session::PlayerSession;
use crate::service::site::admission;
use crate::service::{Result, Services, Stranger, accounts};
use crate::store::StoreError;

const UNKNOWN_INVITATION: &str =
    "That invitation is unknown, used up or expired. Check it, or ask for another.";

/// Checks that the site is open to this client, from memory alone.
pub(crate) fn check_access(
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
    transaction: &mut Changes,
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
    transaction: &mut Changes,
    credential: &Credential,
) -> Result<(), StoreError> {
    let stored = transaction.sql().membership(credential).await?;
    if stored.is_some_and(|stored| stored.is_admitted()) {
        delete_member(transaction, credential).await?;
    }
    Ok(())
}

pub(in crate::service) async fn delete_member(
    transaction: &mut Changes,
    credential: &Credential,
) -> Result<(), StoreError> {
    transaction.sql().delete_membership(credential).await?;
    transaction.publish(Event::MemberErased {
        credential: credential.clone(),
    });
    Ok(())
}
