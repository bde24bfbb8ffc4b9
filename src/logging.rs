//! Where the binary's log goes, and how much of it there is.

use std::io::IsTerminal;

use ssh2048::config::LogFormat;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// The crates that log.
const TARGETS: [&str; 2] = ["ssh2048", "sqlx"];
/// It logs whole lines of `.pgpass` that it cannot read.
const LOGS_SECRETS: &str = "sqlx_postgres::options::pgpass";

pub fn start(format: LogFormat) {
    let levels = std::env::var("RUST_LOG").unwrap_or_default();
    let filter = read_filter(levels.trim());
    let is_understood = filter.is_some();
    let filter = filter
        .unwrap_or(Targets::new().with_default(LevelFilter::INFO))
        .with_target(LOGS_SECRETS, LevelFilter::OFF);

    let coloured = std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none();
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
    if !is_understood && !levels.trim().is_empty() {
        tracing::warn!(
            RUST_LOG = levels,
            "RUST_LOG sets no level for ssh2048, so it is info; use error, warn, info, debug or trace"
        );
    }
}

/// `None` if it says nothing of this program. Any word that is not a level names a crate.
fn read_filter(levels: &str) -> Option<Targets> {
    if levels.is_empty() {
        return None;
    }
    let filter: Targets = levels.parse().ok()?;
    let is_ours = |(target, _): (&str, _)| TARGETS.iter().any(|ours| target.starts_with(ours));
    (filter.default_level().is_some() || filter.iter().any(is_ours)).then_some(filter)
}
