//! The settings that can change while the server runs.

use std::collections::HashSet;
use std::net::IpAddr;

use ipnet::IpNet;

use crate::config::{Config, Limits, PublicAddress};
use crate::model::credential::Credential;
use crate::model::name::{Name, NameSkeleton};
use crate::model::time::{MINUTE, Millis, Timestamp};

/// A reload replaces it whole.
pub(crate) struct ServerSettings {
    limits: Limits,
    animation: bool,
    public_address: Option<PublicAddress>,
    proxies: Vec<IpNet>,
    admins: HashSet<Credential>,
    blocked_words: Vec<NameSkeleton>,
}

impl ServerSettings {
    /// `limits` are those of `config`, fitted to what the process can hold.
    pub fn new(config: &Config, limits: Limits, admins: HashSet<Credential>) -> ServerSettings {
        let words = config
            .blocked_names
            .iter()
            .map(|word| word.trim())
            .filter(|word| !word.is_empty());
        ServerSettings {
            limits,
            animation: config.ui.animation,
            public_address: config.public_address.clone(),
            proxies: config.proxy_protocol_from.clone(),
            admins,
            blocked_words: words.map(NameSkeleton::of).collect(),
        }
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// When a session that was last active at this time counts as idle.
    pub fn idle_at(&self, active_at: Timestamp) -> Option<Timestamp> {
        let minutes = Millis::from(self.limits.idle_minutes);
        (minutes > 0).then(|| active_at + minutes * MINUTE)
    }

    pub fn animates_by_default(&self) -> bool {
        self.animation
    }

    pub fn public_address(&self) -> Option<&PublicAddress> {
        self.public_address.as_ref()
    }

    /// Whether connections from this peer start with a PROXY header.
    pub fn is_proxy(&self, peer: IpAddr) -> bool {
        self.proxies.iter().any(|range| range.contains(&peer))
    }

    pub fn is_admin(&self, credential: &Credential) -> bool {
        self.admins.contains(credential)
    }

    /// Punctuation does not hide a word: `b.a.d` holds `bad`.
    pub fn blocks(&self, name: &Name) -> bool {
        let forms = [
            name.skeleton(),
            NameSkeleton::of(
                &name
                    .as_str()
                    .replace(|c: char| c.is_ascii_punctuation(), ""),
            ),
        ];
        self.blocked_words
            .iter()
            .any(|word| forms.iter().any(|form| form.contains(word)))
    }
}
