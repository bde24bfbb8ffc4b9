//! What admins decide: bans, memberships and invitations, and the log of their actions.

use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;
use std::str::FromStr;
use std::sync::Arc;

use ipnet::IpNet;
use serde::{Deserialize, Deserializer, Serialize};

use super::accounts::{Credential, Name};
use super::id::{BadId, InvitationId, LogEntryId, PlayerId};
use super::plain_text::{TextError, plain_line, safe_to_show};
use super::time::Timestamp;

const MAX_WIDTH: usize = 200;

/// Why an admin did something, as one line that is safe to show. An admin need not give a reason.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct AdminReason(Option<Arc<str>>);

impl FromStr for AdminReason {
    type Err = TextError;

    fn from_str(text: &str) -> Result<AdminReason, TextError> {
        Ok(AdminReason::stored(&plain_line(text, MAX_WIDTH)?))
    }
}

impl AdminReason {
    /// Reads a reason that [`AdminReason::as_str`] has written.
    pub fn stored(text: &str) -> AdminReason {
        AdminReason((!text.is_empty()).then(|| safe_to_show(text).into()))
    }

    pub fn is_none(&self) -> bool {
        self.0.is_none()
    }

    pub fn text(&self) -> Option<&str> {
        self.0.as_deref()
    }

    /// Returns the reason, or an empty string if there is none.
    pub fn as_str(&self) -> &str {
        self.text().unwrap_or_default()
    }
}

impl<'de> Deserialize<'de> for AdminReason {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<AdminReason, D::Error> {
        Ok(AdminReason::stored(
            &Option::<String>::deserialize(from)?.unwrap_or_default(),
        ))
    }
}

/// What an admin did. It is kept as words, since it outlives what it names.
#[derive(Clone, Debug)]
pub(crate) struct AdminAction {
    /// The word after `admin`.
    pub command: String,
    /// The target as the command would take it: a name, a range or a game's id.
    pub target: String,
    /// Whatever else the answer said, such as a game's mode and score.
    pub detail: String,
    /// The player whom it was done to.
    pub player: Option<PlayerId>,
    pub reason: AdminReason,
}

impl AdminAction {
    pub fn new(command: &str, target: impl ToString, reason: &AdminReason) -> AdminAction {
        AdminAction {
            command: command.to_owned(),
            target: target.to_string(),
            detail: String::new(),
            player: None,
            reason: reason.clone(),
        }
    }

    pub fn with_detail(self, detail: impl ToString) -> AdminAction {
        AdminAction {
            detail: detail.to_string(),
            ..self
        }
    }

