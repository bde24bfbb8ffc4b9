//! Every player's name, and the rest of what is known about those who are online.

mod reserved_names;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;

use self::reserved_names::ReservedNames;
use crate::model::credential::Credential;
use crate::model::id::{IdMap, IdSet, PlayerId};
use crate::model::name::{Name, NameSkeleton};
use crate::model::news::NewsVersion;
use crate::model::player::{PlayerSettings, Profile};

/// How far a player is on the way into the database.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Registration {
    /// Has only run commands that look. Nothing of theirs is saved.
    Visitor,
    /// A visitor who has been counted against their address's limit on new players.
    CountedVisitor,
    /// Has moved or changed something, and is waiting for the next save.
    Pending,
    Stored,
}

impl Registration {
    pub fn is_visitor(self) -> bool {
        matches!(self, Registration::Visitor | Registration::CountedVisitor)
    }
}

/// A player who is logging in, and is not online yet.
pub(crate) struct Arrival {
    pub player: PlayerId,
    pub profile: Profile,
    pub settings: PlayerSettings,
    pub registration: Registration,
}

/// Counts the changes to a player's settings, so that a save knows whether it wrote the last one.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct SettingsVersion(u32);

/// A player's settings as a save found them.
#[derive(Clone, Copy)]
pub(crate) struct UnsavedSettings {
    /// What they were when they were last read or saved.
    pub before: PlayerSettings,
    pub after: PlayerSettings,
    pub address: Option<IpAddr>,
    version: SettingsVersion,
}

/// A player who is connected here, or who left changes that are not saved yet.
struct OnlinePlayer {
    registration: Registration,
    settings: PlayerSettings,
    /// A save writes only what differs from these.
    stored_settings: PlayerSettings,
    version: SettingsVersion,
    /// What they have logged in with, oldest first. A player who is not stored has only one.
    credentials: Vec<Credential>,
    /// That of their latest login. It is saved with their settings.
    address: Option<IpAddr>,
    /// Rises when they get news that should not wait for their next visit.
    news_version: NewsVersion,
    opening_lock: Arc<tokio::sync::Mutex<()>>,
}

/// The players of the site.
///
/// - `profiles` has every stored player, and those online who are not stored yet.
/// - A name is reserved exactly while its player is online and not stored.
/// - `logins` leads only to players who are online.
/// - `pending` has those whose registration is `Pending`.
/// - A visitor's settings are never unsaved, since nothing of a visitor's is saved.
#[derive(Default)]
pub(crate) struct Players {
    profiles: IdMap<PlayerId, Profile>,
    online: IdMap<PlayerId, OnlinePlayer>,
    logins: HashMap<Credential, PlayerId>,
    reserved_names: ReservedNames,
    pending: IdSet<PlayerId>,
    unsaved_settings: IdSet<PlayerId>,
    keys_taken_away: u64,
}

/// Names and profiles.
impl Players {
    pub fn count(&self) -> usize {
        self.profiles.len()
    }

    /// A player who has just been deleted is called `?`.
    pub fn profile(&self, player: PlayerId) -> Profile {
        let unknown = || Profile {
            name: Name::stored("?"),
            private: false,
        };
        self.profiles.get(&player).cloned().unwrap_or_else(unknown)
    }

    pub fn name(&self, player: PlayerId) -> Name {
        self.profile(player).name
    }

    pub fn is_known(&self, player: PlayerId) -> bool {
        self.profiles.contains_key(&player)
    }

    pub fn is_private(&self, player: PlayerId) -> bool {
        self.profiles
            .get(&player)
            .is_some_and(|profile| profile.private)
    }

    /// The player who is not stored yet, and has a name that looks like this.
    pub fn reserver_of(&self, skeleton: &NameSkeleton) -> Option<PlayerId> {
        self.reserved_names.owner(skeleton)
    }

