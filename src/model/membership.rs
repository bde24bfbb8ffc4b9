//! Who belongs to a members' site, and the invitations that let others in.

use super::admin_reason::AdminReason;
use super::credential::Credential;
use super::id::InvitationId;
use super::time::Timestamp;

/// What admins have decided about one key or pass. It counts for more than the members' file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Membership {
    Admitted,
    Revoked(AdminReason),
}

#[derive(Clone, Debug)]
pub(crate) struct StoredMembership {
    pub credential: Credential,
    pub membership: Membership,
    pub since: Timestamp,
    /// The one that they joined by.
    pub invitation: Option<InvitationId>,
}

impl StoredMembership {
    pub fn is_admitted(&self) -> bool {
        self.membership == Membership::Admitted
    }
}

/// Why a key or a pass is let in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum MemberKind {
    Admin,
    /// By an invitation, or by an admin.
    Admitted,
    InFile,
}

impl MemberKind {
    /// `None` for a key that is not let in.
    pub fn of(
        is_admin: bool,
        membership: Option<&Membership>,
        is_in_file: bool,
    ) -> Option<MemberKind> {
        match membership {
            _ if is_admin => Some(MemberKind::Admin),
            Some(Membership::Revoked(_)) => None,
            Some(Membership::Admitted) => Some(MemberKind::Admitted),
            None => is_in_file.then_some(MemberKind::InFile),
        }
    }
}

/// Its code is shown once, and only its hash is kept.
#[derive(Clone, Debug)]
pub(crate) struct Invitation {
    pub id: InvitationId,
    pub made_at: Timestamp,
    pub expires_at: Timestamp,
    pub uses: u32,
    pub used: u32,
    pub reason: AdminReason,
}
