//! What every template may use: the language, links, and the `ssh` command.

use std::borrow::Cow;
use std::sync::Arc;

use crate::config::PublicAddress;
use crate::model::site::HostFingerprint;
use crate::model::web_path::WebPath;
use crate::service::ServerSettings;
use crate::text::{Language, Text};

/// What the web site says about the SSH server beside it.
pub(crate) struct SshDetails {
    pub port: u16,
    pub fingerprints: Vec<HostFingerprint>,
}

/// All that makes two visitors' copies of one page differ.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct PageVariant {
    pub language: Language,
    /// Whether `lang` chose it. Links then carry it on, since there are no cookies.
    pub is_language_chosen: bool,
    pub ssh_address: PublicAddress,
    pub is_members_only: bool,
}

pub(super) struct PageContext {
    pub settings: Arc<ServerSettings>,
    pub ssh: Arc<SshDetails>,
    pub variant: PageVariant,
}

impl PageContext {
    pub fn text(&self, text: impl Into<Text>) -> Cow<'static, str> {
        text.into().translate(self.variant.language)
    }

    pub fn link(&self, page: WebPath) -> String {
        if self.variant.is_language_chosen {
            link_in(&page, self.variant.language)
        } else {
            page.to_string()
        }
    }

    pub fn site_name(&self) -> &str {
        self.settings.site().name_or_default()
    }

    /// What anyone may type to play, or to open one screen.
    pub fn ssh_command(&self, screen: Option<&str>) -> String {
        self.variant.ssh_address.command(None, screen)
    }
}

pub(super) fn link_in(page: &WebPath, language: Language) -> String {
    page.with_parameter(format!("lang={language}"))
}
