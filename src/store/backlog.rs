//! The requests that wait for the database, and the point at which one more is refused as busy.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::{Result, StoreError};

/// A new request is refused if this many are waiting, or if one has waited for [`BUSY_AFTER`].
pub(crate) const MAX_WAITING: usize = 50_000;
const BUSY_AFTER: Duration = Duration::from_secs(10);
/// A request that has not had its turn after this long is given up.
pub(super) const LONGEST_WAIT: Duration = Duration::from_secs(30);

/// When each waiting request came, in order of arrival.
type Arrivals = Arc<Mutex<BTreeMap<u64, Instant>>>;

#[derive(Default)]
pub(crate) struct Backlog(Arrivals);

/// One request's place in a backlog, until it is dropped.
pub(crate) struct BacklogPlace {
    arrivals: Arrivals,
    number: u64,
    since: Instant,
}

impl Backlog {
    /// Fails if the server is past its capacity, so that a new request would wait too long.
    pub fn check_room(&self) -> Result<()> {
        let arrivals = self.0.lock();
        let oldest = arrivals.values().next();
        if arrivals.len() >= MAX_WAITING || oldest.is_some_and(|at| at.elapsed() >= BUSY_AFTER) {
            return Err(StoreError::Busy);
        }
        Ok(())
    }

    pub fn join(&self) -> BacklogPlace {
        self.join_at(Instant::now())
    }

    fn join_at(&self, since: Instant) -> BacklogPlace {
        let mut arrivals = self.0.lock();
        let number = arrivals.keys().next_back().map_or(0, |last| last + 1);
        arrivals.insert(number, since);
        BacklogPlace {
            arrivals: self.0.clone(),
            number,
            since,
        }
    }
}

impl BacklogPlace {
    pub fn has_waited_too_long(&self) -> bool {
        self.since.elapsed() >= LONGEST_WAIT
    }
}

impl Drop for BacklogPlace {
    fn drop(&mut self) {
        self.arrivals.lock().remove(&self.number);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn there_is_no_room_while_the_oldest_request_has_waited_long() {
        let backlog = Backlog::default();
        let old = backlog.join_at(Instant::now() - BUSY_AFTER);
        let young = backlog.join();
        assert!(matches!(backlog.check_room(), Err(StoreError::Busy)));
        assert!(!old.has_waited_too_long());
        drop(old);
        assert!(backlog.check_room().is_ok());
        drop(young);
        assert!(backlog.0.lock().is_empty());
    }
}
