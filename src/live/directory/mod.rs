//! The directory: names, bans, members, the site's own state and the operator's settings.
//!
//! It decides who may come in and what a viewer may see. Use cases only read it. Changes come
//! through the core, which also ends the sessions and drops the ranks that a change concerns.

pub(super) mod settings;

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;

use parking_lot::RwLock;

use self::settings::{CurrentSettings, ServerSettings};
use crate::model::accounts::{Credential, DisconnectReason, Name, NameSkeleton, Profile};
use crate::model::id::{IdMap, PlayerId};
use crate::model::moderation::{AdminReason, Ban, BanTarget, Bans, MemberKind, Membership};
use crate::model::play::GameRecord;
use crate::model::races::Room;
use crate::model::site::{Announcement, PinnedLine, SiteState, StoredSiteState};
use crate::model::time::Timestamp;

pub(crate) struct Directory(RwLock<Entries>);

/// `profiles` has every stored player, and the players online here who are not stored yet. The names
/// of those are in `reserved_names`.
struct Entries {
    profiles: IdMap<PlayerId, Profile>,
    reserved_names: ReservedNames,
    bans: Bans,
    /// A copy of the stored memberships, so that a member gets in while the database is away.
    memberships: HashMap<Credential, Membership>,
    site: Arc<SiteState>,
    announcements: Announcements,
    settings: CurrentSettings,
}

/// Why a viewer is not shown something.
pub(crate) enum Hidden {
    /// Its player is banned or erased, and so does not exist for anyone but admins.
    Player,
    TodaysDaily,
    Private(Name),
    NotPlaying(Name),
    /// An admin has hidden the room.
    Room,
    RoomNameForbidden,
}

/// Someone whom a members' site does not let in.
pub(crate) enum Stranger {
    Unknown,
    Revoked(AdminReason),
}

impl From<Stranger> for DisconnectReason {
    fn from(stranger: Stranger) -> DisconnectReason {
        DisconnectReason::NotMember(match stranger {
            Stranger::Unknown => AdminReason::default(),
            Stranger::Revoked(reason) => reason,
        })
    }
}

/// Players, and what a viewer may see of them. A `viewer` of `None` is the public.
impl Directory {
    pub fn new(settings: ServerSettings) -> Directory {
        Directory(RwLock::new(Entries {
            profiles: IdMap::default(),
            reserved_names: ReservedNames::default(),
            bans: Bans::default(),
            memberships: HashMap::new(),
            site: Arc::default(),
            announcements: Announcements::default(),
            settings: CurrentSettings::new(settings),
        }))
    }

    /// Returns the profile of a player whom others may see: one who exists and is not banned.
    pub fn visible(&self, player: PlayerId) -> Option<Profile> {
        let entries = self.0.read();
        let profile = entries.profiles.get(&player);
        profile
            .filter(|_| entries.bans.on_player(player).is_none())
            .cloned()
    }

    /// Returns a profile for an admin, for its own player, or for a list that must keep its rows.
    /// A player who has just been erased is called `?`.
    pub fn profile_even_if_banned(&self, player: PlayerId) -> Profile {
        self.0
            .read()
            .profiles
            .get(&player)
            .cloned()
            .unwrap_or_default()
    }

    pub fn name_even_if_banned(&self, player: PlayerId) -> Name {
        self.profile_even_if_banned(player).name
    }

    pub fn exists(&self, player: PlayerId) -> bool {
        self.0.read().profiles.contains_key(&player)
    }

    pub fn player_count(&self) -> usize {
        self.0.read().profiles.len()
    }

    /// Finds the player who is not stored yet and whose name looks like this.
    pub fn reserver_of(&self, skeleton: &NameSkeleton) -> Option<PlayerId> {
        self.0.read().reserved_names.owner(skeleton)
    }

    /// Checks that the viewer may see what a player is playing now, and returns the player's name.
    pub fn check_live_play(
        &self,
        viewer: Option<PlayerId>,
        player: PlayerId,
    ) -> Result<Name, Hidden> {
        let Profile { name, private } = self.visible(player).ok_or(Hidden::Player)?;
        match private && viewer != Some(player) {
            true => Err(Hidden::Private(name)),
            false => Ok(name),
        }
    }

    /// Checks that the viewer may see a game's board and moves.
    pub fn check_game(
        &self,
        viewer: Option<PlayerId>,
        record: &GameRecord,
        now: Timestamp,
    ) -> Result<(), Hidden> {
        match self.check_live_play(viewer, record.player) {
            Err(Hidden::Player) => Err(Hidden::Player),
            _ if record.is_others_daily(viewer, now) => Err(Hidden::TodaysDaily),
            _ if record.is_over(now) => Ok(()),
            checked => checked.map(drop),
        }
    }

