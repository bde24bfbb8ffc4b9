//! The players who are online here: their settings, and how far each is on the way into the database.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;

use super::{Core, State};
use crate::model::accounts::{
    Credential, DisconnectReason, PlayerSettings, Preferences, Profile, WatchTarget,
};
use crate::model::id::{IdMap, IdSet, PlayerId};
use crate::model::play::{SettingsChange, Topic};

/// How far a player is on the way into the database.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Registration {
    /// The player has only run commands that read. Nothing of theirs is saved.
    Visitor,
    /// A visitor who has been counted against their address's limit on new players.
    CountedVisitor,
    /// The player has moved or changed something, and is waiting for the next save.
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
    /// How many keys had been taken from players before this one was looked up.
    pub keys_taken_away: u64,
}

/// Counts the changes to a player's settings, so that a save knows whether it wrote the last one.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct SettingsVersion(u32);

/// A player's settings as a save found them.
#[derive(Clone, Copy)]
pub(crate) struct UnsavedSettings {
    pub change: SettingsChange,
    version: SettingsVersion,
}

/// A player who is connected here, or who left changes that are not saved yet.
struct OnlinePlayer {
    registration: Registration,
    settings: PlayerSettings,
    /// The settings as they are stored. A save writes only what differs from these.
    stored_settings: PlayerSettings,
    version: SettingsVersion,
    /// The credentials that the player has logged in with, oldest first. A player who is not stored
    /// has only one.
    credentials: Vec<Credential>,
    /// The address of the player's latest login, which is saved with their settings.
    address: Option<IpAddr>,

    opening_lock: Arc<tokio::sync::Mutex<()>>,
}

/// The players who are online.
///
/// - `logins` leads only to players who are online.
/// - `pending` has those whose registration is `Pending`.
/// - A visitor's settings are never unsaved, since nothing of a visitor's is saved.
#[derive(Default)]
pub(super) struct Players {
    online: IdMap<PlayerId, OnlinePlayer>,
    logins: HashMap<Credential, PlayerId>,

    pending: IdSet<PlayerId>,
    unsaved_settings: IdSet<PlayerId>,
    keys_taken_away: u64,
}

/// Coming and going.
impl Players {
    pub fn online_with(&self, credential: &Credential) -> Option<PlayerId> {
        self.logins.get(credential).copied()
    }

    /// Lists the players, each with whether they are stored.
    pub fn online(&self) -> impl Iterator<Item = (PlayerId, bool)> {
        self.online
            .iter()
            .map(|(&player, it)| (player, it.registration == Registration::Stored))
    }

    /// Whether the player is in this server's memory: they have a session here, or something unsaved.
    pub fn is_online(&self, player: PlayerId) -> bool {
        self.online.contains_key(&player)
    }

    /// Lists each credential that a stored player who is online has logged in with.
    pub fn stored_logins(&self) -> Vec<(PlayerId, Credential)> {
        let logins = self.logins.iter();
        let stored =
            logins.filter(|(_, player)| self.registration(**player) == Registration::Stored);
        stored.map(|(key, &player)| (player, key.clone())).collect()
    }

    fn arrive(
        &mut self,
        player: PlayerId,
        credential: &Credential,
        settings: PlayerSettings,
        registration: Registration,
    ) {
        let online = self.online.entry(player).or_insert_with(|| OnlinePlayer {
            registration,
            settings,
            stored_settings: settings,
            version: SettingsVersion::default(),
            credentials: Vec::new(),
            address: None,
            opening_lock: Arc::default(),
        });
        online.credentials.push(credential.clone());
        self.logins.insert(credential.clone(), player);
    }

    pub fn set_address(&mut self, player: PlayerId, address: IpAddr) {
        if let Some(online) = self.online.get_mut(&player) {
            online.address = Some(address);
        }
    }

    /// Returns a count that rises whenever a key may have lost its stored player, so that a login
    /// can tell whether what it has read from the database still holds.
    pub fn keys_taken_away(&self) -> u64 {
        self.keys_taken_away
    }

    pub fn unlink(&mut self, credential: &Credential) {
        self.keys_taken_away += 1;
        self.logins.remove(credential);
    }

    /// Forgets an online player. Call it only for a stored player with nothing unsaved.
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

        self.pending.remove(&player);
        self.unsaved_settings.remove(&player);
        self.go_offline(player);
    }
}

/// Registration.
impl Players {
    /// Returns a player's registration. A player who is not online can only be a stored one.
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

    /// Has the next save store a visitor who has been counted. Returns false if the player is no
    /// such visitor.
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

    /// Returns the credential to store a player with, if they are still waiting to be stored.
    pub fn pending_credential(&self, player: PlayerId) -> Option<Credential> {
        let online = self
            .online
            .get(&player)
            .filter(|_| self.pending.contains(&player))?;
        online.credentials.first().cloned()
    }

