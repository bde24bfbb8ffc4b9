//! Fitting a server's connections to the limit on open files.

use std::os::fd::{AsFd, RawFd};

use tracing::warn;

use crate::config::{Config, Limits};

/// Descriptors kept back for the database, the listeners, refusals and admins' spare places.
const SPARE_DESCRIPTORS: u64 = 144;
/// The same for the web site's refusals, and its thread.
const SPARE_FOR_WEB: u32 = 48;
/// Half a MiB of the kernel's memory. A server with more connections lets the table grow.
const MAX_RESERVED_DESCRIPTORS: u64 = 65_536;

/// Raises the limit on open files as far as it may, and lowers the limits on connections to fit
/// it. Where both cannot have all that they want, the web site keeps a quarter.
pub(super) fn fitted_limits(config: &Config) -> Limits {
    let descriptors = rlimit::increase_nofile_limit(u64::MAX).unwrap_or(u64::MAX);
    let spare = SPARE_DESCRIPTORS.min(descriptors / 2);
    let mut room = u32::try_from(descriptors - spare).unwrap_or(u32::MAX);
    let mut limits = config.limits;
    if config.web_listen.is_some() {
        room -= SPARE_FOR_WEB.min(room / 2);
        let left_by_players = match limits.connections {
            0 => 0,
            wanted => room.saturating_sub(wanted),
        };
        let for_web = left_by_players.max(room / 4).max(1);
        limits.web_connections = fit(
            "web_connections",
            limits.web_connections,
            for_web,
            descriptors,
        );
        room = room.saturating_sub(limits.web_connections);
    }
    limits.connections = fit("connections", limits.connections, room, descriptors);
    limits
}

/// `wanted` is 0 for as many as there is room for.
fn fit(setting: &str, wanted: u32, room: u32, descriptors: u64) -> u32 {
    if wanted > room {
        warn!(
            descriptors,
            connections = wanted,
            fits = room,
            "too few file descriptors for limits.{setting}; raise `ulimit -n`"
        );
    }
    if wanted == 0 { room } else { wanted.min(room) }
}

/// Linux doubles its table of descriptors when that is full, and stalls the accepting thread for up
/// to 10 ms. One high descriptor grows the table for good, before anyone is playing.
pub(super) fn reserve_descriptors(any: impl AsFd, connections: u32) {
    let count = (u64::from(connections) + SPARE_DESCRIPTORS).min(MAX_RESERVED_DESCRIPTORS);
    let _ = rustix::io::fcntl_dupfd_cloexec(any, count as RawFd - 1);
}
