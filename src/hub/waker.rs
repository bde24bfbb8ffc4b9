//! How anything wakes a session.
//!
//! A ring carries no data and never waits. The session looks at the world as it
//! then is, so a slow one skips ahead and nothing queues up for it.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, AtomicU64, Ordering::Relaxed};

use parking_lot::Mutex;
use tokio::sync::Notify;

use crate::model::event::DisconnectReason;
use crate::model::time::{Millis, Timestamp};

#[derive(Default)]
pub(crate) struct Waker {
    rung: Notify,
    dismissal: Mutex<Option<DisconnectReason>>,
    announcement: Mutex<Option<Arc<str>>>,
    /// Which version of the leaderboards the screen shows, and since when.
    shown: AtomicU64,
    shown_at: AtomicI64,
}

impl Waker {
    pub fn wake(&self) {
        self.rung.notify_one();
    }

    /// Returns at once if it rang since the last wait.
    pub async fn wait(&self) {
        self.rung.notified().await;
    }

    pub(super) fn dismiss(&self, why: DisconnectReason) {
        self.dismissal.lock().get_or_insert(why);
        self.wake();
    }

    pub fn dismissal(&self) -> Option<DisconnectReason> {
        *self.dismissal.lock()
    }

    pub(super) fn announce(&self, text: Arc<str>) {
        *self.announcement.lock() = Some(text);
        self.wake();
    }

    pub fn take_announcement(&self) -> Option<Arc<str>> {
        self.announcement.lock().take()
    }

    pub(super) fn mark_shown(&self, version: u64, now: Timestamp) {
        self.shown.store(version, Relaxed);
        self.shown_at.store(now.0, Relaxed);
    }

    pub(super) fn shows(&self, version: u64) -> bool {
        self.shown.load(Relaxed) == version
    }

    pub(super) fn shown_for(&self, now: Timestamp) -> Millis {
        (now - Timestamp(self.shown_at.load(Relaxed))).abs()
    }
}
