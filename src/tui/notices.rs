//! The lines that are shown on any screen: the notice above the footer, an admin's pinned line, and
//! the site's welcome.

use std::sync::Arc;

use ratatui::layout::Size;

use super::appearance::Appearance;
use super::frame::{Frame, Priority};
use super::layout::banner_limits;
use super::theme::StyleRole;
use super::widgets::{Banner, shorten};
use crate::model::site::{Announcement, PinnedLine, SHOWN_FOR};
use crate::model::time::{Timestamp, earliest};
use crate::text::{Message, Text, site};

#[derive(Clone, Copy)]
pub(super) enum MessageKind {
    Information,
    Success,
    Warning,
}

/// What the app itself has to tell the player.
#[derive(Default)]
pub(super) struct Notices {
    message: Option<(MessageKind, Text)>,
    announcement: Option<Announcement>,
    restart: RestartNotice,
    is_welcoming: bool,
}

/// How far the notice of a restart has got. A session is told of it once.
#[derive(Clone, Copy, Default)]
enum RestartNotice {
    #[default]
    NotDue,
    ShownUntil(Timestamp),
    Done,
}

impl Notices {
    pub fn show(&mut self, kind: MessageKind, text: Text) {
        self.message = Some((kind, text));
    }

    /// Removes the message, and leaves an announcement.
    pub fn clear(&mut self) {
        self.message = None;
    }

    pub fn set_announcement(&mut self, latest: Option<Announcement>) {
        self.announcement = latest;
    }

    pub fn announce_restart(&mut self, now: Timestamp) {
        if matches!(self.restart, RestartNotice::NotDue) {
            self.restart = RestartNotice::ShownUntil(now + SHOWN_FOR);
        }
    }

    pub fn expire(&mut self, now: Timestamp) {
        self.announcement
            .take_if(|announcement| announcement.until <= now);
        if self.restart_shown_until().is_some_and(|until| until <= now) {
            self.restart = RestartNotice::Done;
        }
    }

    pub fn next_change(&self) -> Option<Timestamp> {
        let announced_until = self.announcement.as_ref().map(|shown| shown.until);
        earliest([announced_until, self.restart_shown_until()])
    }

    fn restart_shown_until(&self) -> Option<Timestamp> {
        match self.restart {
            RestartNotice::ShownUntil(until) => Some(until),
            RestartNotice::NotDue | RestartNotice::Done => None,
        }
    }

    /// Tells a newcomer their name, and how to change it.
    pub fn welcome(&mut self) {
        self.is_welcoming = true;
    }

    pub fn end_welcome(&mut self) {
        self.is_welcoming = false;
    }

    pub fn is_welcoming(&self) -> bool {
        self.is_welcoming
    }

    /// Whether there is a message, a restart or an announcement. These come before an offer.
    pub fn has_any(&self) -> bool {
        self.message.is_some()
            || self.restart_shown_until().is_some()
            || self.announcement.is_some()
    }

    /// Draws the notices. With `tells_guest`, a guest is told that they are one whenever nothing
    /// else is to be said.
    pub fn view(&self, frame: &mut Frame, tells_guest: bool) {
        if let Some((kind, text)) = &self.message {
            let (priority, role) = match kind {
                MessageKind::Information => (Priority::Message, StyleRole::Plain),
                MessageKind::Success => (Priority::Message, StyleRole::Good),
                MessageKind::Warning => (Priority::Warning, StyleRole::Accent),
            };
            frame.announce(priority, role, text.clone());
        }
        if self.restart_shown_until().is_some() {
            let texts = [Message::ServerRestarts, Message::ServerRestartsShort].map(Text::from);
            frame.announce_fitting(Priority::Restart, StyleRole::Badge, texts);
        }
        if let Some(Announcement { text, .. }) = &self.announcement {
            frame.announce(
                Priority::Announcement,
                StyleRole::Badge,
                site::announcement(text),
            );
        }
        let named = |message: Message| message.with("name", &frame.info().name);
        let [note, short_note] = [Message::GuestNote, Message::GuestNoteShort].map(Text::from);
        match (tells_guest, self.is_welcoming) {
            (true, true) => frame.announce_fitting(
                Priority::GuestWelcome,
                StyleRole::Plain,
                [named(Message::WelcomeGuest), note, short_note],
            ),
            (true, false) => {
                frame.announce_fitting(Priority::GuestNote, StyleRole::Faint, [note, short_note])
            }
            (false, true) => {
                let texts = [
                    named(Message::Welcome),
                    named(Message::WelcomeShort),
                    Message::WelcomeShortest.into(),
                ];
                frame.announce_fitting(Priority::Welcome, StyleRole::Plain, texts);
            }
            (false, false) => {}
        }
    }
}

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

    /// Returns how many rows the banner should have.
    pub fn rows(&self, terminal: Size, appearance: Appearance) -> u16 {
        let limits = banner_limits(terminal);
        self.banner(appearance)
            .rows(limits.width)
            .min(limits.height)
    }

    /// Returns the pinned line, unless the banner has room for all of it.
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
