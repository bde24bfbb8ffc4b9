//! Starting and stopping a server.

pub(crate) mod admission;
pub(crate) mod backups;
pub(crate) mod control;
pub(crate) mod peers;
pub(super) mod replica;
pub(crate) mod status;

use std::sync::Arc;
use std::sync::atomic::AtomicI64;
use std::time::Duration;

use futures_util::future::BoxFuture;
use tokio::sync::Notify;
use tokio::time::{Instant, sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::background::Background;
use super::coaching::{self, CoachPool};
use super::metrics::Metrics;
use super::play::Seeds;
use super::play::saving::{save_access, save_all};
use super::races::advance;
use super::shares::Shares;
use super::{Batchers, ServerSettings, Services};
use crate::clock::Clock;
use crate::cluster::{self, Cluster};
use crate::config::BusAddress;
use crate::game::Seed;
use crate::live::{Core, Directory};
use crate::model::id::first_serial;
use crate::store::{Store, StoreError};

const RETRY_AFTER: Duration = Duration::from_millis(25);
/// The last save is given up after this long without progress.
const LONGEST_STALL: Duration = Duration::from_secs(3);

/// Registers this server, and loads the leaderboards. Only tests give a `fixed_seed`.
pub(crate) fn start(
    store: Store,
    bus: Vec<BusAddress>,
    settings: ServerSettings,
    clock: Clock,
    fixed_seed: Option<Seed>,
) -> BoxFuture<'static, Result<Arc<Services>, StoreError>> {
    Box::pin(async move {
        let store = Arc::new(store);
        let (cluster, site_secret) = Cluster::join(store.clone(), bus).await?;
        let directory = Arc::new(Directory::new(settings));
        let (coaches, background) = (CoachPool::start()?, Background::start()?);
        let services = Arc::new_cyclic(|services| Services {
            batchers: Batchers::new(services),
            core: Core::new(cluster.server(), directory.clone(), clock.now()),
            directory,
            admission: Default::default(),
            spare_places: Default::default(),
            unsaved_actions: Default::default(),
            games_elsewhere: Default::default(),
            recordings: Default::default(),
            reloads: Default::default(),
            upkeep: Default::default(),
            load_shedder: Default::default(),
            store,
            cluster,
            coaches,
            review_memory: Shares::new(coaching::reviews::MAX_MOVES_IN_REVIEWS),
            background,
            metrics: Metrics::new(),
            seeds: fixed_seed.map_or(Seeds::Random { site_secret }, Seeds::Fixed),
            next_serial: AtomicI64::new(first_serial(clock.now())),
            started_at: clock.uptime(),
            clock,
            really_started_at: std::time::Instant::now(),
            committed: Notify::new(),
            draining: CancellationToken::new(),
            closing: CancellationToken::new(),
            last_save_ended: CancellationToken::new(),
        });
        cluster::reload_if_needed(&services.cluster, &*services).await?;
        save_access(&services).await?;
        status::measure_database(&services).await?;
        Ok(services)
    })
}

/// Records the fingerprint of the host key, which other servers compare with their own.
pub(crate) fn set_host_key(services: &Services, fingerprint: String) {
    services.core.set_host_key(fingerprint);
}

/// Stops play, and tells every session to end.
pub(crate) fn close(services: &Services) {
    services.closing.cancel();
    advance::note_outages(services);
    services.core.close();
}

/// Returns when the server starts to shut down.
pub(crate) async fn closing(services: &Services) {
    services.closing.cancelled().await;
}

pub(crate) async fn last_save_ended(services: &Services) {
    services.last_save_ended.cancelled().await;
}

/// Closes every game and saves. It keeps trying until `patience` ends, and after that for as long
/// as it makes progress. Call it with the workers stopped.
pub(crate) async fn save_last(
    services: &Services,
    patience: impl Future<Output = ()>,
) -> Result<(), StoreError> {
    let _ended = services.last_save_ended.drop_guard_ref();
    services.core.release_all();
    let set_aside_before = services.metrics.rows_set_aside.get();
    tokio::select! {
        biased;
        () = patience => save_while_progressing(services).await?,
        () = async {
            while let Err(error) = save_while_progressing(services).await {
                tracing::error!(%error, "cannot save; the drain waits for the database");
                sleep(LONGEST_STALL).await;
            }
        } => {}
    }
    // A race that ended a moment ago would be void without this server's report.
    let _ = timeout(LONGEST_STALL, advance::advance_current(services)).await;
    // If this fails, the other servers wait for the lease to expire.
    let _ = timeout(LONGEST_STALL, services.cluster.leave()).await;
    if services.metrics.rows_set_aside.get() > set_aside_before {
        return Err(StoreError::Rejected);
    }
    Ok(())
}

async fn save_while_progressing(services: &Services) -> Result<(), StoreError> {
    let mut unsaved = usize::MAX;
    let mut failing_since = Instant::now();
    loop {
        let error = tokio::select! {
            saved = save_all(services) => match saved {
                Ok(()) => return Ok(()),
                Err(error) => error,
            },
            () = services.store.writes_stall_for(LONGEST_STALL) => return Err(StoreError::Timeout),
        };
        let left = services.health().unsaved_rows;
        if left < unsaved {
            (unsaved, failing_since) = (left, Instant::now());
        } else if failing_since.elapsed() >= LONGEST_STALL {
            return Err(error);
        }
        sleep(RETRY_AFTER).await;
    }
}

pub(crate) async fn close_store(services: &Services) {
    services.store.close().await;
}
