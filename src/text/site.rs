//! The sentences around what operators and admins write.

use super::message::Message;
use super::value::Text;
use crate::model::admin_reason::AdminReason;
use crate::model::site::SiteText;

/// A sentence, and on a second line the admin's reason, if they gave one.
pub(crate) fn with_reason(text: impl Into<Text>, reason: &AdminReason) -> Text {
    match reason.text() {
        Some(reason) => Message::WithReason
            .with("text", text)
            .with("reason", reason.to_owned()),
        None => text.into(),
    }
}

pub(crate) fn contact(site: &SiteText) -> Option<Text> {
    let contact = site.contact.as_ref()?;
    Some(Message::Contact.with("contact", contact.to_string()))
}

pub(crate) fn replay_link(link: String) -> Text {
    Message::LinkToReplay.with("link", link)
}

pub(crate) fn results_link(link: String) -> Text {
    Message::LinkToResults.with("link", link)
}

pub(crate) fn announcement(text: &str) -> Text {
    Message::Announcement.with("text", text.to_owned())
}

/// The site's name and its welcome, as far as it has them.
pub(crate) fn introduction(site: &SiteText) -> Vec<Text> {
    let lines = [&site.name, &site.welcome].into_iter().flatten();
    lines.map(|line| line.to_string().into()).collect()
}
