//! Starting, reconfiguring and stopping.

use std::sync::Arc;
use std::sync::atomic::AtomicI64;
use std::time::Duration;

use parking_lot::{Mutex, RwLock};
use tokio::sync::Notify;
use tokio::time::{Instant, sleep, timeout_at};
use tokio_util::sync::CancellationToken;

use super::background::Background;
use super::coaching::CoachPool;
use super::metrics::Metrics;
use super::save::save_all;
use super::seeds::Seeds;
use super::settings::ServerSettings;
use super::{Services, State, members};
use crate::clock::Clock;
use crate::cluster::{self, Cluster};
use crate::config::BusAddress;
use crate::game::Seed;
use crate::live::peers::Peers;
use crate::live::save_status::SaveStatus;
use crate::store::{Store, StoreError};

const RETRY_AFTER: Duration = Duration::from_millis(25);

/// Registers this server, and loads the leaderboards. Only tests give a `fixed_seed`.
pub(crate) async fn start(
    store: Store,
    bus: Vec<BusAddress>,
    settings: ServerSettings,
    clock: Clock,
    fixed_seed: Option<Seed>,
) -> Result<Arc<Services>, StoreError> {
    let store = Arc::new(store);
    let (cluster, site_secret) = Cluster::join(store.clone(), bus).await?;
    let state = State {
        sessions: Default::default(),
        players: Default::default(),
        games: Default::default(),
        leaderboards: Default::default(),
        races: Default::default(),
        offers: Default::default(),
        topics: Default::default(),
        peers: Peers::new(cluster.server()),
        remote_followers: Default::default(),
        save_status: SaveStatus::new(clock.now()),
        bans: Default::default(),
        members: Default::default(),
        hidden_rooms: Default::default(),
        announcements: Default::default(),
    };
    let services = Services {
        state: Mutex::new(state),
        admission: Default::default(),
        spare_places: Default::default(),
        unsaved_actions: Default::default(),
        list_readers: Default::default(),
        live_lists: Default::default(),
        recordings: Default::default(),
        settings: RwLock::new(Arc::new(settings)),
        load_shedder: Default::default(),
        store,
        cluster,
        coaches: CoachPool::start()?,
        review_memory: Default::default(),
        background: Background::start()?,
        metrics: Metrics::new(),
        seeds: fixed_seed.map_or(Seeds::Random { site_secret }, Seeds::Fixed),
        next_serial: AtomicI64::new(1),
        started_at: clock.uptime(),
        clock,
        topics_changed: Notify::new(),
        games_to_send: Notify::new(),
        urgent_save: Notify::new(),
        draining: CancellationToken::new(),
        closing: CancellationToken::new(),
        last_save_ended: CancellationToken::new(),
    };
    cluster::reload_if_needed(&services.cluster, &services).await?;
    Ok(Arc::new(services))
}

/// Other servers compare it with their own.
pub(crate) fn set_host_key(services: &Services, fingerprint: String) {
    services.state().peers.set_own_host_key(fingerprint);
}

pub(crate) fn reconfigure(services: &Services, settings: ServerSettings) {
    let settings = Arc::new(settings);
    *services.settings.write() = settings.clone();
    let mut state = services.state();
    members::end_strangers_sessions(&mut state, &settings);
    state.topics.mark_lists_changed();
}

/// Stops play, and tells every session to end.
pub(crate) fn close(services: &Services) {
    services.closing.cancel();
    services.state().sessions.close();
}

/// Ends when the server starts to shut down.
pub(crate) async fn closing(services: &Services) {
    services.closing.cancelled().await;
}

pub(crate) async fn last_save_ended(services: &Services) {
    services.last_save_ended.cancelled().await;
}

/// Closes every game and saves, trying until `deadline`. Call it with the workers stopped.
pub(crate) async fn save_last(services: &Services, deadline: Instant) -> Result<(), StoreError> {
    let _ended = services.last_save_ended.drop_guard_ref();
    release_all_games(services);
    let set_aside_before = services.metrics.rows_set_aside();
    let mut last_error = StoreError::Timeout;
    let saving = async {
        while let Err(error) = save_all(services).await {
            last_error = error;
            sleep(RETRY_AFTER).await;
        }
    };
    if timeout_at(deadline, saving).await.is_err() {
        return Err(last_error);
    }
    // If this fails, the other servers wait for the lease to expire.
    let _ = timeout_at(deadline, services.cluster.leave()).await;
    if services.metrics.rows_set_aside() > set_aside_before {
        return Err(StoreError::Rejected);
    }
    Ok(())
}

fn release_all_games(services: &Services) {
    let mut state = services.state();
    for game in state.games.ids() {
        state.release_game(game);
    }
}

pub(crate) async fn close_store(services: &Services) {
    services.store.close().await;
}
