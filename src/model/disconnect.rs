//! Why the server ends a session.

use serde::{Deserialize, Serialize};

use super::ban::BanExpiry;

/// Servers send these to each other by position, so the order of the variants is fixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum DisconnectReason {
    Shutdown,
    Kicked,
    Banned(BanExpiry),
    Forgotten,
    Linked,
    Unlinked,
    Unsaved,
}