    pub fn done_to(self, player: impl Into<Option<PlayerId>>) -> AdminAction {
        AdminAction {
            player: player.into(),
            ..self
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct LogEntry {
    pub id: LogEntryId,
    pub at: Timestamp,
    /// The name that the admin had then.
    pub admin: String,
    /// The fingerprint of their key. An admin on the server's own host has none.
    pub key: Option<String>,
    pub action: AdminAction,
}

/// Returns what the log calls a player who has been erased.
pub(crate) fn erased_name(player: PlayerId) -> String {
    format!("deleted player {player}")
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum BanTarget {
    Player(PlayerId),
    /// A banned player who is erased leaves their ban on their keys.
    Key(Credential),
    Range(IpNet),
}

impl BanTarget {
    pub fn player(&self) -> Option<PlayerId> {
        match self {
            BanTarget::Player(player) => Some(*player),
            BanTarget::Key(_) | BanTarget::Range(_) => None,
        }
    }

    /// Returns the target as an admin would type it. A name that reads as an address gets `@`
    /// before it.
    pub fn describe(&self, name_of: impl FnOnce(PlayerId) -> Name) -> String {
        match self {
            BanTarget::Range(range) => range.to_string(),
            BanTarget::Key(credential) => credential.label().to_owned(),
            BanTarget::Player(player) => {
                let name = name_of(*player);
                if parse_range(name.as_str()).is_some() {
                    format!("@{name}")
                } else {
                    name.to_string()
                }
            }
        }
    }
}

/// The stored form: a player's id, a credential, or a range.
impl std::fmt::Display for BanTarget {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            BanTarget::Player(player) => player.fmt(f),
            BanTarget::Key(credential) => credential.0.fmt(f),
            BanTarget::Range(range) => range.fmt(f),
        }
    }
}

impl std::str::FromStr for BanTarget {
    type Err = BadId;

    fn from_str(text: &str) -> Result<BanTarget, BadId> {
        match text.parse() {
            Ok(range) => Ok(BanTarget::Range(range)),
            Err(_) if text.contains(':') => Ok(BanTarget::Key(Credential(text.into()))),
            Err(_) => text.parse().map(BanTarget::Player),
        }
    }
}

/// When a ban ends, if it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct BanExpiry(pub Option<Timestamp>);

impl BanExpiry {
    pub fn has_passed(self, now: Timestamp) -> bool {
        self.0.is_some_and(|end| end <= now)
    }

    pub fn is_after(self, other: BanExpiry) -> bool {
        match (self.0, other.0) {
            (Some(own), Some(other)) => own > other,
            (None, Some(_)) => true,
            (_, None) => false,
        }
    }
}

impl std::fmt::Display for BanExpiry {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.0 {
            Some(until) => write!(f, "until {until} UTC"),
            None => f.write_str("until further notice"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Ban {
    #[serde(rename = "until")]
    pub expiry: BanExpiry,
    #[serde(default, skip_serializing_if = "AdminReason::is_none")]
    pub reason: AdminReason,
}

/// Every ban. Ranges have no host bits set, so that they can be looked up. `by_end` indexes the
/// bans that have an end.
#[derive(Debug, Default)]
pub(crate) struct Bans {
    bans: BTreeMap<BanTarget, Ban>,
    by_end: BTreeSet<(Timestamp, BanTarget)>,
}

impl Bans {
    /// Replaces any earlier ban on the target.
    pub fn insert(&mut self, target: BanTarget, ban: Ban) {
        self.remove(&target);
        if let Some(end) = ban.expiry.0 {
            self.by_end.insert((end, target.clone()));
        }
        self.bans.insert(target, ban);
    }

    pub fn remove(&mut self, target: &BanTarget) {
        if let Some(ban) = self.bans.remove(target)
            && let Some(end) = ban.expiry.0
        {
            self.by_end.remove(&(end, target.clone()));
        }
    }

    /// Lists the banned players, without looking at any other ban.
    pub fn players(&self) -> Vec<PlayerId> {
        self.bans.keys().map_while(BanTarget::player).collect()
    }

    /// Lists the bans: players first, then keys, and then ranges.
    pub fn all(&self) -> Vec<(BanTarget, Ban)> {
        self.bans.clone().into_iter().collect()
    }

    pub fn first_ended(&self, now: Timestamp) -> Option<BanTarget> {
        let (end, target) = self.by_end.first()?;
        (*end <= now).then(|| target.clone())
    }

    pub fn get(&self, target: &BanTarget) -> Option<&Ban> {
        self.bans.get(target)
    }

    pub fn on_player(&self, player: PlayerId) -> Option<&Ban> {
        self.bans.get(&BanTarget::Player(player))
    }

    pub fn on_key(&self, credential: &Credential) -> Option<&Ban> {
        self.bans.get(&BanTarget::Key(credential.clone()))
    }

    /// Returns the widest banned range that holds the address, with its ban.
    pub fn on_address(&self, address: IpAddr) -> Option<(&BanTarget, &Ban)> {
        let mut ranges = (0..).map_while(|prefix| IpNet::new(address, prefix).ok());
        ranges.find_map(|range| self.bans.get_key_value(&BanTarget::Range(range.trunc())))
    }
}

/// Reads an address or a range. A bare IPv6 address means its /64.
pub(crate) fn parse_range(text: &str) -> Option<IpNet> {
    text.parse::<IpNet>()
        .map(|range| range.trunc())
        .ok()
        .or_else(|| text.parse().ok().map(network_of))
}

/// Returns what limits count as one address: an IPv4 address, or an IPv6 /64.
pub(crate) fn network_of(address: IpAddr) -> IpNet {
    match address.to_canonical() {
        address @ IpAddr::V4(_) => address.into(),
        address => IpNet::new(address, 64).map_or(address.into(), |network| network.trunc()),
    }
}

/// What admins have decided about one key or pass. It overrides the members file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Membership {
    Admitted,
    Revoked(AdminReason),
}

#[derive(Clone, Debug)]
pub(crate) struct StoredMembership {
    pub credential: Credential,
    pub membership: Membership,
    pub since: Timestamp,
    /// The invitation that the key joined by.
    pub invitation: Option<InvitationId>,
}

impl StoredMembership {
    pub fn is_admitted(&self) -> bool {
        self.membership == Membership::Admitted
    }
}

/// Why a key or a pass is let in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum MemberKind {
    Admin,
    /// The key was admitted by an invitation or by an admin.
    Admitted,
    InFile,
}

impl MemberKind {
    /// Returns why a key is let in, or `None` if it is not.
    pub fn of(
        is_admin: bool,
        membership: Option<&Membership>,
        is_in_file: bool,
    ) -> Option<MemberKind> {
        match membership {
            _ if is_admin => Some(MemberKind::Admin),
            Some(Membership::Revoked(_)) => None,
            Some(Membership::Admitted) => Some(MemberKind::Admitted),
            None => is_in_file.then_some(MemberKind::InFile),
        }
    }
}

/// An invitation to a members' site. Its code is shown once, and only the code's hash is stored.
#[derive(Clone, Debug)]
pub(crate) struct Invitation {
    pub id: InvitationId,
    pub made_at: Timestamp,
    pub expires_at: Timestamp,
    pub uses: u32,
    pub used: u32,
    pub reason: AdminReason,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_is_banned_by_the_widest_range_that_holds_it() {
        let until = |time| BanExpiry(Some(Timestamp(time)));
        let ban = |(range, time)| (BanTarget::Range(parse_range(range).unwrap()), until(time));
        let ranges = [
            ("192.0.2.9/24", 1),
            ("192.0.2.7", 2),
            ("198.51.100.7", 3),
            ("2001:db8::1", 4),
        ];
        let mut bans = Bans::default();
        for (target, expiry) in ranges.map(ban) {
            let reason = AdminReason::default();
            bans.insert(target, Ban { expiry, reason });
        }
        let on = |address: &str| Some(bans.on_address(address.parse().unwrap())?.1.expiry);
        assert_eq!(on("192.0.2.7"), Some(until(1)));
        assert_eq!(on("198.51.100.7"), Some(until(3)));
        assert_eq!(on("2001:db8::ffff"), Some(until(4)));
        assert_eq!(on("198.51.100.8"), None);
    }

    #[test]
    fn an_ipv6_network_counts_once_and_mapped_ipv4_counts_as_ipv4() {
        let network = |text: &str| network_of(text.parse().unwrap()).to_string();
        assert_eq!(network("2001:db8::1:2:3:4"), "2001:db8::/64");
        assert_eq!(network("::ffff:192.0.2.7"), "192.0.2.7/32");
    }
}
