//! Memory as the cluster sees it: a copy of the site that events keep up to date.

use futures_util::future::BoxFuture;

use crate::cluster::{Event, FillMemory, Replica};
use crate::live::{Leaderboards, StoredSite};
use crate::model::id::ServerId;
use crate::model::site::{ServerLease, StoredSiteState};
use crate::service::Services;
use crate::store::{Sql, StoreError};

impl Replica for Services {
    fn apply(&self, events: Vec<Event>) {
        for event in events {
            if let Event::Race(race) = &event
                && let Some(end) = race.ends_at()
            {
                self.clock.keep_steady_until(end);
            }
            self.core.apply(event, self.now());
        }
        self.committed.notify_waiters();
    }

    fn set_site(&self, site: StoredSiteState) {
        self.core.set_site(site);
    }

    fn read_all<'a: 'b, 'b>(
        &'a self,
        snapshot: &'b mut Sql,
    ) -> BoxFuture<'b, Result<FillMemory<'a>, StoreError>> {
        Box::pin(async move {
            let stored = read_site(self, snapshot).await?;
            let fill: FillMemory =
                Box::new(move |cause| self.core.reload(stored, cause, self.now()));
            Ok(fill)
        })
    }

    fn save_all_again(&self) {
        self.core.save_all_again();
    }

    fn is_alive(&self, server: ServerId) -> bool {
        self.core.is_alive(server)
    }

    fn mark_synced(&self, leases: &[(ServerId, ServerLease)]) {
        self.core.mark_synced(leases, self.now());
    }

    fn mark_sync_failed(&self) {
        self.core.mark_sync_failed(self.now());
    }
}

/// Reads all that memory keeps of the site. `sql` must be a snapshot that has not been read yet, so
/// that it is later than the inventory of memory.
async fn read_site(services: &Services, sql: &mut Sql) -> Result<StoredSite, StoreError> {
    let now = services.now();
    let before = services.core.inventory();
    let online: Vec<_> = before.logins.iter().map(|&(player, _)| player).collect();
    let races: Vec<_> = before.races.iter().map(|race| race.id).collect();
    let memberships = sql.memberships().await?.into_iter();
    Ok(StoredSite {
        profiles: sql.profiles().await?,
        credentials: sql.credentials_of(&online).await?.into_iter().collect(),
        settings: sql.settings_of(&online).await?,
        rank_statuses: sql.rank_statuses(&before.games).await?,
        bans: sql.bans().await?,
        memberships: memberships
            .map(|it| (it.credential, it.membership))
            .collect(),
        site: sql.site_state().await?,
        leaderboards: Leaderboards::of(sql.scores(None, now.day()).await?, now.day()),
        races: sql.current_races(&races, now).await?,
        before,
    })
}
