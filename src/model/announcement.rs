//! Lines from an admin, for every screen.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::time::{Millis, SECOND, Timestamp};

pub(crate) const MAX_WIDTH: usize = 140;
/// It outlasts keys, or a player in mid-game would never see it.
pub(crate) const SHOWN_FOR: Millis = 15 * SECOND;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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

/// An announcement that stays. Unpinning makes one with no text, so that it wins as any other does.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct PinnedLine {
    pub text: Arc<str>,
    /// Of two, the later wins.
    pub made_at: Timestamp,
    pub until: Option<Timestamp>,
}

impl PinnedLine {
    pub fn is_shown(&self, now: Timestamp) -> bool {
        !self.text.is_empty() && self.until.is_none_or(|until| now < until)
    }
}
