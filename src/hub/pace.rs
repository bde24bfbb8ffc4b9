//! Keeping leaderboards on screen up to date, as far as the server can afford to.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI64, Ordering::Relaxed};
use std::time::Duration;

use tokio::runtime::Handle;
use tokio::time::{Instant, sleep};

use super::{Hub, Visit};
use crate::model::time::{Millis, Timestamp};

const SWEEP_EVERY: Duration = Duration::from_millis(200);
/// In a sweep, this many screens are woken each millisecond or so.
const RINGS_AT_ONCE: usize = 16;
/// Animation stops when the threads work more than the first share of their time. It nearly
/// triples the cost of a move, so it returns only below the second.
const ANIMATE_BELOW: (f64, f64) = (0.7, 0.25);
/// The same for keeping leaderboards fresh.
const REFRESH_BELOW: (f64, f64) = (0.85, 0.6);
/// Up to this many players, leaderboards on screen follow every move.
const SMALL_CROWD: usize = 50;
/// How old a screen's leaderboard may be: in a crowd, and under overload.
const CROWDED_AGE: Millis = 1100;
const OVERLOADED_AGE: Millis = 10_000;

/// How much the server can afford beyond moves. Sessions read it without a lock.
#[derive(Default)]
pub(super) struct Pace {
    still: AtomicBool,
    max_age: AtomicI64,
}

/// Measures how busy the runtime's threads are.
struct Load {
    at: Instant,
    busy: Duration,
    share: f64,
}

impl Load {
    /// The share of their time that they have lately spent working.
    fn measure(&mut self) -> f64 {
        let (metrics, now) = (Handle::current().metrics(), Instant::now());
        let total: Duration =
            (0..metrics.num_workers()).map(|worker| metrics.worker_total_busy_duration(worker)).sum();
        let busy = total / metrics.num_workers() as u32;
        let share = busy.saturating_sub(self.busy).div_duration_f64(now - self.at).min(1.0);
        *self = Load { at: now, busy, share: (self.share + share) / 2.0 };
        self.share
    }
}

impl Visit {
    /// Whether this frame should bring the leaderboards up to date.
    ///
    /// That is a little before the sweep would wake the screen for it, so a player who keeps moving
    /// gets the news with a frame that is sent anyway.
    pub fn is_refresh_due(&self, now: Timestamp) -> bool {
        self.bell.shown_for(now) >= self.hub.pace.max_age.load(Relaxed) * 3 / 4
    }

    /// Notes that the screen is about to be brought up to date, and gives the number playing.
    pub fn begin_refresh(&self, now: Timestamp) -> usize {
        let state = self.hub.state.lock();
        self.bell.mark_shown(state.version, now);
        state.playing_on_site()
    }
}

impl Hub {
    /// While this holds, animation is off. With more load still, leaderboards on screen lag too.
    pub fn is_overloaded(&self) -> bool {
        self.pace.still.load(Relaxed)
    }

    /// Wakes screens whose leaderboards are out of date, and watches for overload.
    pub(super) async fn keep_screens_fresh(self: Arc<Hub>) {
        let (mut settled, mut offset) = (None, self.clock.offset());
        let (mut load, mut lagging) = (Load { at: Instant::now(), busy: Duration::ZERO, share: 0.0 }, false);
        loop {
            sleep(SWEEP_EVERY).await;
            let share = load.measure();
            let is_past = |(stop, resume), stopped| share > if stopped { resume } else { stop };
            self.pace.still.store(is_past(ANIMATE_BELOW, self.is_overloaded()), Relaxed);
            lagging = is_past(REFRESH_BELOW, lagging);
            let clock_jumped = std::mem::replace(&mut offset, self.clock.offset()) != offset;

            let (bells, version): (Vec<_>, _) = {
                let (state, now) = (self.state.lock(), self.now());
                let max_age = match (lagging, state.playing) {
                    (true, _) => OVERLOADED_AGE,
                    (false, ..=SMALL_CROWD) => 0,
                    (false, _) => CROWDED_AGE,
                };
                self.pace.max_age.store(max_age, Relaxed);
                // When every screen has seen this version, a sweep costs nothing.
                if settled == Some(state.version) && !clock_jumped {
                    continue;
                }
                settled = Some(state.version);
                let screens = state.visits.values().filter(|visit| visit.playing).map(|visit| &visit.bell);
                let stale = screens
                    .filter(|bell| clock_jumped || !bell.shows(state.version))
                    .inspect(|_| settled = None);
                (
                    stale.filter(|bell| clock_jumped || bell.shown_for(now) >= max_age).cloned().collect(),
                    state.version,
                )
            };
            // A screen whose player has moved in the meantime is fresh already.
            for bells in bells.chunks(RINGS_AT_ONCE) {
                let now = self.now();
                let max_age = self.pace.max_age.load(Relaxed);
                let stale = bells
                    .iter()
                    .filter(|bell| clock_jumped || (!bell.shows(version) && bell.shown_for(now) >= max_age));
                if stale.inspect(|bell| bell.ring()).count() > 0 {
                    sleep(Duration::from_micros(1)).await;
                }
            }
        }
    }
}
