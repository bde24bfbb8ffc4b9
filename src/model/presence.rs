//! Who is on a server, as it tells the other servers of its site.

use std::net::IpAddr;

use serde::{Deserialize, Serialize};

use super::id::{PlayerId, ServerId};
use super::name::Name;
use super::player::WatchTarget;
use super::time::{Millis, SECOND, Timestamp};

/// A server that is silent for this long is taken to be dead.
pub(crate) const MAX_SILENCE: Millis = 7 * SECOND;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Presence {
    /// The fingerprint of its host key. Players' clients refuse a server whose key differs.
    pub host_key: String,
    pub players: usize,
    /// How many of its sessions watch each target.
    pub watchers: Vec<(WatchTarget, usize)>,
}

/// A session that is playing: a line of `admin who`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct RosterEntry {
    pub player: PlayerId,
    pub name: Name,
    pub address: IpAddr,
    pub since: Timestamp,
    pub server: ServerId,
}
