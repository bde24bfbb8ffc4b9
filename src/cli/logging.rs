//! Where the binary's log goes, and how much of it there is.

use std::io::IsTerminal;

use ssh2048::config::LogFormat;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

const OUR_TARGET: &str = "ssh2048";
/// This target is silenced because it logs whole lines of `.pgpass` that it cannot read.
const LOGS_SECRETS: &str = "sqlx_postgres::options::pgpass";
/// This target is silenced because it logs every attempt to connect. The server logs each outage
/// once.
const NATS_CLIENT: &str = "async_nats";

pub fn start(format: LogFormat) {
    let levels = std::env::var("RUST_LOG").unwrap_or_default();
    let levels = levels.trim();
    let mut filter = read_filter(levels).with_target(LOGS_SECRETS, LevelFilter::OFF);
    if !levels.contains(NATS_CLIENT) {
        filter = filter.with_target(NATS_CLIENT, LevelFilter::OFF);
    }
    let has_our_level = sets_our_level(&filter);
    if !has_our_level {
        filter = filter.with_default(LevelFilter::INFO);
    }

    let wants_colour = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let coloured = wants_colour && std::io::stderr().is_terminal();
    // A log that cannot be written, as on a full disk, must not stop play.
    let logs = tracing_subscriber::fmt::layer()
        .log_internal_errors(false)
        .with_writer(std::io::stderr)
        .with_target(false);
    let logs = if format == LogFormat::Json {
        logs.json().boxed()
    } else {
        logs.with_ansi(coloured).boxed()
    };
    tracing_subscriber::registry()
        .with(logs)
        .with(filter)
        .init();
    if !has_our_level && !levels.is_empty() {
        tracing::warn!(
            RUST_LOG = levels,
            "RUST_LOG sets no level for ssh2048, so it is info; use error, warn, info, debug or trace"
        );
    }
}

/// Parses `RUST_LOG`. Any word that is not a level names a crate, and text that cannot be read sets
/// nothing.
fn read_filter(levels: &str) -> Targets {
    // `Targets` would read both as the level `error`, where people mean "unset" and "on".
    if levels.is_empty() || levels == "1" {
        return Targets::new();
    }
    levels.parse().unwrap_or_default()
}

fn sets_our_level(filter: &Targets) -> bool {
    let is_ours = |(target, _): (&str, _)| target.split("::").next() == Some(OUR_TARGET);
    filter.default_level().is_some() || filter.iter().any(is_ours)
}
