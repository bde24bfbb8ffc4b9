//! The one sentence above the footer, and what competes for it.

use super::frame::Frame;
use super::target::MouseTarget;
use super::theme::StyleRole;
use crate::model::announcement::{Announcement, SHOWN_FOR};
use crate::model::time::{Timestamp, earliest};
use crate::term::Key;
use crate::text::{Message, Text, site};

#[derive(Clone, Copy)]
pub(super) enum MessageKind {
    Information,
    Success,
    Warning,
}

impl MessageKind {
    fn role(self) -> StyleRole {
        match self {
            MessageKind::Information => StyleRole::Plain,
            MessageKind::Success => StyleRole::Good,
            MessageKind::Warning => StyleRole::Accent,
        }
    }
}

/// In order of priority: a warning, a restart, an admin's announcement, any other message, the
/// welcome.
#[derive(Default)]
pub(super) struct Notices {
    message: Option<(MessageKind, Text)>,
    announcement: Option<Announcement>,
    restart: RestartNotice,
    is_welcoming: bool,
}

/// A session is told once that its server is about to restart.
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

    /// A guest is told that they are one whenever nothing else is to be said.
    pub fn view(&self, frame: &mut Frame, tells_guest: bool) {
        match (&self.message, &self.announcement) {
            (Some((kind @ MessageKind::Warning, text)), _) => {
                frame.notice(kind.role(), text.clone())
            }
            _ if self.restart_shown_until().is_some() => view_restart(frame),
            (Some((kind, text)), None) => frame.notice(kind.role(), text.clone()),
            (_, Some(Announcement { text, .. })) => {
                frame.notice(StyleRole::Badge, site::announcement(text))
            }
            (None, None) if tells_guest => view_guest_note(frame, self.is_welcoming),
            (None, None) if self.is_welcoming => view_welcome(frame),
            (None, None) => {}
        }
    }
}

fn view_restart(frame: &mut Frame) {
    let texts = [Message::ServerRestarts, Message::ServerRestartsShort].map(Text::from);
    let text = frame.first_that_fits(frame.layout().notice.width, texts);
    frame.notice(StyleRole::Badge, text);
}

fn view_welcome(frame: &mut Frame) {
    let name = &frame.info().name;
    let texts = [
        Message::Welcome.with("name", name),
        Message::WelcomeShort.with("name", name),
        Message::WelcomeShortest.into(),
    ];
    let text = frame.first_that_fits(frame.layout().notice.width, texts);
    frame.notice(StyleRole::Plain, text);
}

fn view_guest_note(frame: &mut Frame, is_welcoming: bool) {
    if frame.has_notice() {
        return;
    }
    let area = frame.layout().notice;
    let (role, longest) = if is_welcoming {
        let name = &frame.info().name;
        (StyleRole::Plain, Message::WelcomeGuest.with("name", name))
    } else {
        (StyleRole::Faint, Message::GuestNote.into())
    };
    let texts = [
        longest,
        Message::GuestNote.into(),
        Message::GuestNoteShort.into(),
    ];
    frame.notice(role, frame.first_that_fits(area.width, texts));
    frame.add_target(area, MouseTarget::Key(Key::Char('?')));
}
