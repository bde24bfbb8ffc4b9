//! How the server is doing: its status and its metrics.

use prometheus_client::metrics::counter::ConstCounter;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::info::Info;
use prometheus_client::registry::Registry;

use super::control;
use crate::model::accounts::AnimationDetail;
use crate::model::site::DailyBackup;
use crate::model::time::{Millis, SECOND, Timestamp};
use crate::service::Services;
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
        moves: services.metrics.moves.get(),
        unsaved_moves: health.unsaved_moves,
        save_lag_ms: health.save_lag,
        save_failures: services.metrics.save_failures.get(),
        overloaded: services.load_shedder.animation() == AnimationDetail::Off,
        draining: services.is_draining(),
        database_bytes,
        last_backup: backup.good_at.map(Timestamp::rfc_3339),
        backup_error: backup.error,
    }
}

pub(crate) fn health_problem(services: &Services) -> Option<&'static str> {
    if services.is_closing() {
        return Some("shutting down");
    }
    services
        .health()
        .is_failing_to_save
        .then_some("cannot save to the database")
}

/// Returns why a balancer should send no new player here, if there is a reason. A failing database
/// is not one, since it fails every server, and players must still reach the games that are in
/// memory.
pub(crate) fn readiness_problem(services: &Services) -> Option<&'static str> {
    if services.is_closing() {
        return Some("shutting down");
    }
    services.is_draining().then_some("draining")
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
