//! Who is on a server, as it tells the other servers of its site.

use std::net::IpAddr;

use super::id::{PlayerId, ServerId};
use super::leaderboard::RankedScore;
use super::name::Name;
use super::time::{Millis, SECOND, Timestamp};
use super::topic::Topic;

/// A server that has not written to the database for this long is taken to be dead.
pub(crate) const LEASE_LENGTH: Millis = 7 * SECOND;

/// How a server's lease stands, by the database's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ServerLease {
    Held,
    Expired,
    /// The server has shut down.
    GivenUp,
}

/// What a server tells the others each second. Each one makes up for any that were lost.
#[derive(Clone, Debug, Default)]
pub(crate) struct Presence {
    /// The fingerprint of its host key. Players' clients refuse a server whose key differs.
    pub host_key: String,
    pub players: usize,
    /// How many games anyone could watch there, up to what a screen lists.
    pub live_games: usize,
    /// The topics that its sessions follow, and how many people follow each.
    pub following: Vec<(Topic, usize)>,
    /// Some of the games in play there that stand on a leaderboard.
    pub scores: Vec<RankedScore>,
}

/// A session that is playing: a line of `admin who`.
#[derive(Clone, Debug)]
pub(crate) struct RosterEntry {
    pub player: PlayerId,
    pub name: Name,
    pub address: IpAddr,
    pub since: Timestamp,
    pub server: ServerId,
}
