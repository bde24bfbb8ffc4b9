//! The one sentence above the footer, and what competes for it.

use super::frame::Frame;
use super::theme::StyleRole;
use super::widgets::width;
use crate::model::announcement::Announcement;
use crate::model::time::Timestamp;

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

/// In order of priority: a warning, an admin's announcement, any other message, the welcome.
#[derive(Default)]
pub(super) struct Notices {
    message: Option<(MessageKind, String)>,
    announcement: Option<Announcement>,
    is_welcoming: bool,
}

impl Notices {
    pub fn show(&mut self, kind: MessageKind, text: String) {
        self.message = Some((kind, text));
    }

    /// Removes the message, and leaves an announcement.
    pub fn clear(&mut self) {
        self.message = None;
    }

    pub fn set_announcement(&mut self, latest: Option<Announcement>) {
        self.announcement = latest;
    }

    pub fn expire(&mut self, now: Timestamp) {
        self.announcement
            .take_if(|announcement| announcement.until <= now);
    }

    pub fn next_change(&self) -> Option<Timestamp> {
        Some(self.announcement.as_ref()?.until)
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

    pub fn view(&self, frame: &mut Frame) {
        match (&self.message, &self.announcement) {
            (Some((kind @ MessageKind::Warning, text)), _) | (Some((kind, text)), None) => {
                frame.notice(kind.role(), text)
            }
            (_, Some(Announcement { text, .. })) => {
                frame.notice(StyleRole::Badge, &format!("Admin: {text}"))
            }
            (None, None) if self.is_welcoming => view_welcome(frame),
            (None, None) => {}
        }
    }
}

/// It uses as many words as fit on one line.
fn view_welcome(frame: &mut Frame) {
    let name = &frame.info().name;
    let longest_first = [
        format!("You appear as {name}. Press m to change your name."),
        format!("You are {name}; m renames"),
    ];
    let columns = usize::from(frame.notice_width());
    let fitting = longest_first.iter().find(|text| width(text) <= columns);
    frame.notice(
        StyleRole::Plain,
        fitting.map_or("Press m to rename.", String::as_str),
    );
}
