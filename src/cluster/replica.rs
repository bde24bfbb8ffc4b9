//! What the cluster needs from a server's memory.

use futures_util::future::BoxFuture;

use super::event::Event;
use crate::model::id::ServerId;
use crate::model::presence::{Presence, RosterEntry};
use crate::store::{Revision, StoreError};

/// The server whose transaction published an event.
#[derive(Clone, Copy)]
pub(crate) enum Origin {
    ThisServer,
    Other(ServerId),
}

/// One server's copy of the site. `service` implements it.
pub(crate) trait Replica: Sync {
    /// Applies the events of one committed transaction.
    fn apply(&self, origin: Origin, events: Vec<Event>);

    /// Reads everything afresh from one moment of the database, and returns that moment's revision.
    fn reload(&self) -> BoxFuture<'_, Result<Revision, StoreError>>;

    fn presence(&self) -> Presence;

    fn roster_changed(&self) -> bool;

    /// Who is playing here, if that has changed since the last call.
    fn take_roster(&self) -> Option<Vec<RosterEntry>>;

    fn is_alive(&self, server: ServerId) -> bool;

    /// Notes that all that the other servers have said has been applied.
    fn mark_synced(&self);

    /// Notes that the database could not be reached.
    fn mark_sync_failed(&self);
}
