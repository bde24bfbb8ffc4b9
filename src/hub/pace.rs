//! Keeping leaderboards on screen up to date, as far as the server can afford to.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use tokio::runtime::Handle;
use tokio::time::{Instant, sleep};

use super::{Hub, PlayerSession};
use crate::model::time::{Millis, Timestamp};

const MEASURE_EVERY: Duration = Duration::from_millis(100);
const SWEEP_EVERY: Duration = Duration::from_millis(200);
/// In a sweep, this many screens are woken each millisecond or so.
const RINGS_AT_ONCE: usize = 16;
/// Animation stops when the threads work more than the first share of their time. It nearly
/// triples the cost of a move, so it returns only below the second.
const ANIMATE_BELOW: (f64, f64) = (0.6, 0.2);
/// The same for keeping leaderboards fresh.
const REFRESH_BELOW: (f64, f64) = (0.7, 0.45);
/// Up to this many players, leaderboards on screen follow every move.
const SMALL_CROWD: usize = 50;
/// How old a screen's leaderboard may be: in a crowd, and under overload.
const CROWDED_AGE: Millis = 1100;
const OVERLOADED_AGE: Millis = 6000;

/// How much the server can afford beyond moves. Sessions read it without a lock.
#[derive(Default)]
pub(super) struct LoadShedder {
    still: AtomicBool,
    lagging: AtomicBool,
    crowded: AtomicBool,
}

impl LoadShedder {
    /// How old a leaderboard on screen may be.
    fn max_age(&self) -> Millis {
        match (self.lagging.load(Relaxed), self.crowded.load(Relaxed)) {
            (true, _) => OVERLOADED_AGE,
            (false, true) => CROWDED_AGE,
            (false, false) => 0,
        }
    }
}

impl PlayerSession {
    /// Whether this frame should bring the leaderboards up to date.
    ///
    /// That is a little before the sweep would wake the screen for it, so a player who keeps moving
    /// gets the news with a frame that is sent anyway.
    pub fn is_refresh_due(&self, now: Timestamp) -> bool {
        self.waker.shown_for(now) >= self.hub.pace.max_age() * 3 / 4
    }

    /// Notes that the screen is about to be brought up to date, and gives the number playing.
    pub fn begin_refresh(&self, now: Timestamp) -> usize {
        let state = self.hub.state.lock();
        self.waker.mark_shown(state.version, now);
        state.playing_on_site()
    }
}

impl Hub {
    /// While this holds, animation is off. With more load still, leaderboards on screen lag too.
    pub fn is_overloaded(&self) -> bool {
        self.pace.still.load(Relaxed)
    }

    /// Sheds what is not a move when the runtime's threads are short of time.
    pub(super) async fn keep_pace(self: Arc<Hub>) {
        let metrics = Handle::current().metrics();
        let busy = || {
            (0..metrics.num_workers())
                .map(|worker| metrics.worker_total_busy_duration(worker))
                .sum::<Duration>()
        };
        let mut load = 0.0;
        loop {
            let (since, before) = (Instant::now(), busy());
            sleep(MEASURE_EVERY).await;
            let share = (busy() - before).div_duration_f64(since.elapsed()) / metrics.num_workers() as f64;
            load = (load + 2.0 * share.min(1.0)) / 3.0;
            for (shed, (stop, resume)) in
                [(&self.pace.still, ANIMATE_BELOW), (&self.pace.lagging, REFRESH_BELOW)]
            {
                shed.store(load > if shed.load(Relaxed) { resume } else { stop }, Relaxed);
            }
        }
    }

    /// Wakes screens whose leaderboards are out of date.
    pub(super) async fn keep_screens_fresh(self: Arc<Hub>) {
        let (mut settled, mut offset) = (None, self.clock.offset());
        loop {
            // A sweep looks at every screen while it holds the lock.
            sleep(if self.pace.lagging.load(Relaxed) { 10 * SWEEP_EVERY } else { SWEEP_EVERY }).await;
            let clock_jumped = std::mem::replace(&mut offset, self.clock.offset()) != offset;

            let (bells, version): (Vec<_>, _) = {
                let (state, now) = (self.state.lock(), self.now());
                self.pace.crowded.store(state.playing > SMALL_CROWD, Relaxed);
                let max_age = self.pace.max_age();
                // When every screen has seen this version, a sweep costs nothing.
                if settled == Some(state.version) && !clock_jumped {
                    continue;
                }
                settled = Some(state.version);
                let screens = state.visits.values().filter(|visit| visit.playing).map(|visit| &visit.waker);
                let stale = screens
                    .filter(|waker| clock_jumped || !waker.shows(state.version))
                    .inspect(|_| settled = None);
                (
                    stale.filter(|waker| clock_jumped || waker.shown_for(now) >= max_age).cloned().collect(),
                    state.version,
                )
            };
            // A screen whose player has moved in the meantime is fresh already.
            for bells in bells.chunks(RINGS_AT_ONCE) {
                let now = self.now();
                let max_age = self.pace.max_age();
                let stale = bells.iter().filter(|waker| {
                    clock_jumped || (!waker.shows(version) && waker.shown_for(now) >= max_age)
                });
                if stale.inspect(|waker| waker.wake()).count() > 0 {
                    sleep(Duration::from_micros(1)).await;
                }
            }
        }
    }
}
