//! Members and invitations.

use super::value::{Row, Value, values};
use super::{Result, Sql};
use crate::model::credential::{Credential, SecretCode};
use crate::model::id::InvitationId;
use crate::model::membership::{Invitation, Membership, StoredMembership};
use crate::model::time::Timestamp;

const MEMBER_COLUMNS: &str = "credential, revoked, reason, since, invitation";
const INVITATION_COLUMNS: &str = "id, made_at, expires_at, uses, used, reason, code_hash";
/// Its parameter is the time.
const USABLE: &str = "used < uses AND expires_at > ?";

fn read_membership(row: &mut Row) -> Result<StoredMembership> {
    let credential = row.get()?;
    let is_revoked = row.get()?;
    let reason = row.get()?;
    Ok(StoredMembership {
        credential,
        membership: if is_revoked {
            Membership::Revoked(reason)
        } else {
            Membership::Admitted
        },
        since: row.get()?,
        invitation: row.nonzero(InvitationId)?,
    })
}

impl Sql {
    pub async fn memberships(&mut self) -> Result<Vec<StoredMembership>> {
        let text = format!("SELECT {MEMBER_COLUMNS} FROM members");
        self.rows(&text, values![], read_membership).await
    }

    pub async fn membership(
        &mut self,
        credential: &Credential,
    ) -> Result<Option<StoredMembership>> {
        let text = format!("SELECT {MEMBER_COLUMNS} FROM members WHERE credential = ?");
        let found = self.rows(&text, values![&*credential.0], read_membership);
        Ok(found.await?.pop())
    }

    pub async fn put_membership(&mut self, stored: &StoredMembership) -> Result<()> {
        let text = format!(
            "INSERT INTO members ({MEMBER_COLUMNS}) VALUES (?, ?, ?, ?, ?) ON CONFLICT (credential)
             DO UPDATE SET revoked = excluded.revoked, reason = excluded.reason,
                since = excluded.since, invitation = excluded.invitation"
        );
        let (is_revoked, reason) = match &stored.membership {
            Membership::Admitted => (false, ""),
            Membership::Revoked(reason) => (true, reason.as_str()),
        };
        let invitation = stored.invitation.map_or(0, |id| id.0);
        let row = values![
            &*stored.credential.0,
            is_revoked,
            reason,
            stored.since,
            invitation
        ];
        self.run(&text, row).await
    }

    pub async fn delete_membership(&mut self, credential: &Credential) -> Result<()> {
        let text = "DELETE FROM members WHERE credential = ?";
        self.run(text, values![&*credential.0]).await
    }

    /// Also deletes those that can no longer be used.
    pub async fn add_invitation(
        &mut self,
        invitation: &Invitation,
        code: &SecretCode,
    ) -> Result<()> {
        let Invitation {
            id,
            made_at,
            expires_at,
            uses,
            used,
            ..
        } = *invitation;
        let text = format!("DELETE FROM invitations WHERE NOT ({USABLE})");
        self.run(&text, values![made_at]).await?;
        let text =
            format!("INSERT INTO invitations ({INVITATION_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)");
        let reason = invitation.reason.as_str();
        self.run(
            &text,
            values![id, made_at, expires_at, uses, used, reason, code.hash()],
        )
        .await
    }

    /// Those that can still be used, oldest first.
    pub async fn invitations(&mut self, now: Timestamp) -> Result<Vec<Invitation>> {
        self.invitations_where(USABLE, values![now]).await
    }

    /// `None` unless it can still be used.
    pub async fn invitation_with(
        &mut self,
        code: &SecretCode,
        now: Timestamp,
    ) -> Result<Option<Invitation>> {
        let condition = format!("{USABLE} AND code_hash = ?");
        let found = self.invitations_where(&condition, values![now, code.hash()]);
        Ok(found.await?.pop())
    }

    async fn invitations_where(
        &mut self,
        condition: &str,
        values: Vec<Value>,
    ) -> Result<Vec<Invitation>> {
        let text = format!(
            "SELECT {INVITATION_COLUMNS} FROM invitations WHERE {condition} ORDER BY made_at, id"
        );
        self.rows(&text, values, |row| {
            Ok(Invitation {
                id: row.get()?,
                made_at: row.get()?,
                expires_at: row.get()?,
                uses: row.get()?,
                used: row.get()?,
                reason: row.get()?,
            })
        })
        .await
    }

    /// Counts one use. False if none was left.
    pub async fn use_invitation(&mut self, id: InvitationId, now: Timestamp) -> Result<bool> {
        let text = format!("UPDATE invitations SET used = used + 1 WHERE id = ? AND {USABLE}");
        Ok(self.change(&text, values![id, now]).await? > 0)
    }

    /// False if it could no longer be used anyway.
    pub async fn delete_invitation(&mut self, id: InvitationId, now: Timestamp) -> Result<bool> {
        let text = format!("DELETE FROM invitations WHERE id = ? AND {USABLE}");
        Ok(self.change(&text, values![id, now]).await? > 0)
    }
}
