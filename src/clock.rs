//! The server's clock. It never runs backwards, and tests can move it.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::time::{Duration, Instant, SystemTime};

use crate::model::time::{Millis, Timestamp};

/// The clock is left alone while it is this close to the system's time.
const TOLERANCE: Millis = 20;
/// One correction takes back at most this much. The clock stands still for that long.
const MAX_PAUSE: Millis = 25;
/// One correction changes at most this much while the clock must be steady.
const MAX_STEADY_CHANGE: Millis = 1;

/// The server's clock: the system's time at the start, plus the monotonic time since. Clones move
/// together.
///
/// When the system's time is set, this clock adjusts only through `adjust_to_system_time`.
#[derive(Clone, Debug)]
pub struct Clock(Arc<ClockState>);

/// One reading of the clock, in each of its three forms.
#[derive(Clone, Copy)]
pub(crate) struct Moment {
    pub instant: Instant,
    /// The time since the start, as [`Clock::uptime`] gives it.
    pub uptime: Millis,
    pub time: Timestamp,
}

#[derive(Debug, Default)]
struct ClockState {
    /// This is `None` for a clock that is stopped.
    started: Option<Instant>,
    /// The time that the clock showed at its start, plus all corrections since.
    base: AtomicI64,
    /// The clock never shows less than this.
    floor: AtomicI64,
    steady_until: AtomicI64,
    advanced_by_tests: AtomicI64,
}

impl Default for Clock {
    fn default() -> Clock {
        Clock::new(system_time(), Some(Instant::now()))
    }
}

fn system_time() -> i64 {
    let since_1970 = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    since_1970.as_millis() as i64
}

impl Clock {
    fn new(unix_millis: i64, started: Option<Instant>) -> Clock {
        Clock(Arc::new(ClockState {
            started,
            base: unix_millis.into(),
            ..ClockState::default()
        }))
    }

    /// Makes a clock that shows this time, and moves only by [`Clock::advance`].
    pub fn stopped_at(unix_millis: i64) -> Clock {
        Clock::new(unix_millis, None)
    }

    pub(crate) fn now(&self) -> Timestamp {
        self.read().time
    }

    /// Returns the milliseconds since 1970.
    pub fn unix_millis(&self) -> i64 {
        self.now().0
    }

    /// Returns the time since the start, which no correction changes. Timeouts are measured in it.
    pub(crate) fn uptime(&self) -> Millis {
        self.read().uptime
    }

    pub(crate) fn read(&self) -> Moment {
        let instant = Instant::now();
        let elapsed = self.0.started.map(|started| instant - started);
        let uptime = elapsed.unwrap_or_default().as_millis() as Millis + self.offset();
        let time = self.0.base.load(Relaxed) + uptime;
        Moment {
            instant,
            uptime,
            time: Timestamp(time.max(self.0.floor.load(Relaxed))),
        }
    }

    pub(crate) fn until(&self, time: Timestamp) -> Duration {
        Duration::from_millis((time - self.now()).try_into().unwrap_or(0))
    }

    /// Keeps the clock from jumping or pausing before this time.
    pub(crate) fn keep_steady_until(&self, time: Timestamp) {
        self.0.steady_until.fetch_max(time.0, Relaxed);
    }

    /// Moves towards the system's time: forwards at once, and backwards by a short pause at each
    /// call. Returns how far the system's time is still ahead.
    pub(crate) fn adjust_to_system_time(&self) -> Millis {
        let now = self.unix_millis();
        let ahead = system_time() + self.offset() - now;
        if self.is_stopped() || ahead.abs() <= TOLERANCE {
            return 0;
        }
        let change = if now < self.0.steady_until.load(Relaxed) {
            ahead.clamp(-MAX_STEADY_CHANGE, MAX_STEADY_CHANGE)
        } else {
            ahead.max(-MAX_PAUSE)
        };
        self.0.floor.store(now, Relaxed);
        self.0.base.fetch_add(change, Relaxed);
        ahead - change
    }

    /// Jumps ahead. Sessions that are waiting for a time notice within a moment.
    pub fn advance(&self, by: Duration) {
        let by = by.as_millis() as Millis;
        self.0.advanced_by_tests.fetch_add(by, Relaxed);
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.0.started.is_none()
    }

    /// Returns how far tests have advanced the clock.
    pub(crate) fn offset(&self) -> Millis {
        self.0.advanced_by_tests.load(Relaxed)
    }
}