    pub fn set_profile(&mut self, player: PlayerId, profile: Profile) {
        self.release_name(player);
        if self.registration(player) != Registration::Stored {
            self.reserved_names.reserve(&profile.name, player);
        }
        self.profiles.insert(player, profile);
    }

    /// Takes the stored profiles as they now are. Players who are online and not among them stay.
    pub fn replace_stored(&mut self, mut stored: IdMap<PlayerId, Profile>) {
        for (&player, online) in &self.online {
            if online.registration != Registration::Stored || !stored.contains_key(&player) {
                stored.insert(player, self.profile(player));
            }
        }
        self.profiles = stored;
    }

    fn release_name(&mut self, player: PlayerId) {
        if let Some(profile) = self.profiles.get(&player) {
            self.reserved_names.release(&profile.name, player);
        }
    }
}

/// Coming and going.
impl Players {
    pub fn online_with(&self, credential: &Credential) -> Option<PlayerId> {
        self.logins.get(credential).copied()
    }

    pub fn is_online(&self, player: PlayerId) -> bool {
        self.online.contains_key(&player)
    }

    /// Each credential that a stored player who is online has logged in with.
    pub fn stored_logins(&self) -> Vec<(PlayerId, Credential)> {
        let logins = self.logins.iter();
        let stored =
            logins.filter(|(_, player)| self.registration(**player) == Registration::Stored);
        stored.map(|(key, &player)| (player, key.clone())).collect()
    }

    /// `None` if another visitor has taken the name in the meantime.
    pub fn arrive(&mut self, arrival: Arrival, credential: &Credential) -> Option<PlayerId> {
        let Arrival {
            player,
            profile,
            settings,
            registration,
        } = arrival;
        if registration != Registration::Stored
            && self.reserver_of(&profile.name.skeleton()).is_some()
        {
            return None;
        }
        let online = self.online.entry(player).or_insert_with(|| OnlinePlayer {
            registration,
            settings,
            stored_settings: settings,
            version: SettingsVersion::default(),
            credentials: Vec::new(),
            address: None,
            news_version: NewsVersion::default(),
            opening_lock: Arc::default(),
        });
        online.credentials.push(credential.clone());
        self.logins.insert(credential.clone(), player);
        if !self.profiles.contains_key(&player) {
            self.set_profile(player, profile);
        }
        Some(player)
    }

    pub fn set_address(&mut self, player: PlayerId, address: IpAddr) {
        if let Some(online) = self.online.get_mut(&player) {
            online.address = Some(address);
        }
    }

    pub fn news_version(&self, player: PlayerId) -> NewsVersion {
        let online = self.online.get(&player);
        online.map(|online| online.news_version).unwrap_or_default()
    }

    pub fn mark_news(&mut self, player: PlayerId) {
        if let Some(online) = self.online.get_mut(&player) {
            online.news_version.0 += 1;
        }
    }

    /// Held while one of the player's games is read, so that two terminals cannot each load a copy.
    pub fn opening_lock(&self, player: PlayerId) -> Option<Arc<tokio::sync::Mutex<()>>> {
        Some(self.online.get(&player)?.opening_lock.clone())
    }

    /// Rises whenever a key may have lost its stored player, so that a login can tell whether what it
    /// has read from the database still holds.
    pub fn keys_taken_away(&self) -> u64 {
        self.keys_taken_away
    }

    pub fn unlink(&mut self, credential: &Credential) {
        self.keys_taken_away += 1;
        self.logins.remove(credential);
    }

    /// Keeps only the profile. Call it for a stored player with nothing unsaved.
    pub fn go_offline(&mut self, player: PlayerId) {
        let Some(online) = self.online.remove(&player) else {
            return;
        };
        for credential in &online.credentials {
            self.logins.remove(credential);
        }
    }

    pub fn erase(&mut self, player: PlayerId) {
        self.keys_taken_away += u64::from(self.registration(player) == Registration::Stored);
        self.release_name(player);
        self.profiles.remove(&player);
        self.pending.remove(&player);
        self.unsaved_settings.remove(&player);
        self.go_offline(player);
    }
}

