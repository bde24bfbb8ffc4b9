//! What the server leaves out when it is short of CPU time. Moves are never left out.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::model::accounts::AnimationDetail;
use crate::model::time::Millis;

/// Two shares of the threads' time. A feature is turned off above `stop`, and comes back below
/// `resume`.
struct Thresholds {
    stop: f64,
    resume: f64,
}

/// Each step of animation nearly doubles the cost of a move. So each comes back only at a load
/// from which that does not pass its `stop` again.
const FULL_ANIMATION: Thresholds = Thresholds {
    stop: 0.5,
    resume: 0.22,
};
const ANIMATION: Thresholds = Thresholds {
    stop: 0.6,
    resume: 0.28,
};
const FRESH_LISTS: Thresholds = Thresholds {
    stop: 0.7,
    resume: 0.45,
};
const MAX_UNCROWDED: usize = 50;
const LIST_AGE_IN_A_CROWD: Millis = 1100;
const LIST_AGE_UNDER_OVERLOAD: Millis = 6000;

/// Which features are turned off for now. Workers set this, and sessions read it without a lock.
#[derive(Default)]
pub(crate) struct LoadShedder {
    full_animation_shed: AtomicBool,
    animation_shed: AtomicBool,
    fresh_lists_shed: AtomicBool,
    crowded: AtomicBool,
}

fn update(shed: &AtomicBool, thresholds: Thresholds, load: f64) {
    let limit = if shed.load(Relaxed) {
        thresholds.resume
    } else {
        thresholds.stop
    };
    shed.store(load > limit, Relaxed);
}

impl LoadShedder {
    /// Records the load, which is the share of their time that the runtime's threads are busy.
    pub fn set_load(&self, load: f64) {
        update(&self.full_animation_shed, FULL_ANIMATION, load);
        update(&self.animation_shed, ANIMATION, load);
        update(&self.fresh_lists_shed, FRESH_LISTS, load);
    }

    /// Records how many screens and bots there are. With many, lists do not show every move.
    pub fn set_sessions_playing(&self, count: usize) {
        self.crowded.store(count > MAX_UNCROWDED, Relaxed);
    }

    pub fn animation(&self) -> AnimationDetail {
        if self.animation_shed.load(Relaxed) {
            AnimationDetail::Off
        } else if self.full_animation_shed.load(Relaxed) {
            AnimationDetail::Brief
        } else {
            AnimationDetail::Full
        }
    }

    pub fn sheds_fresh_lists(&self) -> bool {
        self.fresh_lists_shed.load(Relaxed)
    }

    /// Returns how old a leaderboard or another list on a screen may be.
    pub fn max_list_age(&self) -> Millis {
        if self.sheds_fresh_lists() {
            LIST_AGE_UNDER_OVERLOAD
        } else if self.crowded.load(Relaxed) {
            LIST_AGE_IN_A_CROWD
        } else {
            0
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn animation_goes_first_and_comes_back_last() {
        use AnimationDetail::{Brief, Full, Off};
        let shedder = LoadShedder::default();
        for (load, animation, list_age) in [
            (0.45, Full, 0),
            (0.55, Brief, 0),
            (0.65, Off, 0),
            (0.8, Off, 6000),
            (0.5, Off, 6000),
            (0.4, Off, 0),
            (0.25, Brief, 0),
            (0.1, Full, 0),
        ] {
            shedder.set_load(load);
            assert_eq!(shedder.animation(), animation, "at {load}");
            assert_eq!(shedder.max_list_age(), list_age, "at {load}");
        }
        shedder.set_sessions_playing(MAX_UNCROWDED + 1);
        assert_eq!(shedder.max_list_age(), 1100);
    }
}
