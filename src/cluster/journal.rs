//! How far this server has got: in its own writes, and in every server's events.

use std::time::Duration;

use tokio::time::Instant;

use super::event::{Event, ReloadCause};
use super::replica::Replica;
use super::wire;
use crate::model::id::{IdMap, ServerId};
use crate::store::{ServerRow, ServerState, SiteEvents};

/// The number of the last event applied, for each server.
pub(super) type Seen = IdMap<ServerId, i64>;

/// A record that memory must be read again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct NeededReload {
    pub cause: ReloadCause,
    /// How often a reload has been found necessary. A reload that began before the last time may
    /// not have what was missed.
    times_needed: u64,
}

/// This server's place in the site's history. Memory has every event up to `seen` and no later one,
/// unless a reload is needed.
pub(crate) struct Journal {
    seen: Seen,
    /// How many transactions this server knows that it has committed.
    writes: i64,
    written_at: Instant,
    last_commit_took: Duration,
    needed_reload: Option<NeededReload>,
    /// Whether another server has changed the site's state since it was last read.
    is_site_outdated: bool,
}

impl Journal {
    pub(super) fn new() -> Journal {
        Journal {
            seen: Seen::default(),
            writes: 0,
            written_at: Instant::now(),
            last_commit_took: Duration::ZERO,
            needed_reload: Some(NeededReload {
                cause: ReloadCause::Start,
                times_needed: 1,
            }),
            is_site_outdated: false,
        }
    }

    pub(super) fn seen(&self) -> &Seen {
        &self.seen
    }

    pub(super) fn written_at(&self) -> Instant {
        self.written_at
    }

    pub(super) fn last_commit_took(&self) -> Duration {
        self.last_commit_took
    }

    pub(super) fn set_last_commit_took(&mut self, took: Duration) {
        self.last_commit_took = took;
    }

    pub(super) fn needed_reload(&self) -> Option<NeededReload> {
        self.needed_reload
    }

    pub(super) fn is_site_outdated(&self) -> bool {
        self.is_site_outdated
    }

    pub(super) fn mark_site_read(&mut self) {
        self.is_site_outdated = false;
    }

    fn require_reload(&mut self, cause: ReloadCause) {
        let needed = self.needed_reload.get_or_insert(NeededReload {
            cause,
            times_needed: 0,
        });
        needed.cause = needed.cause.max(cause);
        needed.times_needed += 1;
    }

    /// Whether `row` counts every write that this server has committed, and the one under way.
    pub(super) fn is_counted_in(&self, row: ServerRow) -> bool {
        row.writes > self.writes
    }

    /// Records that the database has lost some of this server's writes, and returns the row to put
    /// back. That skips the number of an event, so that every other server reloads too.
    pub(super) fn mark_rolled_back(&mut self, server: ServerId) -> ServerRow {
        self.require_reload(ReloadCause::RolledBack);
        ServerRow {
            writes: self.writes + 1,
            events: self.seen.get(&server).unwrap_or(&0) + 1,
        }
    }

    /// Notes a commit that left this server's row as `row`.
    pub(super) fn mark_written(&mut self, row: ServerRow) {
        self.writes = row.writes;
        self.written_at = Instant::now();
    }

    pub(super) fn mark_seen(&mut self, server: ServerId, number: i64) {
        let seen = self.seen.entry(server).or_default();
        *seen = number.max(*seen);
    }

    pub(super) fn mark_reloaded(&mut self, reload: NeededReload, servers: &[ServerState]) {
        let numbers = servers.iter().map(|state| (state.server, state.events));
        self.seen = numbers.collect();
        self.needed_reload.take_if(|needed| *needed == reload);
    }

    /// Applies the events of `latest`, which were asked for when `asked` was what had been seen.
    pub(super) fn apply(&mut self, replica: &dyn Replica, asked: &Seen, latest: &SiteEvents) {
        let mut expected = asked.clone();
        let mut is_whole = true;
        for row in &latest.events {
            *expected.entry(row.server).or_default() += 1;
            if self.seen.get(&row.server) >= Some(&row.number) {
                continue;
            }
            match wire::decode::<Event>(&row.body) {
                Ok(events) => {
                    self.is_site_outdated |= events.iter().any(Event::changes_site);
                    replica.apply(events);
                }
                Err(_) => is_whole = false,
            }
        }
        for state in &latest.servers {
            is_whole &= *expected.get(&state.server).unwrap_or(&0) == state.events;
            self.mark_seen(state.server, state.events);
        }
        if !is_whole {
            self.require_reload(ReloadCause::MissedEvents);
        }
    }
}
