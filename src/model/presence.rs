//! Who is on a server, as it tells the other servers of its site.

use std::net::IpAddr;

use serde::{Deserialize, Serialize};

use super::id::{PlayerId, ServerId};
use super::name::Name;
use super::time::{Millis, SECOND, Timestamp};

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

/// A session that is playing: a line of `admin who`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct RosterEntry {
    pub player: PlayerId,
    pub name: Name,
    pub address: IpAddr,
    pub since: Timestamp,
    pub server: ServerId,
}
