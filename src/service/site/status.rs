//! How the server is doing: its status and its metrics.

use std::time::Duration;

use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::metrics::info::Info;
use prometheus_client::registry::Registry;

use super::control;
use crate::model::accounts::AnimationDetail;
use crate::model::site::DailyBackup;
use crate::model::time::{Millis, SECOND, Timestamp};
use crate::service::Services;
use crate::service::error::RequestError;
use crate::store::StoreError;

/// The answer to `admin status`.
#[derive(serde::Serialize)]
pub(crate) struct Status {
    pub version: &'static str,
    pub server: i64,
    pub uptime_seconds: i64,
    pub servers: usize,
    pub servers_unheard: usize,
    pub connections: u32,
    /// The people on the whole site.
    pub playing: usize,
    pub players: usize,
    /// The races that are running on the whole site.
    pub races: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pinned: Option<String>,
    /// This is `open` or `members`.
    pub access: &'static str,
    /// Why the last reload failed. The settings from before it are in force.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reload_error: Option<String>,
    pub moves: u64,
    pub unsaved_moves: usize,
    pub save_lag_ms: Millis,
    pub save_failures: u64,
    pub overloaded: bool,
    pub draining: bool,
    pub database_bytes: u64,
    /// When the last good daily backup was made.
    pub last_backup: Option<String>,
    /// Why the last daily backup failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub backup_error: Option<String>,
}

/// What was last read from the database for the status, which must answer while that is away.
#[derive(Clone, Default)]
pub(in crate::service) struct Upkeep {
    database_bytes: u64,
    /// Only a server that has a `[backups] folder` reads this.
    pub(super) backup: Option<DailyBackup>,
}

pub(in crate::service) async fn measure_database(services: &Services) -> Result<(), StoreError> {
    let bytes = services
        .store
        .read_briefly()
        .await?
        .database_bytes()
        .await?;
    services.upkeep.lock().database_bytes = bytes;
    Ok(())
}

