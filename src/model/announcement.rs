//! A line from an admin, for every screen.

use std::sync::Arc;

use super::time::{Millis, SECOND, Timestamp};

/// It outlasts keys, or a player in mid-game would never see it.
pub(crate) const SHOWN_FOR: Millis = 15 * SECOND;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Announcement {
    pub text: Arc<str>,
    pub until: Timestamp,
}

impl Announcement {
    pub fn new(text: &str, now: Timestamp) -> Announcement {
        Announcement {
            text: text.into(),
            until: now + SHOWN_FOR,
        }
    }
}
