//! What the cluster needs from a server's memory.

use futures_util::future::BoxFuture;

use super::event::Event;
use crate::model::id::ServerId;
use crate::model::presence::ServerLease;
use crate::store::{Sql, StoreError};

/// Why memory is filled from the database.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ReloadCause {
    Start,
    MissedEvents,
    /// The database has lost transactions that this server committed, as after a failover.
    RolledBack,
}

/// One server's copy of the site. `service` implements it.
pub(crate) trait Replica: Sync {
    /// Applies the events of one committed transaction.
    fn apply(&self, events: Vec<Event>);

    /// Reads everything afresh from `snapshot`, which is one moment of the database.
    fn reload<'a>(
        &'a self,
        snapshot: &'a mut Sql,
        cause: ReloadCause,
    ) -> BoxFuture<'a, Result<(), StoreError>>;

    /// Has the next save write every game of this server's, changed or not.
    fn save_all_again(&self);

    /// Notes how the other servers' leases stand, and that all their events have been applied.
    fn mark_synced(&self, leases: &[(ServerId, ServerLease)]);

    /// Notes that the database could not be reached.
    fn mark_sync_failed(&self);
}
