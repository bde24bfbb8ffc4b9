//! Why the server ends a session.

use super::admin_reason::AdminReason;
use super::ban::Ban;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum DisconnectReason {
    Shutdown,
    Kicked(AdminReason),
    Banned(Ban),
    /// The site is for members, and the key is not one, or no longer is.
    NotMember(AdminReason),
    Forgotten,
    Linked,
    Unlinked,
    Unsaved,
    /// The database went back to an earlier state, and memory could not make up for it.
    RolledBack,
}

impl DisconnectReason {
    /// Whether the player may want to take it up with an admin.
    pub fn needs_contact(&self) -> bool {
        use DisconnectReason::*;
        matches!(self, Kicked(_) | Banned(_) | NotMember(_))
    }
}
