//! The site's welcome and an admin's pinned line.
//!
//! The row below the header holds one of them. Until the next key, what does not fit there is
//! written out above the footer.

use std::sync::Arc;

use super::frame::Frame;
use super::theme::StyleRole;
use super::widgets::{shorten, width};
use crate::model::announcement::PinnedLine;
use crate::model::time::Timestamp;

pub(super) struct SiteLines {
    /// `None` after the first key.
    welcome: Option<Arc<str>>,
    pinned: Option<PinnedLine>,
    is_pinned_new: bool,
}

impl SiteLines {
    pub fn new(welcome: Option<Arc<str>>) -> SiteLines {
        SiteLines {
            welcome,
            pinned: None,
            is_pinned_new: false,
        }
    }

    pub fn pinned(&self) -> Option<&str> {
        Some(&self.pinned.as_ref()?.text)
    }

    pub fn set_pinned(&mut self, latest: Option<PinnedLine>) {
        self.is_pinned_new |= latest != self.pinned;
        self.pinned = latest;
    }

    /// Call it for each key.
    pub fn mark_read(&mut self) {
        self.welcome = None;
        self.is_pinned_new = false;
    }

    pub fn expire(&mut self, now: Timestamp) {
        self.pinned.take_if(|line| !line.is_shown(now));
    }

    pub fn next_change(&self) -> Option<Timestamp> {
        self.pinned.as_ref()?.until
    }

    /// Call it after all else that may set a notice.
    pub fn view(&self, frame: &mut Frame) {
        if let Some(text) = self.pinned() {
            self.view_pinned(frame, text);
        }
        let Some(welcome) = &self.welcome else {
            return;
        };
        let banner = frame.layout().banner;
        if self.pinned.is_none() && width(welcome) <= banner.width.into() {
            frame.text(banner, StyleRole::Good, welcome.to_string());
        } else {
            frame.add_above_notice(StyleRole::Good, welcome.to_string().into());
        }
    }

    fn view_pinned(&self, frame: &mut Frame, text: &str) {
        let layout = frame.layout();
        let is_cut = width(text) > layout.banner.width.into();
        if is_cut && self.is_pinned_new {
            frame.add_above_notice(StyleRole::Accent, text.to_owned().into());
        } else if !layout.banner.is_empty() {
            frame.text(layout.banner, StyleRole::Accent, text.to_owned());
        } else if !frame.has_pressing_notice() {
            frame.notice(
                StyleRole::Accent,
                shorten(text.to_owned().into(), layout.notice.width),
            );
        }
    }
}
