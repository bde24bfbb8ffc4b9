//! Memory as the cluster sees it: a copy of the site that events keep up to date.

mod events;
mod reload;

use futures_util::future::BoxFuture;

use self::reload::StoredSite;
use super::{Services, peers};
use crate::cluster::{Event, FillMemory, Replica};
use crate::model::id::ServerId;
use crate::model::presence::ServerLease;
use crate::store::{Sql, StoreError};

impl Replica for Services {
    fn apply(&self, events: Vec<Event>) {
        // The lock is taken for each event, so that moves can go in between.
        for event in events {
            events::apply(self, event);
        }
    }

    fn read_all<'a: 'b, 'b>(
        &'a self,
        snapshot: &'b mut Sql,
    ) -> BoxFuture<'b, Result<FillMemory<'a>, StoreError>> {
        Box::pin(async move {
            let site = StoredSite::read(self, snapshot).await?;
            let fill: FillMemory = Box::new(move |cause| site.fill_memory(self, cause));
            Ok(fill)
        })
    }

    fn save_all_again(&self) {
        let mut state = self.state();
        for game in state.games.ids() {
            state.games.save_again(game);
        }
    }

    fn is_alive(&self, server: ServerId) -> bool {
        self.state().peers.is_alive(server)
    }

    fn mark_synced(&self, leases: &[(ServerId, ServerLease)]) {
        let mut state = self.state();
        for server in state.peers.mark_synced(leases, self.now()) {
            peers::remove(&mut state, server);
        }
    }

    fn mark_sync_failed(&self) {
        self.state().peers.mark_sync_failed(self.now());
    }
}
