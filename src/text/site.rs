//! The sentences for the model's errors, and those around what operators and admins write.

use super::Message;
use super::value::Text;
use crate::model::accounts::{DisconnectReason, MAX_WIDTH, MIN_WIDTH, NameError, UnusableKey};
use crate::model::moderation::{AdminReason, Ban, BanExpiry};
use crate::model::plain_text::{MAX_MARKS, TextError};
use crate::model::races::{LobbyError, MAX_RUNNERS};
use crate::model::site::SiteText;

/// Adds the admin's reason to a sentence, on a second line, if they gave one.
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

/// Returns the site's name and its welcome, as far as it has them.
pub(crate) fn introduction(site: &SiteText) -> Vec<Text> {
    let lines = [&site.name, &site.welcome].into_iter().flatten();
    lines.map(|line| line.to_string().into()).collect()
}

impl From<DisconnectReason> for Text {
    fn from(reason: DisconnectReason) -> Text {
        match reason {
            DisconnectReason::Shutdown => Message::StopShutdown.into(),
            DisconnectReason::Kicked(reason) => with_reason(Message::StopKicked, &reason),
            DisconnectReason::Banned(Ban { expiry, reason }) => with_reason(expiry, &reason),
            DisconnectReason::NotMember(reason) => with_reason(Message::StopNotMember, &reason),
            DisconnectReason::Forgotten => Message::StopForgotten.into(),
            DisconnectReason::Linked => Message::StopLinked.into(),
            DisconnectReason::Unlinked => Message::StopUnlinked.into(),
            DisconnectReason::RolledBack => Message::StopRolledBack.into(),
            DisconnectReason::Unsaved => Message::StopUnsaved.into(),
        }
    }
}

impl From<BanExpiry> for Text {
    fn from(expiry: BanExpiry) -> Text {
        match expiry.0 {
            None => Message::StopBanned.into(),
            Some(end) => Message::StopBannedUntil.with("time", end.to_string()),
        }
    }
}

impl From<LobbyError> for Text {
    fn from(error: LobbyError) -> Text {
        match error {
            LobbyError::Full => Message::ErrorRoomFull.with("limit", MAX_RUNNERS),
            LobbyError::Started => Message::ErrorRaceStarted.into(),
            LobbyError::Locked => Message::ErrorRoomLocked.into(),
            LobbyError::Removed => Message::ErrorRemovedFromRoom.into(),
            LobbyError::NotHost => Message::ErrorNotHost.into(),
            LobbyError::RunnersComing => Message::ErrorRunnersComing.into(),
            LobbyError::NobodyReady => Message::ErrorNobodyReady.into(),
        }
    }
}

impl From<NameError> for Text {
    fn from(error: NameError) -> Text {
        let with_limits = |message: Message| message.with("min", MIN_WIDTH).with("max", MAX_WIDTH);
        match error {
            NameError::Text(error) => error.into(),
            NameError::Space => Message::ErrorNameSpace.into(),
            NameError::Short => with_limits(Message::ErrorNameShort),
            NameError::Long => with_limits(Message::ErrorNameLong),
            NameError::Reserved => Message::ErrorNameReserved.into(),
        }
    }
}

impl From<TextError> for Text {
    fn from(error: TextError) -> Text {
        let code = |c: char| format!("U+{:04X}", u32::from(c));
        match error {
            TextError::Control => Message::ErrorTextControl.into(),
            TextError::Direction => Message::ErrorTextDirection.into(),
            TextError::Invisible(c) => Message::ErrorTextInvisible.with("code", code(c)),
            TextError::Unreliable(c) => Message::ErrorTextUnreliable.with("code", code(c)),
            TextError::Marks => Message::ErrorTextMarks.with("limit", MAX_MARKS),
            TextError::Long(limit) => Message::ErrorTextLong.with("limit", limit),
        }
    }
}

/// This tells someone who offered the key why they are a guest.
impl From<UnusableKey> for Text {
    fn from(key: UnusableKey) -> Text {
        match key {
            UnusableKey::Rsa(bits) => Message::GuestRsaKey.with("bits", bits.to_string()),
            UnusableKey::Dsa => Message::GuestDsaKey.into(),
            UnusableKey::UnknownKind => Message::GuestUnknownKey.into(),
        }
    }
}
