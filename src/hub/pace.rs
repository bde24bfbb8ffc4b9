//! Keeping leaderboards on screen up to date, as far as the server can afford to.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicI64, Ordering::Relaxed};
use std::time::Duration;

use tokio::time::{Instant, sleep_until};

use super::herald::ring_gently;
use super::{Hub, Visit};
use crate::model::time::{Millis, Timestamp};

const SWEEP_EVERY: Duration = Duration::from_millis(200);
/// A timer that fires this late means that the server is short of CPU.
const OVERLOAD_LAG: Duration = Duration::from_millis(30);
const OVERLOAD_LASTS: Duration = Duration::from_secs(2);
/// Up to this many players, leaderboards on screen follow every move.
const SMALL_CROWD: usize = 50;
/// How old a screen's leaderboard may be: in a crowd, and under overload.
const CROWDED_AGE: Millis = 1100;
const OVERLOADED_AGE: Millis = 10_000;

/// How much the server can afford beyond moves. Sessions read it without a lock.
#[derive(Default)]
pub(super) struct Pace {
    overloaded: AtomicBool,
    max_age: AtomicI64,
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
    /// While this holds, animation is off and leaderboards on screen lag.
    pub fn is_overloaded(&self) -> bool {
        self.pace.overloaded.load(Relaxed)
    }

    /// Wakes screens whose leaderboards are out of date, and watches for overload.
    pub(super) async fn keep_screens_fresh(self: Arc<Hub>) {
        let (mut settled, mut offset, mut calm_at) = (None, self.clock.offset(), Instant::now());
        let mut was_late = false;
        loop {
            let due = Instant::now() + SWEEP_EVERY;
            sleep_until(due).await;
            let late = due.elapsed() > OVERLOAD_LAG;
            if std::mem::replace(&mut was_late, late) && late {
                calm_at = Instant::now() + OVERLOAD_LASTS;
            }
            let overloaded = Instant::now() < calm_at;
            self.pace.overloaded.store(overloaded, Relaxed);
            let clock_jumped = std::mem::replace(&mut offset, self.clock.offset()) != offset;

            let bells = {
                let (state, now) = (self.state.lock(), self.now());
                let max_age = match (overloaded, state.playing) {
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
                stale.filter(|bell| clock_jumped || bell.shown_for(now) >= max_age).cloned().collect()
            };
            ring_gently(bells).await;
        }
    }
}
