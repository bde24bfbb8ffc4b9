//! The settings that can change while the server runs.

use std::net::IpAddr;

use ipnet::IpNet;

use crate::config::{Config, Language, Limits, PublicAddress, Ui};
use crate::model::blocklist::Blocklist;
use crate::model::credential::{AdminKey, Credential};
use crate::model::preferences::Preferences;
use crate::model::time::{MINUTE, Millis};

/// A reload replaces it whole.
pub(crate) struct ServerSettings {
    limits: Limits,
    ui: Ui,
    public_address: Option<PublicAddress>,
    proxies: Vec<IpNet>,
    admins: Vec<AdminKey>,
    blocked_words: Blocklist,
}

impl ServerSettings {
    /// `limits` are those of `config`, fitted to what the process can hold.
    pub fn new(config: &Config, limits: Limits, admins: Vec<AdminKey>) -> ServerSettings {
        ServerSettings {
            limits,
            ui: config.ui,
            public_address: config.public_address.clone(),
            proxies: config.proxy_protocol_from.clone(),
            admins,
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

    pub fn is_admin(&self, credential: &Credential, address: IpAddr) -> bool {
        self.admins
            .iter()
            .any(|key| key.allows(credential, address))
    }

    /// Whether text that others would see holds a blocked word.
    pub fn blocks(&self, text: &str) -> bool {
        self.blocked_words.blocks(text)
    }
}