    pub fn mark_stored(&mut self, player: PlayerId) {
        self.pending.remove(&player);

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

    /// Has the next save write when the player was last seen, which goes with their settings.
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
            change: SettingsChange {
                player,
                before: online.stored_settings,
                after: online.settings,
                address: online.address,
            },
            version: online.version,
        })
    }

    /// Records a committed save of settings. Any that have changed since `saved` stay unsaved.
    pub fn mark_settings_saved(&mut self, player: PlayerId, saved: UnsavedSettings) {
        let Some(online) = self.online.get_mut(&player) else {
            return;
        };
        if saved.change.before != saved.change.after {
            online.stored_settings = saved.change.after;
        }
        if online.version == saved.version {
            self.unsaved_settings.remove(&player);
        }
    }

    pub fn stop_saving_settings(&mut self, player: PlayerId) {
        self.unsaved_settings.remove(&player);
    }

    /// Counts the rows that the next save writes for players.
    pub fn unsaved_count(&self) -> usize {
        self.pending.len() + self.unsaved_settings.len()
    }
}

impl Core {
    pub fn online_with(&self, credential: &Credential) -> Option<PlayerId> {
        self.lock().players.online_with(credential)
    }

    /// Returns a player's registration, or `None` if they are not online here.
    pub fn registration(&self, player: PlayerId) -> Option<Registration> {
        Some(self.lock().players.online.get(&player)?.registration)
    }

    /// Returns a player's settings, or `None` if they are not online here.
    pub fn settings_of(&self, player: PlayerId) -> Option<PlayerSettings> {
        Some(self.lock().players.online.get(&player)?.settings)
    }

    /// Notes that a visitor has been counted against the limit on new players.
    pub fn mark_counted(&self, player: PlayerId) {
        self.lock().players.mark_counted(player);
    }

    /// Has the next save store a visitor who has been counted.
    pub fn register(&self, player: PlayerId) {
        self.lock().register_player(player);
    }

    /// Changes a player's preferences. The next save stores the change, and the player if need be.
    pub fn change_preferences(&self, player: PlayerId, change: impl FnOnce(&mut Preferences)) {
        let mut state = self.lock();
        state.register_player(player);
        state
            .players
            .change_settings(player, |settings| change(&mut settings.preferences));
        state.topics.mark_changed(Topic::Header);
    }

    /// Returns the lock to hold while one of the player's games is read from the database, so that
    /// two terminals cannot each load a copy.
    pub fn opening_lock(&self, player: PlayerId) -> Option<Arc<tokio::sync::Mutex<()>>> {
        Some(
            self.lock()
                .players
                .online
                .get(&player)?
                .opening_lock
                .clone(),
        )
    }
}

impl State {
    /// Brings a player online. Returns `None` if what was looked up no longer holds.
    pub(super) fn arrive(&mut self, arrival: Arrival, credential: &Credential) -> Option<PlayerId> {
        let Arrival {
            player,
            profile,
            settings,
            registration,
            keys_taken_away,
        } = arrival;
        let is_stored = registration == Registration::Stored;
        if keys_taken_away != self.players.keys_taken_away
            || !self.directory.add_player(player, profile, is_stored)
        {
            return None;
        }
        self.players
            .arrive(player, credential, settings, registration);
        Some(player)
    }

    /// Has the next save store a counted visitor, with the games that they have open.
    pub(super) fn register_player(&mut self, player: PlayerId) {
        if self.players.register(player) {
            self.games.start_saving_all_of(player);
        }
    }

    /// Tells a player's own screens, and their watchers', that their profile has changed.
    pub(super) fn profile_changed(&mut self, player: PlayerId) {
        self.sessions.wake_player(player);
        self.scores_changed();
        for bot in [false, true] {
            self.topics
                .mark_changed(Topic::Games(WatchTarget { player, bot }));
        }
    }

    /// Frees a player who has left and has nothing unsaved. A visitor who has left is erased.
    pub(super) fn evict_player_if_idle(&mut self, player: PlayerId) {
        if !self.players.is_online(player) || !self.sessions.ids_of(player).is_empty() {
            return;
        }
        if self.players.registration(player).is_visitor() {
            return self.erase_player(player);
        }
        let has_unsaved_game = self
            .games
            .of(player)
            .any(|game| self.games.is_unsaved(game.record().id));
        if !has_unsaved_game && !self.players.has_unsaved_settings(player) {
            self.players.go_offline(player);
        }
    }

    /// Ends the sessions of a player who no longer exists, and erases them.
    pub(super) fn delete_player(&mut self, player: PlayerId, reason: DisconnectReason) {
        self.sessions.disconnect_player(player, &reason);
        self.profile_changed(player);
        self.close_offer(player);
        for race in self.races.remove_player(player) {
            self.race_changed(race);
        }
        self.erase_player(player);
    }

