//! What the server counts, in Prometheus's terms.

use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;

use super::error::RequestError;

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
    pub(super) fn new() -> Metrics {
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

    /// Counts it if a limit or an outage caused it.
    pub fn count_error(&self, error: &RequestError) {
        if let Some(reason) = error.metric_label() {
            self.count_refusal(reason);
        }
    }

    pub fn count_refusal(&self, reason: &'static str) {
        self.count_refusal_with(reason, None);
    }

    /// `detail` goes only into the log.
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

    pub(super) fn count_move(&self) {
        self.moves.inc();
    }

    pub(super) fn count_save_failure(&self) {
        self.save_failures.inc();
    }

    pub(super) fn count_row_set_aside(&self) {
        self.rows_set_aside.inc();
    }

    pub(super) fn count_bus_game(&self) {
        self.bus_games.inc();
    }

    pub(super) fn moves(&self) -> u64 {
        self.moves.get()
    }

    pub(super) fn save_failures(&self) -> u64 {
        self.save_failures.get()
    }

    pub(super) fn rows_set_aside(&self) -> u64 {
        self.rows_set_aside.get()
    }

    pub(super) fn register(&self, registry: &mut Registry) {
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