    /// Checks that a room may be entered and named.
    pub fn check_room(&self, room: &Room) -> Result<(), Hidden> {
        if self.settings().forbids(&room.to_string()) {
            return Err(Hidden::RoomNameForbidden);
        }
        match self.is_room_hidden(room) {
            true => Err(Hidden::Room),
            false => Ok(()),
        }
    }

    pub fn is_room_hidden(&self, room: &Room) -> bool {
        self.0.read().site.hidden_rooms.contains(room)
    }
}

/// Who may come in.
impl Directory {
    /// Checks that a client is a member, even on a site that is open to all. An admin always is, a
    /// revoked key is not, and any other key is if it was admitted or is in the members' file.
    pub fn check_member(&self, credential: &Credential, address: IpAddr) -> Result<(), Stranger> {
        let settings = self.settings();
        let membership = self.0.read().memberships.get(credential).cloned();
        let is_admin = settings.is_admin(credential, address);
        let is_in_file = settings.members_in_file().allows(credential, address);
        match (
            MemberKind::of(is_admin, membership.as_ref(), is_in_file),
            membership,
        ) {
            (Some(_), _) => Ok(()),
            (None, Some(Membership::Revoked(reason))) => Err(Stranger::Revoked(reason)),
            (None, _) => Err(Stranger::Unknown),
        }
    }

    /// Checks that the site is open to all, or that the client is a member.
    pub fn check_access(&self, credential: &Credential, address: IpAddr) -> Result<(), Stranger> {
        match self.settings().is_members_only() {
            true => self.check_member(credential, address),
            false => Ok(()),
        }
    }

    /// Finds the ban that keeps a client out. A ban on an address spares admins.
    pub fn ban_on_client(
        &self,
        player: PlayerId,
        credential: &Credential,
        address: IpAddr,
    ) -> Option<Ban> {
        let is_admin = self.settings().is_admin(credential, address);
        let bans = &self.0.read().bans;
        let on_address = bans.on_address(address).filter(|_| !is_admin);
        let ban = bans.on_player(player).or(bans.on_key(credential));
        ban.or(on_address.map(|(_, ban)| ban)).cloned()
    }

    /// Finds the ban on the widest range that holds the address.
    pub fn ban_on_address(&self, address: IpAddr) -> Option<(BanTarget, Ban)> {
        let entries = self.0.read();
        let (range, ban) = entries.bans.on_address(address)?;
        Some((range.clone(), ban.clone()))
    }

    pub fn ban_on(&self, target: &BanTarget) -> Option<Ban> {
        self.0.read().bans.get(target).cloned()
    }

    pub fn banned_players(&self) -> Vec<PlayerId> {
        self.0.read().bans.players()
    }

    /// Lists the bans on players, then those on keys, and then those on ranges.
    pub fn bans(&self) -> Vec<(BanTarget, Ban)> {
        self.0.read().bans.all()
    }
}

/// The site and its settings.
impl Directory {
    pub fn settings(&self) -> Arc<ServerSettings> {
        self.0.read().settings.snapshot()
    }

    pub fn site(&self) -> Arc<SiteState> {
        self.0.read().site.clone()
    }

    /// Returns the latest announcement and the latest pinned line. Either may have expired.
    pub fn announcements(&self) -> (Option<Announcement>, PinnedLine) {
        let Announcements { latest, pinned } = &self.0.read().announcements;
        (latest.clone(), pinned.clone())
    }

    /// Returns whether the site is for members, if the database has yet to be told.
    pub fn unsaved_access(&self) -> Option<bool> {
        self.0.read().settings.unsaved_access()
    }
}

/// Changes, which only the core makes.
impl Directory {
    /// Adds a player who is logging in. Returns false if the player is not stored, and another such
    /// player has taken their name in the meantime.
    pub(super) fn add_player(&self, player: PlayerId, profile: Profile, is_stored: bool) -> bool {
        let mut entries = self.0.write();
        if !is_stored && !entries.reserved_names.reserve(&profile.name, player) {
            return false;
        }
        entries.profiles.entry(player).or_insert(profile);
        true
    }

    /// Replaces a profile with the one that is now stored, or erases it. Returns the old one.
    pub(super) fn set_profile(
        &self,
        player: PlayerId,
        profile: Option<Profile>,
    ) -> Option<Profile> {
        let mut entries = self.0.write();
        let old = match profile {
            Some(profile) => entries.profiles.insert(player, profile),
            None => entries.profiles.remove(&player),
        }?;
        entries.reserved_names.release(&old.name, player);
        Some(old)
    }