    fn erase_player(&mut self, player: PlayerId) {
        for game in self.games.ids_of(player) {
            self.remove_game(game);
        }
        self.leaderboards.remove(player);
        self.scores_changed();
        self.players.erase(player);
        self.directory.set_profile(player, None);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cluster::Event;
    use crate::live::core::Core;
    use crate::live::core::sessions::NewSession;
    use crate::model::accounts::name::NameSkeleton;
    use crate::model::id::{GameId, SessionId};
    use crate::model::time::Timestamp;

    const ADA: PlayerId = PlayerId(1);
    const BOB: PlayerId = PlayerId(2);

    fn key(player: PlayerId) -> Credential {
        Credential(format!("SHA256:{player}").into())
    }

    fn last_game(id: i64) -> PlayerSettings {
        PlayerSettings {
            last_game: Some(GameId(id)),
            ..PlayerSettings::default()
        }
    }

    #[test]
    fn nothing_of_a_visitors_is_saved_until_they_are_kept() {
        let mut players = Players::default();
        players.arrive(
            ADA,
            &key(ADA),
            PlayerSettings::default(),
            Registration::Visitor,
        );
        players.change_settings(ADA, |settings| *settings = last_game(1));
        assert_eq!(players.unsaved_count(), 0);
        assert_eq!(players.pending_credential(ADA), None);

        assert!(!players.register(ADA));
        players.mark_counted(ADA);
        assert!(players.register(ADA));
        assert!(!players.register(ADA));
        assert_eq!(players.pending_credential(ADA), Some(key(ADA)));
        players.mark_stored(ADA);
        assert_eq!(
            players.settings_to_save(ADA).unwrap().change.after,
            last_game(1)
        );
    }

    #[test]
    fn a_change_made_during_a_save_stays_unsaved_and_outranks_another_servers() {
        let mut players = Players::default();
        players.arrive(
            ADA,
            &key(ADA),
            PlayerSettings::default(),
            Registration::Stored,
        );
        players.mark_seen(ADA);
        let before_change = players.settings_to_save(ADA).unwrap();
        players.change_settings(ADA, |settings| *settings = last_game(1));
        players.mark_settings_saved(ADA, before_change);
        players.adopt_settings(ADA, last_game(2));
        assert_eq!(players.settings(ADA), last_game(1));

        let latest = players.settings_to_save(ADA).unwrap();
        players.mark_settings_saved(ADA, latest);
        players.adopt_settings(ADA, last_game(2));
        assert_eq!(players.settings(ADA), last_game(2));
    }

    fn log_in(
        core: &Core,
        player: PlayerId,
        name: &str,
        registration: Registration,
    ) -> Option<SessionId> {
        let profile = Profile {
            name: name.parse().unwrap(),
            private: false,
        };
        let arrival = Arrival {
            player,
            profile,
            settings: PlayerSettings::default(),
            registration,
            keys_taken_away: 0,
        };
        let new = NewSession {
            credential: key(player),
            address: [127, 0, 0, 1].into(),
            waker: &Arc::default(),
        };
        Some(core.log_in(new, Some(arrival), Timestamp(0)).ok()?.0)
    }

    #[test]
    fn a_visitors_name_is_reserved_until_they_are_stored_or_gone() {
        let core = Core::for_tests();
        let directory = core.lock().directory.clone();
        let ada = log_in(&core, ADA, "ada", Registration::Visitor).unwrap();
        assert_eq!(log_in(&core, BOB, "ADA", Registration::Visitor), None);

        core.log_out(ada, ADA);
        assert_eq!(core.online_with(&key(ADA)), None);
        log_in(&core, BOB, "ADA", Registration::Visitor).unwrap();
        assert_eq!(directory.reserver_of(&NameSkeleton::of("ada")), Some(BOB));
        core.apply(
            Event::Profile {
                player: BOB,
                profile: directory.visible(BOB).unwrap(),
            },
            Timestamp(0),
        );
        assert_eq!(directory.reserver_of(&NameSkeleton::of("ada")), None);
    }

    #[test]
    fn a_reload_keeps_those_who_are_online() {
        let core = Core::for_tests();
        let directory = core.lock().directory.clone();
        let reload = || {
            directory.reload(
                IdMap::default(),
                core.lock().players.online(),
                &[],
                Default::default(),
            )
        };
        log_in(&core, ADA, "ada", Registration::Visitor).unwrap();
        log_in(&core, BOB, "bob", Registration::Stored).unwrap();
        reload();
        assert_eq!(directory.name_even_if_banned(ADA).as_str(), "ada");
        assert_eq!(directory.name_even_if_banned(BOB).as_str(), "bob");
        core.lock().players.go_offline(BOB);
        reload();
        assert!(!directory.exists(BOB));
    }
}
