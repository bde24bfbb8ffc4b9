//! How anything wakes a session.
//!
//! A wake-up carries no data and never waits. The session reads the state as it
//! then is, so a slow session skips ahead and nothing queues up for it.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use parking_lot::Mutex;
use tokio::sync::Notify;
use tokio::sync::futures::Notified;

use crate::model::accounts::DisconnectReason;

/// A handle that wakes one session, and holds the reason if the session must end.
#[derive(Default)]
pub(crate) struct Waker {
    notify: Notify,
    disconnect_reason: Mutex<Option<DisconnectReason>>,
    has_news: AtomicBool,
    /// Whether there has been no [`Waker::wake`] since [`Waker::take_change`].
    is_unchanged: AtomicBool,
}

impl Waker {
    pub fn wake(&self) {
        self.is_unchanged.store(false, Release);
        self.notify.notify_one();
    }

    /// Wakes the session for its client's input, which changes nothing that a screen reads.
    pub fn wake_for_input(&self) {
        self.notify.notify_one();
    }

    /// Returns true at the first call, and if anything but input has woken the session since the last.
    pub fn take_change(&self) -> bool {
        !self.is_unchanged.swap(true, Acquire)
    }

    /// Returns at the next wake-up, or at once if there was one since the last wait.
    pub fn woken(&self) -> Notified<'_> {
        self.notify.notified()
    }

    /// Sets why the session must end, unless a reason has been set already.
    pub(super) fn set_disconnect_reason(&self, reason: DisconnectReason) {
        self.disconnect_reason.lock().get_or_insert(reason);
    }

    pub(super) fn mark_news(&self) {
        self.has_news.store(true, Relaxed);
    }

    /// Returns true at the first call, and after the player has got news that should not wait.
    pub fn take_news(&self) -> bool {
        self.has_news.swap(false, Relaxed)
    }

    pub fn disconnect_reason(&self) -> Option<DisconnectReason> {
        self.disconnect_reason.lock().clone()
    }
}
