//! The settings that can change while the server runs.

use std::net::IpAddr;
use std::sync::Arc;

use crate::config::{Config, Language, Limits, PublicAddress, WebAddress};
use crate::model::accounts::{AuthorizedKeys, Credential, Name, NameSkeleton, Preferences};
use crate::model::calendar::Zone;
use crate::model::plain_text::ForbiddenWords;
use crate::model::site::{SiteText, WebPath};
use crate::model::time::{MINUTE, Millis};

/// The settings that have to be read or checked before they can be used.
#[derive(Default)]
pub(crate) struct CheckedSettings {
    pub admins: AuthorizedKeys,
    pub members_in_file: AuthorizedKeys,
    pub site: SiteText,
    pub zone: Zone,
}

/// The operator's settings, as a running server uses them. A reload replaces them whole.
#[derive(Clone)]
pub(crate) struct ServerSettings {
    config: Arc<Config>,
    is_members_only: bool,
    checked: Arc<CheckedSettings>,
    staff_names: Vec<NameSkeleton>,
    forbidden_words: Arc<ForbiddenWords>,
}

impl ServerSettings {
    /// Takes the settings from `config`, and `limits` that have been fitted to what the process can
    /// hold.
    pub fn new(config: &Config, limits: Limits, checked: CheckedSettings) -> ServerSettings {
        let staff_names = config.reserved_names.iter();
        ServerSettings {
            config: Arc::new(Config {
                limits,
                ..config.clone()
            }),
            is_members_only: config.members_only().unwrap_or(false),
            checked: Arc::new(checked),
            staff_names: staff_names.map(|name| NameSkeleton::of(name)).collect(),
            forbidden_words: Arc::new(ForbiddenWords::new(&config.blocked_names)),
        }
    }

    /// Returns the settings as they were loaded. Each reload makes a new `Arc`.
    pub fn config(&self) -> &Arc<Config> {
        &self.config
    }

    pub fn limits(&self) -> Limits {
        self.config.limits
    }

    pub fn idle_limit(&self) -> Option<Millis> {
        let minutes = Millis::from(self.config.limits.idle_minutes);
        (minutes > 0).then_some(minutes * MINUTE)
    }

    /// Returns the language for players whose locale names none that the game speaks.
    pub fn language(&self) -> Language {
        self.config.ui.language
    }

    /// Adds the operator's default for animation to a player's preferences.
    pub fn with_defaults(&self, mut preferences: Preferences) -> Preferences {
        preferences
            .animation
            .get_or_insert(self.config.ui.animation);
        preferences
    }

    pub fn public_address(&self) -> Option<&PublicAddress> {
        self.config.public_address.as_ref()
    }

    /// Whether connections from this peer start with a PROXY header.
    pub fn is_proxy(&self, peer: IpAddr) -> bool {
        self.config
            .proxy_protocol_from
            .iter()
            .any(|range| range.contains(&peer))
    }

    pub fn web_address(&self) -> Option<&WebAddress> {
        self.config.web_address.as_ref()
    }

    /// Returns a link to show to a player. A members' site has none, since its pages are closed.
    pub fn link_to(&self, page: WebPath) -> Option<String> {
        let address = self.web_address().filter(|_| !self.is_members_only())?;
        Some(format!("{address}{page}"))
    }

    /// Whether this peer's `X-Forwarded-For` is believed.
    pub fn is_web_proxy(&self, peer: IpAddr) -> bool {
        self.config
            .web_proxies
            .iter()
            .any(|range| range.contains(&peer))
    }

    pub fn site(&self) -> &SiteText {
        &self.checked.site
    }

    /// Returns the time zone that events are set and shown in.
    pub fn zone(&self) -> &Zone {
        &self.checked.zone
    }

    pub fn is_members_only(&self) -> bool {
        self.is_members_only
    }

    /// Returns a copy whose access is the operator's choice, or `is_members_only` if they made none.
    fn remembering(&self, is_members_only: bool) -> ServerSettings {
        ServerSettings {
            is_members_only: self.config.members_only().unwrap_or(is_members_only),
            ..self.clone()
        }
    }

    pub fn admins(&self) -> &AuthorizedKeys {
        &self.checked.admins
    }

    pub fn members_in_file(&self) -> &AuthorizedKeys {
        &self.checked.members_in_file
    }

    pub fn is_admin(&self, credential: &Credential, address: IpAddr) -> bool {
        self.admins().allows(credential, address)
    }

    /// Whether a name looks like one of `reserved_names`, with or without punctuation at its ends.
    pub fn is_staff_name(&self, name: &Name) -> bool {
        let trimmed = name
            .as_str()
            .trim_matches(|c: char| c.is_ascii_punctuation());
        let forms = [name.skeleton(), NameSkeleton::of(trimmed)];
        let is_like = |staff: &NameSkeleton| forms.iter().any(|form| staff.clashes_with(form));
        self.staff_names.iter().any(is_like)
    }

    /// Whether text that others would see holds a forbidden word.
    pub fn forbids(&self, text: &str) -> bool {
        self.forbidden_words.forbids(text)
    }
}

/// The settings in force.
///
/// A site whose settings go missing must stay closed. So whatever the operator writes about access is
/// stored, and what is stored holds when they write nothing.
pub(super) struct CurrentSettings {
    snapshot: Arc<ServerSettings>,
    /// Whether the site is for members, as the database has it or is about to.
    remembered: bool,
    is_access_unsaved: bool,
}

impl CurrentSettings {
    pub fn new(settings: ServerSettings) -> CurrentSettings {
        CurrentSettings {
            snapshot: Arc::new(settings),
            remembered: false,
            is_access_unsaved: false,
        }
    }

    pub fn snapshot(&self) -> Arc<ServerSettings> {
        self.snapshot.clone()
    }

    pub fn replace(&mut self, settings: &ServerSettings) {
        self.snapshot = Arc::new(settings.remembering(self.remembered));

        self.remember_written_access();
    }

    /// Takes what another server has stored. A change that waits to be stored here is newer.
    pub fn learn_access(&mut self, is_members_only: bool) {
        if !self.is_access_unsaved {
            self.remembered = is_members_only;
            self.snapshot = Arc::new(self.snapshot.remembering(is_members_only));
        }
    }

    /// Returns whether the site is for members, if the database has yet to be told.
    pub fn unsaved_access(&self) -> Option<bool> {
        self.is_access_unsaved.then_some(self.remembered)
    }

    pub fn mark_access_saved(&mut self, is_members_only: bool) {
        self.is_access_unsaved = self.remembered != is_members_only;
    }

    pub fn remember_written_access(&mut self) {
        let written = self.snapshot.config.members_only();
        if let Some(written) = written.filter(|&written| written != self.remembered) {
            if !written {
                tracing::warn!("the site was for members, and `access = \"open\"` opens it to all");
            }
            self.remembered = written;
            self.is_access_unsaved = true;
        }
    }
}