/// Returns what is known of the daily backups, if this server is set to write them.
fn daily_backup(services: &Services) -> Option<DailyBackup> {
    services.settings().config().backups.folder.as_ref()?;
    services.upkeep.lock().backup.clone()
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum HealthProblem {
    #[error("shutting down")]
    ShuttingDown,
    #[error("cannot save to the database")]
    CannotSave,
    #[error("draining")]
    Draining,
}

pub(crate) fn status(services: &Services) -> Status {
    let now = services.now();
    let connections = services.admission.lock().connections();
    let is_members_only = services.settings().is_members_only();
    let reload_error = control::last_reload_error(services);
    let health = services.health();
    let (_, pinned) = services.directory.announcements();
    let database_bytes = services.upkeep.lock().database_bytes;
    let backup = daily_backup(services).unwrap_or_default();
    Status {
        version: env!("CARGO_PKG_VERSION"),
        server: services.cluster.server().0,
        uptime_seconds: (services.clock.uptime() - services.started_at) / SECOND,
        servers: 1 + health.other_servers,
        servers_unheard: health.unheard_servers,
        connections,
        playing: health.people_on_site,
        players: services.directory.player_count(),
        races: services.core.races_running(),
        pinned: pinned.is_shown(now).then(|| pinned.text.to_string()),
        access: if is_members_only { "members" } else { "open" },
        reload_error,
        moves: services.metrics.moves(),
        unsaved_moves: health.unsaved_moves,
        save_lag_ms: health.save_lag,
        save_failures: services.metrics.save_failures(),
        overloaded: services.load_shedder.animation() == AnimationDetail::Off,
        draining: services.is_draining(),
        database_bytes,
        last_backup: backup.good_at.map(Timestamp::rfc_3339),
        backup_error: backup.error,
    }
}

pub(crate) fn health_problem(services: &Services) -> Option<HealthProblem> {
    if services.is_closing() {
        return Some(HealthProblem::ShuttingDown);
    }
    services
        .health()
        .is_failing_to_save
        .then_some(HealthProblem::CannotSave)
}

/// Returns why a balancer should send no new player here, if there is a reason. A failing database
/// is not one, since it fails every server, and players must still reach the games that are in
/// memory.
pub(crate) fn readiness_problem(services: &Services) -> Option<HealthProblem> {
    if services.is_closing() {
        return Some(HealthProblem::ShuttingDown);
    }
    services.is_draining().then_some(HealthProblem::Draining)
}

/// Returns every metric, in the OpenMetrics text format.
pub(crate) fn metrics_text(services: &Services) -> String {
    let status = status(services);
    let playing_here = services.health().sessions_playing;
    let mut registry = Registry::with_prefix("ssh2048");
    let mut gauge = |name, value: f64, help| registry.register(name, help, ConstGauge::new(value));
    gauge(
        "connections",
        status.connections.into(),
        "Open SSH connections",
    );
    gauge(
        "playing",
        playing_here as f64,
        "Screens and bots on this server",
    );
    gauge("players", status.players as f64, "Players on the site");
    gauge("races", status.races as f64, "Races running on the site");
    gauge(
        "unsaved_moves",
        status.unsaved_moves as f64,
        "Moves waiting for the database",
    );
    gauge(
        "save_lag_seconds",
        status.save_lag_ms as f64 / 1e3,
        "Time since the last save, if one is due",
    );
    gauge(
        "overloaded",
        status.overloaded.into(),
        "1 while animation and refreshes are held back",
    );
    gauge("draining", status.draining.into(), "1 during a drain");
    gauge(
        "reload_failed",
        status.reload_error.is_some().into(),
        "1 from a reload that failed until one succeeds",
    );
    gauge(
        "servers_unheard",
        status.servers_unheard as f64,
        "Other servers that hold a lease and are silent on the bus",
    );
    gauge(
        "database_bytes",
        status.database_bytes as f64,
        "The database's size",
    );
    if let Some(backup) = daily_backup(services) {
        let age = backup.good_at.map(|at| (services.now() - at) as f64 / 1e3);
        let help = "Age of the last good daily backup, which is infinite before the first";
        gauge("backup_age_seconds", age.unwrap_or(f64::INFINITY), help);
    }
    let version = Info::new([("version", status.version)]);
    registry.register("build", "The server's release", version);
    let received = ConstCounter::new(services.cluster.received_bytes());
    registry.register("bus_received_bytes", "Heard from other servers", received);
    services.metrics.register(&mut registry);
    let mut text = String::new();
    // Writing to a string cannot fail.
    let _ = prometheus_client::encoding::text::encode(&mut text, &registry);
    text
}

pub(crate) struct Metrics {
    moves: Counter,
    save_failures: Counter,
    rows_set_aside: Counter,
    bus_games: Counter,
    refusals: Family<[(&'static str, &'static str); 1], Counter>,
    frame_seconds: Histogram,
    web_requests: Counter,
    web_connections: Gauge,
    web_viewers: Gauge,
}

impl Metrics {
    pub(in crate::service) fn new() -> Metrics {
        Metrics {
            moves: Counter::default(),
            save_failures: Counter::default(),
            rows_set_aside: Counter::default(),
            bus_games: Counter::default(),
            refusals: Family::default(),
            frame_seconds: Histogram::new([
                1e-5, 3e-5, 1e-4, 3e-4, 1e-3, 3e-3, 0.01, 0.03, 0.1, 1.0,
            ]),
            web_requests: Counter::default(),
            web_connections: Gauge::default(),
            web_viewers: Gauge::default(),
        }
    }

    /// Counts an error as a refusal, if a limit or an outage caused it.
    pub fn count_error(&self, error: &RequestError) {
        if let Some(reason) = error.metric_label() {
            self.count_refusal(reason);
        }
    }

    pub fn count_refusal(&self, reason: &'static str) {
        self.count_refusal_with(reason, None);
    }

    /// Counts a refusal. `detail` goes only into the log.
    pub fn count_refusal_with(&self, reason: &'static str, detail: Option<&str>) {
        let so_far = self.refusals.get_or_create(&[("reason", reason)]).inc() + 1;
        // A flood of refusals must not become a flood of log lines.
        if so_far.is_power_of_two() || so_far.is_multiple_of(1024) {
            tracing::info!(reason, so_far, detail, "refused a client");
        }
    }

    pub fn count_frame(&self, took: Duration) {
        self.frame_seconds.observe(took.as_secs_f64());
    }

    pub fn count_web_request(&self) {
        self.web_requests.inc();
    }

    pub fn set_web_load(&self, connections: u32, viewers: u32) {
        self.web_connections.set(connections.into());
        self.web_viewers.set(viewers.into());
    }

    pub(in crate::service) fn count_move(&self) {
        self.moves.inc();
    }

    pub(in crate::service) fn count_save_failure(&self) {
        self.save_failures.inc();
    }

    pub(in crate::service) fn count_row_set_aside(&self) {
        self.rows_set_aside.inc();
    }

    pub(in crate::service) fn count_bus_game(&self) {
        self.bus_games.inc();
    }

    pub(in crate::service) fn moves(&self) -> u64 {
        self.moves.get()
    }

    pub(in crate::service) fn save_failures(&self) -> u64 {
        self.save_failures.get()
    }

    pub(in crate::service) fn rows_set_aside(&self) -> u64 {
        self.rows_set_aside.get()
    }

    pub(in crate::service) fn register(&self, registry: &mut Registry) {
        registry.register("moves", "Moves played", self.moves.clone());
        registry.register("refusals", "Clients turned away", self.refusals.clone());
        registry.register(
            "save_failures",
            "Saves that failed and will be retried",
            self.save_failures.clone(),
        );
        registry.register(
            "rows_set_aside",
            "Rows that the database rejected",
            self.rows_set_aside.clone(),
        );
        registry.register(
            "bus_games",
            "Positions of other servers' games, heard for watchers and rivals here",
            self.bus_games.clone(),
        );
        registry.register(
            "frame_seconds",
            "Time to handle keys and draw a frame",
            self.frame_seconds.clone(),
        );
        registry.register(
            "web_requests",
            "Requests to the web site",
            self.web_requests.clone(),
        );
        registry.register(
            "web_connections",
            "Open connections to the web site",
            self.web_connections.clone(),
        );
        registry.register(
            "web_viewers",
            "Browsers that are watching a game",
            self.web_viewers.clone(),
        );
    }
}
