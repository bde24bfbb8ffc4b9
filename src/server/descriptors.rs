//! Fitting a server's connections to the limit on open files.

use std::os::fd::{AsFd, RawFd};

use tracing::warn;

/// Descriptors kept back for the database, the listeners, refusals and admins' spare places.
const SPARE_DESCRIPTORS: u64 = 144;
/// Half a MiB of the kernel's memory. A server with more connections lets the table grow.
const MAX_RESERVED_DESCRIPTORS: u64 = 65_536;

/// Raises the limit on open files as far as it may. `wanted` is 0 for as many as that allows.
pub(super) fn connections_that_fit(wanted: u32) -> u32 {
    let descriptors = rlimit::increase_nofile_limit(u64::MAX).unwrap_or(u64::MAX);
    let spare = SPARE_DESCRIPTORS.min(descriptors / 2);
    let room = u32::try_from(descriptors - spare).unwrap_or(u32::MAX);
    if wanted > room {
        warn!(
            descriptors,
            connections = wanted,
            fits = room,
            "too few file descriptors for limits.connections; raise `ulimit -n`"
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
