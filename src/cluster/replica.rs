//! What the cluster needs from the memory that it keeps up to date.

use futures_util::future::BoxFuture;

use super::event::{Event, ReloadCause};
use crate::model::id::ServerId;
use crate::model::site::{ServerLease, StoredSiteState};
use crate::store::{Sql, StoreError};

/// A function that puts what was read from the database into memory.
pub(crate) type FillMemory<'a> = Box<dyn FnOnce(ReloadCause) + Send + 'a>;

/// One server's copy of the site. `service` implements it.
pub(crate) trait Replica: Sync {
    /// Applies the events of one committed transaction.
    fn apply(&self, events: Vec<Event>);

    /// Takes the site's state, which has been read again after an event that [changes
    /// it](Event::changes_site).
    fn set_site(&self, site: StoredSiteState);

    /// Reads everything afresh from `snapshot`, which is one moment of the database. Memory does
    /// not change until the result is called.
    fn read_all<'a: 'b, 'b>(
        &'a self,
        snapshot: &'b mut Sql,
    ) -> BoxFuture<'b, Result<FillMemory<'a>, StoreError>>;

    /// Has the next save write every game of this server's, changed or not.
    fn save_all_again(&self);

    /// Whether another server was there lately, whatever its lease says now.
    fn is_alive(&self, server: ServerId) -> bool;

    /// Notes how the other servers' leases stand, and that all their events have been applied.
    fn mark_synced(&self, leases: &[(ServerId, ServerLease)]);

    /// Notes that the database could not be reached.
    fn mark_sync_failed(&self);
}
