//! An admin's pinned line, and until the first key the site's welcome.
//!
//! Every layout makes room for them below its header, so they never cover a board. What does not fit
//! there is in help.

use std::sync::Arc;

use ratatui::layout::Size;

use super::appearance::Appearance;
use super::frame::{Frame, Priority};
use super::layout::banner_limits;
use super::widgets::{Banner, shorten};
use crate::model::announcement::PinnedLine;
use crate::model::time::Timestamp;
use crate::text::{Text, site};

pub(super) struct SiteLines {
    welcome: Option<Arc<str>>,
    pinned: Option<PinnedLine>,
    has_changed: bool,
}

impl SiteLines {
    pub fn new(welcome: Option<Arc<str>>) -> SiteLines {
        SiteLines {
            welcome,
            pinned: None,
            has_changed: true,
        }
    }

    pub fn set_pinned(&mut self, latest: Option<PinnedLine>) {
        self.has_changed |= latest != self.pinned;
        self.pinned = latest;
    }

    pub fn hide_welcome(&mut self) {
        self.has_changed |= self.welcome.take().is_some();
    }

    pub fn expire(&mut self, now: Timestamp) {
        self.has_changed |= self.pinned.take_if(|line| !line.is_shown(now)).is_some();
    }

    /// Whether [`SiteLines::rows`] may have changed since this was last called.
    pub fn take_change(&mut self) -> bool {
        std::mem::take(&mut self.has_changed)
    }

    pub fn next_change(&self) -> Option<Timestamp> {
        self.pinned.as_ref()?.until
    }

    /// How many rows the banner should have.
    pub fn rows(&self, terminal: Size, appearance: Appearance) -> u16 {
        let limits = banner_limits(terminal);
        self.banner(appearance)
            .rows(limits.width)
            .min(limits.height)
    }

    /// The pinned line, unless the banner has room for all that it holds.
    pub fn pinned_if_cut(&self, terminal: Size, appearance: Appearance) -> Option<Text> {
        let limits = banner_limits(terminal);
        let is_cut = self.banner(appearance).rows(limits.width) > limits.height;
        let pinned = self.pinned.as_ref().filter(|_| is_cut)?;
        Some(site::announcement(&pinned.text))
    }

    pub fn view(&self, frame: &mut Frame) {
        let banner = self.banner(frame.info().appearance);
        let layout = frame.layout();
        if !layout.banner.is_empty() {
            return frame.render_widget(banner, layout.banner);
        }
        // The smallest terminals have no row to spare.
        if let Some((role, text)) = banner.texts().into_iter().next() {
            frame.announce(
                Priority::SiteLine,
                role,
                shorten(frame.translate(text), layout.notice.width),
            );
        }
    }

    fn banner(&self, appearance: Appearance) -> Banner {
        Banner {
            pinned: self.pinned.as_ref().map(|line| line.text.clone()),
            welcome: self.welcome.clone(),
            theme: appearance.theme,
            language: appearance.language,
        }
    }
}
