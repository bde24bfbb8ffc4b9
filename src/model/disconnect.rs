//! Why the server ends a session.

use super::ban::BanExpiry;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DisconnectReason {
    Shutdown,
    Kicked,
    Banned(BanExpiry),
    Forgotten,
    Linked,
    Unlinked,
    Unsaved,
    /// The database went back to an earlier state, and memory could not make up for it.
    RolledBack,
}
