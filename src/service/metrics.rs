//! What a server counts while it runs.

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;

use super::error::RequestError;

const FRAME_BUCKETS: [f64; 10] = [1e-5, 3e-5, 1e-4, 3e-4, 1e-3, 3e-3, 0.01, 0.03, 0.1, 1.0];

type ByReason = Family<[(&'static str, &'static str); 1], Counter>;

/// Defines [`Metrics`]. Each metric has its field's name.
macro_rules! metrics {
    ($($name:ident: $type:ty = $new:expr, $help:literal;)*) => {
        pub(crate) struct Metrics {
            $(pub $name: $type,)*
        }

        impl Metrics {
            pub(super) fn new() -> Metrics {
                Metrics { $($name: $new,)* }
            }

            pub(super) fn register(&self, registry: &mut Registry) {
                $(registry.register(stringify!($name), $help, self.$name.clone());)*
            }
        }
    };
}

metrics! {
    moves: Counter = Counter::default(), "Moves played";
    refusals: ByReason = Family::default(), "Clients turned away";
    save_failures: Counter = Counter::default(), "Saves that failed and will be retried";
    rows_set_aside: Counter = Counter::default(), "Rows that the database rejected";
    bus_games: Counter = Counter::default(), "Positions of other servers' games that were heard";
    frame_seconds: Histogram = Histogram::new(FRAME_BUCKETS), "Time to handle keys and draw a frame";
    web_requests: Counter = Counter::default(), "Requests to the web site";
    web_connections: Gauge = Gauge::default(), "Open connections to the web site";
    web_viewers: Gauge = Gauge::default(), "Browsers that are watching a game";
}

impl Metrics {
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
}
