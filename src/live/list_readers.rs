//! How old each screen's lists are: its leaderboards, its live games and the header's counts.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, AtomicU64, Ordering::Relaxed};

use super::waker::Waker;
use crate::model::id::{IdMap, SessionId};
use crate::model::time::{Millis, Timestamp};

/// When one screen last read the lists. Its session writes this without a lock.
pub(crate) struct ListAge {
    waker: Arc<Waker>,
    version: AtomicU64,
    read_at: AtomicI64,
}

impl ListAge {
    pub fn new(waker: Arc<Waker>) -> ListAge {
        ListAge {
            waker,
            version: AtomicU64::new(0),
            read_at: AtomicI64::new(0),
        }
    }

    pub fn mark_read(&self, version: u64, now: Timestamp) {
        self.version.store(version, Relaxed);
        self.read_at.store(now.0, Relaxed);
    }

    pub fn age(&self, now: Timestamp) -> Millis {
        now - Timestamp(self.read_at.load(Relaxed))
    }

    fn is_behind(&self, version: u64) -> bool {
        self.version.load(Relaxed) < version
    }

    /// Whether it shows something older than `version`, and has done so for long enough.
    pub fn is_due(&self, version: u64, max_age: Millis, now: Timestamp) -> bool {
        self.is_behind(version) && self.age(now) >= max_age
    }

    pub fn wake(&self) {
        self.waker.wake();
    }
}

/// The screen of every session that is playing. It has a lock of its own, since the refresher
/// reads all of it, and a move must not wait for that.
#[derive(Default)]
pub(crate) struct ListReaders {
    screens: IdMap<SessionId, Arc<ListAge>>,
}

impl ListReaders {
    pub fn add(&mut self, session: SessionId, screen: Arc<ListAge>) {
        self.screens.insert(session, screen);
    }

    pub fn remove(&mut self, session: SessionId) {
        self.screens.remove(&session);
    }

    pub fn wake_all(&self) {
        for screen in self.screens.values() {
            screen.wake();
        }
    }

    pub fn all_show(&self, version: u64) -> bool {
        self.screens
            .values()
            .all(|screen| !screen.is_behind(version))
    }

    pub fn due(&self, version: u64, max_age: Millis, now: Timestamp) -> Vec<Arc<ListAge>> {
        let due = self
            .screens
            .values()
            .filter(|screen| screen.is_due(version, max_age, now));
        due.cloned().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_screen_is_due_when_it_is_both_behind_and_old_enough() {
        let mut screens = ListReaders::default();
        let screen = Arc::new(ListAge::new(Arc::default()));
        screens.add(SessionId(1), screen.clone());
        screen.mark_read(5, Timestamp(1000));
        let due = |version, now| screens.due(version, 500, Timestamp(now)).len();
        assert_eq!([due(5, 9000), due(6, 1499), due(6, 1500)], [0, 0, 1]);
        assert!(screens.all_show(5));
        assert!(!screens.all_show(6));
    }
}
