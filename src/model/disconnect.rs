//! Why the server ends a session, in the words that its player reads.

use serde::{Deserialize, Serialize};

use super::ban::BanExpiry;

/// Servers send these to each other by position, so the order of the variants is fixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub(crate) enum DisconnectReason {
    #[error("The server is shutting down. Please come back in a moment.")]
    Shutdown,
    #[error("An admin ended this session.")]
    Kicked,
    #[error("You are banned from this server {0}.")]
    Banned(BanExpiry),
    #[error("This player has been deleted.")]
    Forgotten,
    #[error("This player has joined another. Connect again to play as them.")]
    Linked,
    #[error("This key or pass has been unlinked from its player.")]
    Unlinked,
    #[error("Sorry, your latest moves could not be saved. Connect again to play on.")]
    Unsaved,
}