/// Registration.
impl Players {
    /// A player who is not online can only be a stored one.
    pub fn registration(&self, player: PlayerId) -> Registration {
        self.online
            .get(&player)
            .map_or(Registration::Stored, |online| online.registration)
    }

    pub fn mark_counted(&mut self, player: PlayerId) {
        if self.registration(player) == Registration::Visitor {
            self.set_registration(player, Registration::CountedVisitor);
        }
    }

    /// Has the next save store a visitor who has been counted. Says whether the player was one.
    pub fn register(&mut self, player: PlayerId) -> bool {
        let was_counted = self.registration(player) == Registration::CountedVisitor;
        if was_counted {
            self.set_registration(player, Registration::Pending);
            self.pending.insert(player);
            self.unsaved_settings.insert(player);
        }
        was_counted
    }

    pub fn pending(&self) -> impl Iterator<Item = PlayerId> {
        self.pending.iter().copied()
    }

    /// What to store a player with, if they are still waiting for that.
    pub fn pending_credential(&self, player: PlayerId) -> Option<Credential> {
        let online = self
            .online
            .get(&player)
            .filter(|_| self.pending.contains(&player))?;
        online.credentials.first().cloned()
    }

    pub fn mark_stored(&mut self, player: PlayerId) {
        self.pending.remove(&player);
        self.release_name(player);
        self.set_registration(player, Registration::Stored);
    }

    fn set_registration(&mut self, player: PlayerId, registration: Registration) {
        if let Some(online) = self.online.get_mut(&player) {
            online.registration = registration;
        }
    }
}

/// Settings.
impl Players {
    pub fn settings(&self, player: PlayerId) -> PlayerSettings {
        self.online
            .get(&player)
            .map(|online| online.settings)
            .unwrap_or_default()
    }

    pub fn change_settings(&mut self, player: PlayerId, change: impl FnOnce(&mut PlayerSettings)) {
        let Some(online) = self.online.get_mut(&player) else {
            return;
        };
        change(&mut online.settings);
        online.version.0 = online.version.0.wrapping_add(1);
        if !online.registration.is_visitor() {
            self.unsaved_settings.insert(player);
        }
    }

    /// The time at which a player was last seen is saved with their settings.
    pub fn mark_seen(&mut self, player: PlayerId) {
        self.change_settings(player, |_| {});
    }

    /// Takes settings that another server saved, unless newer ones are waiting here.
    pub fn adopt_settings(&mut self, player: PlayerId, settings: PlayerSettings) {
        if let Some(online) = self.online.get_mut(&player)
            && online.settings == online.stored_settings
        {
            online.settings = settings;
            online.stored_settings = settings;
        }
    }

    pub fn has_unsaved_settings(&self, player: PlayerId) -> bool {
        self.unsaved_settings.contains(&player)
    }

    pub fn with_unsaved_settings(&self) -> impl Iterator<Item = PlayerId> {
        self.unsaved_settings.iter().copied()
    }

    pub fn settings_to_save(&self, player: PlayerId) -> Option<UnsavedSettings> {
        let online = self.online.get(&player)?;
        Some(UnsavedSettings {
            before: online.stored_settings,
            after: online.settings,
            address: online.address,
            version: online.version,
        })
    }

    /// Settings that have changed since `saved` stay unsaved.
    pub fn mark_settings_saved(&mut self, player: PlayerId, saved: UnsavedSettings) {
        let Some(online) = self.online.get_mut(&player) else {
            return;
        };
        if saved.before != saved.after {
            online.stored_settings = saved.after;
        }
        if online.version == saved.version {
            self.unsaved_settings.remove(&player);
        }
    }

    pub fn stop_saving_settings(&mut self, player: PlayerId) {
        self.unsaved_settings.remove(&player);
    }

    /// How many rows the next save writes for players.
    pub fn unsaved_count(&self) -> usize {
        self.pending.len() + self.unsaved_settings.len()
    }
}
