//! How old each screen's lists are: its leaderboards, its live games and the header's counts.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;

use super::waker::Waker;
use crate::model::id::{IdMap, SessionId};
use crate::model::leaderboard::ShownScores;
use crate::model::listing::ListVersion;
use crate::model::time::{Millis, Timestamp};

/// When one screen last read the lists, and which scores it shows.
pub(crate) struct ListAge {
    waker: Arc<Waker>,
    site_version: AtomicU64,
    scores_version: AtomicU64,
    read_at: AtomicI64,
    /// When the screen was last known to be up to date, by its own read or by a check.
    checked_at: AtomicI64,
    shown: Mutex<ShownScores>,
}

impl ListAge {
    pub fn new(waker: Arc<Waker>) -> ListAge {
        ListAge {
            waker,
            site_version: AtomicU64::new(0),
            scores_version: AtomicU64::new(0),
            read_at: AtomicI64::new(0),
            checked_at: AtomicI64::new(0),
            shown: Mutex::default(),
        }
    }

    pub fn mark_read(&self, version: ListVersion, now: Timestamp) {
        self.site_version.store(version.site, Relaxed);
        self.read_at.store(now.0, Relaxed);
        self.mark_unaffected(version, now);
    }

    /// Notes that the changes of scores up to `version` leave the screen as it is.
    pub fn mark_unaffected(&self, version: ListVersion, now: Timestamp) {
        self.scores_version.store(version.scores, Relaxed);
        self.checked_at.store(now.0, Relaxed);
    }

    pub fn shown(&self) -> ShownScores {
        self.shown.lock().clone()
    }

    pub fn set_shown(&self, shown: ShownScores) {
        *self.shown.lock() = shown;
    }

    pub fn age(&self, now: Timestamp) -> Millis {
        now - Timestamp(self.read_at.load(Relaxed))
    }

    /// Whether something has changed that any screen may show.
    pub fn is_behind_site(&self, version: ListVersion) -> bool {
        self.site_version.load(Relaxed) < version.site
    }

    fn is_behind(&self, version: ListVersion) -> bool {
        self.is_behind_site(version) || self.scores_version.load(Relaxed) < version.scores
    }

    /// Whether it may show something older than `version`, and has done so for long enough.
    pub fn is_due(&self, version: ListVersion, max_age: Millis, now: Timestamp) -> bool {
        self.is_behind(version) && now - Timestamp(self.checked_at.load(Relaxed)) >= max_age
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

    pub fn all_show(&self, version: ListVersion) -> bool {
        self.screens
            .values()
            .all(|screen| !screen.is_behind(version))
    }

    pub fn due(&self, version: ListVersion, max_age: Millis, now: Timestamp) -> Vec<Arc<ListAge>> {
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
        let version = |scores| ListVersion { site: 0, scores };
        screen.mark_read(version(5), Timestamp(1000));
        let due = |scores, now| screens.due(version(scores), 500, Timestamp(now)).len();
        assert_eq!([due(5, 9000), due(6, 1499), due(6, 1500)], [0, 0, 1]);
        assert!(screens.all_show(version(5)));
        assert!(!screens.all_show(version(6)));
    }
}
