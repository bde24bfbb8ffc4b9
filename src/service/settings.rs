//! The settings that can change while the server runs.

use std::net::IpAddr;

use ipnet::IpNet;

use crate::config::{Config, Language, Limits, PublicAddress, SiteAccess, Ui, WebAddress};
use crate::model::blocklist::Blocklist;
use crate::model::credential::{AuthorizedKeys, Credential};
use crate::model::name::{Name, NameSkeleton};
use crate::model::preferences::Preferences;
use crate::model::site::SiteText;
use crate::model::time::{MINUTE, Millis};
use crate::model::web_path::WebPath;

/// The settings that have to be read or checked before they can be used.
#[derive(Default)]
pub(crate) struct CheckedSettings {
    pub admins: AuthorizedKeys,
    pub members_in_file: AuthorizedKeys,
    pub site: SiteText,
}

/// A reload replaces it whole.
pub(crate) struct ServerSettings {
    limits: Limits,
    ui: Ui,
    public_address: Option<PublicAddress>,
    proxies: Vec<IpNet>,
    web_address: Option<WebAddress>,
    web_proxies: Vec<IpNet>,
    access: SiteAccess,
    checked: CheckedSettings,
    staff_names: Vec<NameSkeleton>,
    blocked_words: Blocklist,
}

impl ServerSettings {
    /// `limits` are those of `config`, fitted to what the process can hold.
    pub fn new(config: &Config, limits: Limits, checked: CheckedSettings) -> ServerSettings {
        let staff_names = config.reserved_names.iter();
        ServerSettings {
            limits,
            ui: config.ui,
            public_address: config.public_address.clone(),
            proxies: config.proxy_protocol_from.clone(),
            web_address: config.web_address.clone(),
            web_proxies: config.web_proxies.clone(),
            access: config.access,
            checked,
            staff_names: staff_names.map(|name| NameSkeleton::of(name)).collect(),
            blocked_words: Blocklist::new(&config.blocked_names),
        }
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    pub(super) fn idle_limit(&self) -> Option<Millis> {
        let minutes = Millis::from(self.limits.idle_minutes);
        (minutes > 0).then_some(minutes * MINUTE)
    }

    /// For players whose locale names no language that the game speaks.
    pub fn language(&self) -> Language {
        self.ui.language
    }

    /// A player's choices, with the operator's for animation if they have made none.
    pub(super) fn with_defaults(&self, mut preferences: Preferences) -> Preferences {
        preferences.animation.get_or_insert(self.ui.animation);
        preferences
    }

    pub fn public_address(&self) -> Option<&PublicAddress> {
        self.public_address.as_ref()
    }

    /// Whether connections from this peer start with a PROXY header.
    pub fn is_proxy(&self, peer: IpAddr) -> bool {
        self.proxies.iter().any(|range| range.contains(&peer))
    }

    pub fn web_address(&self) -> Option<&WebAddress> {
        self.web_address.as_ref()
    }

    /// A link to show to a player. A members' site has none, since its pages are closed.
    pub fn link_to(&self, page: WebPath) -> Option<String> {
        let address = self.web_address().filter(|_| !self.is_members_only())?;
        Some(format!("{address}{page}"))
    }

    /// Whether this peer's `X-Forwarded-For` is believed.
    pub fn is_web_proxy(&self, peer: IpAddr) -> bool {
        self.web_proxies.iter().any(|range| range.contains(&peer))
    }

    pub fn site(&self) -> &SiteText {
        &self.checked.site
    }

    pub fn is_members_only(&self) -> bool {
        self.access == SiteAccess::Members
    }

    pub(super) fn admins(&self) -> &AuthorizedKeys {
        &self.checked.admins
    }

    pub(super) fn members_in_file(&self) -> &AuthorizedKeys {
        &self.checked.members_in_file
    }

    pub fn is_admin(&self, credential: &Credential, address: IpAddr) -> bool {
        self.admins().allows(credential, address)
    }

    /// Whether it looks like one of `reserved_names`, with or without punctuation at its ends.
    pub(super) fn is_staff_name(&self, name: &Name) -> bool {
        let trimmed = name
            .as_str()
            .trim_matches(|c: char| c.is_ascii_punctuation());
        let forms = [name.skeleton(), NameSkeleton::of(trimmed)];
        let is_like = |staff: &NameSkeleton| forms.iter().any(|form| staff.clashes_with(form));
        self.staff_names.iter().any(is_like)
    }

    /// Whether text that others would see holds a blocked word.
    pub fn blocks(&self, text: &str) -> bool {
        self.blocked_words.blocks(text)
    }
}