    /// Replaces all that comes from the database. `online` lists the players here, and whether each is
    /// stored. Those who are not stored yet, or whom the database has lost, keep their profiles.
    pub(super) fn reload(
        &self,
        mut profiles: IdMap<PlayerId, Profile>,
        online: impl Iterator<Item = (PlayerId, bool)>,
        bans: &[(BanTarget, Ban)],
        memberships: HashMap<Credential, Membership>,
    ) {
        let mut entries = self.0.write();
        for (player, is_stored) in online {
            if !is_stored || !profiles.contains_key(&player) {
                profiles.extend(entries.profiles.remove_entry(&player));
            }
        }
        entries.profiles = profiles;
        entries.bans = Bans::default();
        for (target, ban) in bans {
            entries.bans.insert(target.clone(), ban.clone());
        }
        entries.memberships = memberships;
    }

    pub(super) fn set_ban(&self, target: &BanTarget, ban: Option<Ban>) {
        let bans = &mut self.0.write().bans;
        match ban {
            Some(ban) => bans.insert(target.clone(), ban),
            None => bans.remove(target),
        }
    }

    pub(super) fn first_ended_ban(&self, now: Timestamp) -> Option<BanTarget> {
        self.0.read().bans.first_ended(now)
    }

    pub(super) fn set_membership(&self, credential: Credential, membership: Option<Membership>) {
        let memberships = &mut self.0.write().memberships;
        match membership {
            Some(membership) => memberships.insert(credential, membership),
            None => memberships.remove(&credential),
        };
    }

    pub(super) fn set_site(&self, site: StoredSiteState) {
        let mut entries = self.0.write();
        entries.settings.learn_access(site.is_members_only);
        entries.announcements.pin(site.pinned);
        entries.site = Arc::new(site.state);
    }

    /// Has the next save store the operator's choice of access, if the database says otherwise.
    pub(super) fn remember_written_access(&self) {
        self.0.write().settings.remember_written_access();
    }

    pub(super) fn mark_access_saved(&self, is_members_only: bool) {
        self.0.write().settings.mark_access_saved(is_members_only);
    }

    pub(super) fn set_settings(&self, settings: &ServerSettings) {
        self.0.write().settings.replace(settings);
    }

    pub(super) fn announce(&self, announcement: Announcement) {
        self.0.write().announcements.announce(announcement);
    }

    pub(super) fn pin(&self, line: PinnedLine) {
        self.0.write().announcements.pin(line);
    }
}

/// Both forms of each name's skeleton, with the player who has it.
#[derive(Default)]
struct ReservedNames(HashMap<String, PlayerId>);

impl ReservedNames {
    pub fn owner(&self, skeleton: &NameSkeleton) -> Option<PlayerId> {
        let owner = self
            .0
            .get(&skeleton.upper)
            .or_else(|| self.0.get(&skeleton.lower));
        owner.copied()
    }

    /// Returns false if a name that looks the same is reserved already.
    pub fn reserve(&mut self, name: &Name, player: PlayerId) -> bool {
        let skeleton = name.skeleton();
        let is_free = self.owner(&skeleton).is_none();
        if is_free {
            self.0
                .extend([(skeleton.upper, player), (skeleton.lower, player)]);
        }
        is_free
    }

    /// Frees a name, unless another player has reserved it.
    pub fn release(&mut self, name: &Name, player: PlayerId) {
        let NameSkeleton { upper, lower } = name.skeleton();
        for form in [upper, lower] {
            if self.0.get(&form) == Some(&player) {
                self.0.remove(&form);
            }
        }
    }
}

/// What admins have announced and pinned. Each line may arrive twice and in any order, by the bus and
/// by the database, so the one that was made last stays.
#[derive(Default)]
struct Announcements {
    latest: Option<Announcement>,
    pinned: PinnedLine,
}

impl Announcements {
    pub fn announce(&mut self, announcement: Announcement) {
        let is_older = |latest: &Announcement| latest.until <= announcement.until;
        if self.latest.as_ref().is_none_or(is_older) {
            self.latest = Some(announcement);
        }
    }

    pub fn pin(&mut self, line: PinnedLine) {
        // The text settles a tie, so that all servers agree.
        if (line.made_at, &line.text) > (self.pinned.made_at, &self.pinned.text) {
            self.pinned = line;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_that_comes_late_does_not_undo_its_unpinning() {
        let now = Timestamp(5);
        let mut announcements = Announcements::default();
        let line = |text: &str, made_at| PinnedLine {
            text: text.into(),
            made_at,
            until: None,
        };
        let pinned = line("hello", Timestamp(9));
        announcements.pin(pinned.clone());
        assert!(announcements.pinned.is_shown(now));
        announcements.pin(line("", announcements.pinned.made_at + 1));
        announcements.pin(pinned);
        assert!(!announcements.pinned.is_shown(now));
    }
}
