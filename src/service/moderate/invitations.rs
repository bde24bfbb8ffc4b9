//! Making, listing and withdrawing invitations.

use super::Admin;
use crate::model::admin_log::AdminAction;
use crate::model::admin_reason::AdminReason;
use crate::model::credential::SecretCode;
use crate::model::id::InvitationId;
use crate::model::membership::Invitation;
use crate::model::time::Millis;
use crate::service::error::RequestError;
use crate::text::format::count;

pub(crate) async fn make(
    admin: &Admin,
    uses: u32,
    span: Millis,
    reason: &AdminReason,
) -> Result<(Invitation, SecretCode), RequestError> {
    let services = admin.services();
    let code = SecretCode::new(rand::random());
    let made_at = services.now();
    let invitation = Invitation {
        id: InvitationId(services.next_id()),
        made_at,
        expires_at: made_at + span,
        uses,
        used: 0,
        reason: reason.clone(),
    };
    let mut transaction = services.begin().await?;
    transaction.sql().add_invitation(&invitation, &code).await?;
    let detail = format!(
        "{}, until {} UTC",
        count(uses.into(), "use"),
        invitation.expires_at
    );
    let action = AdminAction::new("invite", invitation.id, reason).with_detail(detail);
    admin.commit(transaction, action).await?;
    Ok((invitation, code))
}

/// Those that can still be used, oldest first.
pub(crate) async fn list(admin: &Admin) -> Result<Vec<Invitation>, RequestError> {
    let services = admin.services();
    Ok(services
        .store
        .read()
        .await?
        .invitations(services.now())
        .await?)
}

/// `text` is the invitation's code or its id. Those who have joined by it stay members.
pub(crate) async fn withdraw(
    admin: &Admin,
    text: &str,
    reason: &AdminReason,
) -> Result<InvitationId, RequestError> {
    let now = admin.services().now();
    let mut transaction = admin.services().begin().await?;
    let with_code = transaction
        .sql()
        .invitation_with(&SecretCode::typed(text), now)
        .await?;
    let id = with_code
        .map(|invitation| invitation.id)
        .or(text.parse().ok());
    let id = id.ok_or(RequestError::NoSuchInvitation)?;
    if !transaction.sql().delete_invitation(id, now).await? {
        return Err(RequestError::NoSuchInvitation);
    }
    admin
        .commit(transaction, AdminAction::new("uninvite", id, reason))
        .await?;
    Ok(id)
}
