//! What admins have announced and pinned.

use crate::model::announcement::{Announcement, PinnedLine};
use crate::model::time::Timestamp;

/// Each may arrive twice and in any order, by the bus and by the database. The latest made stays.
#[derive(Default)]
pub(crate) struct Announcements {
    latest: Option<Announcement>,
    pinned: PinnedLine,
}

impl Announcements {
    pub fn announce(&mut self, announcement: Announcement) {
        let is_older = |latest: &Announcement| latest.until <= announcement.until;
        if self.latest.as_ref().is_none_or(is_older) {
            self.latest = Some(announcement);
        }
    }

    /// It may have expired.
    pub fn latest(&self) -> Option<&Announcement> {
        self.latest.as_ref()
    }

    pub fn pin(&mut self, line: PinnedLine) {
        // The text settles a tie, so that all servers agree.
        if (line.made_at, &line.text) > (self.pinned.made_at, &self.pinned.text) {
            self.pinned = line;
        }
    }

    /// It may have expired, or have no text.
    pub fn pinned(&self) -> &PinnedLine {
        &self.pinned
    }

    /// The time to give a new pin, so that it wins even if another server's clock is ahead.
    pub fn next_pin_time(&self, now: Timestamp) -> Timestamp {
        now.max(self.pinned.made_at + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_that_comes_late_does_not_undo_its_unpinning() {
        let now = Timestamp(5);
        let mut announcements = Announcements::default();
        let line = |text: &str, made_at| PinnedLine {
            text: text.into(),
            made_at,
            until: None,
        };
        let pinned = line("hello", Timestamp(9));
        announcements.pin(pinned.clone());
        assert!(announcements.pinned().is_shown(now));
        announcements.pin(line("", announcements.next_pin_time(now)));
        announcements.pin(pinned);
        assert!(!announcements.pinned().is_shown(now));
    }
}
