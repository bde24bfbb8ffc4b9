//! What the server counts, in Prometheus's terms.

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;

use super::{Hub, RequestError};

pub(crate) struct Metrics {
    pub(super) moves: Counter,
    pub(super) save_failures: Counter,
    pub(super) rows_set_aside: Counter,
    refusals: Family<[(&'static str, &'static str); 1], Counter>,
    pub frame_seconds: Histogram,
}

impl Metrics {
    pub(super) fn new() -> Metrics {
        Metrics {
            moves: Counter::default(),
            save_failures: Counter::default(),
            rows_set_aside: Counter::default(),
            refusals: Family::default(),
            frame_seconds: Histogram::new([1e-5, 3e-5, 1e-4, 3e-4, 1e-3, 3e-3, 0.01, 0.03, 0.1, 1.0]),
        }
    }

    pub fn count(&self, refusal: &RequestError) {
        refusal.reason().into_iter().for_each(|reason| self.count_reason(reason));
    }

    pub fn count_reason(&self, reason: &'static str) {
        let so_far = self.refusals.get_or_create(&[("reason", reason)]).inc() + 1;
        // A flood of refusals must not become a flood of log lines.
        if so_far.is_power_of_two() || so_far.is_multiple_of(1024) {
            tracing::info!(reason, so_far, "refused a client");
        }
    }
}

impl Hub {
    /// Every metric, in the OpenMetrics text format.
    pub fn metrics_text(&self) -> String {
        let (status, metrics) = (self.status(), &self.metrics);
        let playing = self.state.lock().playing;
        let mut registry = Registry::with_prefix("ssh2048");
        for (name, help, value) in [
            ("connections", "Open SSH connections", f64::from(status.connections)),
            ("playing", "Screens and bots on this server", playing as f64),
            ("players", "Players on the site", status.players as f64),
            ("unsaved_moves", "Moves waiting for the database", status.unsaved_moves as f64),
            ("save_lag_seconds", "Time since the last save, if one is due", status.save_lag_ms as f64 / 1e3),
            ("overloaded", "1 while animation and refreshes are held back", f64::from(status.overloaded)),
        ] {
            registry.register(name, help, ConstGauge::new(value));
        }
        registry.register("moves", "Moves played", metrics.moves.clone());
        registry.register("refusals", "Clients turned away", metrics.refusals.clone());
        registry.register(
            "save_failures",
            "Saves that failed and will be retried",
            metrics.save_failures.clone(),
        );
        registry.register(
            "rows_set_aside",
            "Rows that the database rejected",
            metrics.rows_set_aside.clone(),
        );
        registry.register(
            "frame_seconds",
            "Time to handle keys and draw a frame",
            metrics.frame_seconds.clone(),
        );
        let mut text = String::new();
        let _ = prometheus_client::encoding::text::encode(&mut text, &registry);
        text
    }

    /// What is wrong, if anything is.
    pub fn health_problem(&self) -> Option<&'static str> {
        if self.closed.is_cancelled() {
            return Some("shutting down");
        }
        self.is_failing_to_save().then_some("cannot save to the database")
    }

    pub fn is_failing_to_save(&self) -> bool {
        let state = self.state.lock();
        state.cut_off || state.save_failed
    }
}
