//! What a site says about itself.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::announcement::PinnedLine;
use super::plain_text::{TextError, plain_line};
use super::room::Room;

const DEFAULT_NAME: &str = "ssh2048";
const MAX_NAME_WIDTH: usize = 60;
const MAX_WELCOME_WIDTH: usize = 400;
const MAX_CONTACT_WIDTH: usize = 200;

/// A setting of `[site]` that cannot be shown.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct SiteTextError {
    pub setting: &'static str,
    pub problem: TextError,
}

/// What a player can check a host key by.
pub(crate) struct HostFingerprint {
    /// As OpenSSH names it.
    pub key_kind: &'static str,
    pub hash: String,
}

/// Each part is one line that is safe to show, and is `None` if the operator has not given it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct SiteText {
    pub name: Option<Arc<str>>,
    pub welcome: Option<Arc<str>>,
    pub contact: Option<Arc<str>>,
}

impl SiteText {
    pub fn new(name: &str, welcome: &str, contact: &str) -> Result<SiteText, SiteTextError> {
        let line = |setting, text, max_width| match plain_line(text, max_width) {
            Ok(line) => Ok((!line.is_empty()).then(|| Arc::<str>::from(line))),
            Err(problem) => Err(SiteTextError { setting, problem }),
        };
        Ok(SiteText {
            name: line("name", name, MAX_NAME_WIDTH)?.filter(|name| **name != *DEFAULT_NAME),
            welcome: line("welcome", welcome, MAX_WELCOME_WIDTH)?,
            contact: line("contact", contact, MAX_CONTACT_WIDTH)?,
        })
    }

    pub fn name_or_default(&self) -> &str {
        self.name.as_deref().unwrap_or(DEFAULT_NAME)
    }
}

/// The small state that admins set for the whole site. Whenever a part of it changes, every server
/// reads all of it again.
#[derive(Default)]
pub(crate) struct SiteState {
    pub is_members_only: bool,
    pub hidden_rooms: BTreeSet<Room>,
    pub pinned: PinnedLine,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_joined_and_control_characters_are_refused() {
        let site = SiteText::new("ssh2048", "Hello,\r\n  all.\n", " ").unwrap();
        let welcome = Some("Hello, all.".into());
        assert_eq!(
            site,
            SiteText {
                welcome,
                ..SiteText::default()
            }
        );
        let error = SiteText::new("Club", "", "\x1b[2J").unwrap_err();
        assert_eq!(
            (error.setting, error.problem),
            ("contact", TextError::Control)
        );
    }
}
