//! The settings that can change while the server runs.

use std::collections::HashSet;

use ipnet::IpNet;

use crate::config::{Config, Limits, PublicAddress};
use crate::model::credential::Credential;
use crate::model::name::{Name, NameSkeleton};

pub(crate) struct ServerSettings {
    pub limits: Limits,
    pub animation: bool,
    pub public_address: Option<PublicAddress>,
    pub proxies: Vec<IpNet>,
    pub admins: HashSet<Credential>,
    blocked_words: Vec<NameSkeleton>,
}

impl ServerSettings {
    pub fn new(config: &Config, admins: HashSet<Credential>) -> ServerSettings {
        let words = config.blocked_names.iter().map(|word| word.trim()).filter(|word| !word.is_empty());
        ServerSettings {
            limits: config.limits,
            animation: config.ui.animation,
            public_address: config.public_address.clone(),
            proxies: config.proxy_protocol_from.clone(),
            admins,
            blocked_words: words.map(NameSkeleton::of).collect(),
        }
    }

    /// Punctuation does not hide a word: `b.a.d` holds `bad`.
    pub fn blocks(&self, name: &Name) -> bool {
        let forms = [
            name.skeleton(),
            NameSkeleton::of(&name.as_str().replace(|c: char| c.is_ascii_punctuation(), "")),
        ];
        self.blocked_words.iter().any(|word| forms.iter().any(|form| form.contains(word)))
    }
}
