//! How the server is doing, for operators.

use prometheus_client::metrics::counter::ConstCounter;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::registry::Registry;

use super::{Services, reconfigure};
use crate::model::animation::AnimationDetail;
use crate::model::time::{Millis, SECOND};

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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pinned: Option<String>,
    /// `open` or `members`.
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
    let reload_error = reconfigure::last_error(services);
    let health = services.health();
    let (_, pinned) = services.directory.announcements();
    Status {
        version: env!("CARGO_PKG_VERSION"),
        server: services.cluster.server().0,
        uptime_seconds: (services.clock.uptime() - services.started_at) / SECOND,
        servers: 1 + health.other_servers,
        servers_unheard: health.unheard_servers,
        connections,
        playing: health.people_on_site,
        players: services.directory.player_count(),
        pinned: pinned.is_shown(now).then(|| pinned.text.to_string()),
        access: if is_members_only { "members" } else { "open" },
        reload_error,
        moves: services.metrics.moves(),
        unsaved_moves: health.unsaved_moves,
        save_lag_ms: health.save_lag,
        save_failures: services.metrics.save_failures(),
        overloaded: services.load_shedder.animation() == AnimationDetail::Off,
        draining: services.is_draining(),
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

/// Why a balancer should send no new player here, if there is a reason. A failing database is not
/// one, since it fails every server, and players must still reach the games that are in memory.
pub(crate) fn readiness_problem(services: &Services) -> Option<HealthProblem> {
    if services.is_closing() {
        return Some(HealthProblem::ShuttingDown);
    }
    services.is_draining().then_some(HealthProblem::Draining)
}

/// Every metric, in the OpenMetrics text format.
pub(crate) fn metrics_text(services: &Services) -> String {
    let status = status(services);
    let playing_here = services.health().sessions_playing;
    let mut registry = Registry::with_prefix("ssh2048");
    for (name, help, value) in [
        (
            "connections",
            "Open SSH connections",
            f64::from(status.connections),
        ),
        (
            "playing",
            "Screens and bots on this server",
            playing_here as f64,
        ),
        ("players", "Players on the site", status.players as f64),
        (
            "unsaved_moves",
            "Moves waiting for the database",
            status.unsaved_moves as f64,
        ),
        (
            "save_lag_seconds",
            "Time since the last save, if one is due",
            status.save_lag_ms as f64 / 1e3,
        ),
        (
            "overloaded",
            "1 while animation and refreshes are held back",
            f64::from(status.overloaded),
        ),
        (
            "reload_failed",
            "1 from a reload that failed until one succeeds",
            f64::from(status.reload_error.is_some()),
        ),
        (
            "servers_unheard",
            "Other servers that hold a lease and are silent on the bus",
            status.servers_unheard as f64,
        ),
    ] {
        registry.register(name, help, ConstGauge::new(value));
    }
    let received = ConstCounter::new(services.cluster.received_bytes());
    registry.register("bus_received_bytes", "Heard from other servers", received);
    services.metrics.register(&mut registry);
    let mut text = String::new();
    // Writing to a string cannot fail.
    let _ = prometheus_client::encoding::text::encode(&mut text, &registry);
    text
}
