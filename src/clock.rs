//! The server's clock, which tests can move.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::{Duration, SystemTime};

use crate::model::time::Timestamp;

/// Outside tests, the system's time. Clones of a clock move together.
#[derive(Clone, Debug, Default)]
pub struct Clock {
    offset: Arc<AtomicI64>,
    stopped_at: Option<i64>,
}

impl Clock {
    /// A clock that shows this time, and moves only by [`Clock::advance`].
    pub fn stopped_at(unix_millis: i64) -> Clock {
        Clock {
            offset: Arc::default(),
            stopped_at: Some(unix_millis),
        }
    }

    pub(crate) fn now(&self) -> Timestamp {
        Timestamp(self.unix_millis())
    }

    /// Milliseconds since 1970.
    pub fn unix_millis(&self) -> i64 {
        let system_time = || {
            SystemTime::UNIX_EPOCH
                .elapsed()
                .unwrap_or_default()
                .as_millis() as i64
        };
        self.stopped_at.unwrap_or_else(system_time) + self.offset()
    }

    /// Jumps ahead. Sessions that are waiting for a time notice within a moment.
    pub fn advance(&self, by: Duration) {
        self.offset
            .fetch_add(by.as_millis() as i64, Ordering::Relaxed);
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.stopped_at.is_some()
    }

    pub(crate) fn offset(&self) -> i64 {
        self.offset.load(Ordering::Relaxed)
    }

    pub(crate) fn until(&self, time: Timestamp) -> Duration {
        Duration::from_millis((time - self.now()).try_into().unwrap_or(0))
    }
}
