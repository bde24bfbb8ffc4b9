//! Who is kept out.

use std::collections::BTreeMap;
use std::net::IpAddr;

use ipnet::IpNet;
use serde::{Deserialize, Serialize};

use super::id::PlayerId;
use super::time::Timestamp;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum BanTarget {
    Player(PlayerId),
    Range(IpNet),
}

/// When a ban ends, if it does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct BanExpiry(pub Option<Timestamp>);

impl BanExpiry {
    pub fn has_ended(self, now: Timestamp) -> bool {
        self.0.is_some_and(|until| until <= now)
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

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Bans(pub BTreeMap<BanTarget, BanExpiry>);

impl Bans {
    pub fn on_player(&self, player: PlayerId) -> Option<BanExpiry> {
        self.0.get(&BanTarget::Player(player)).copied()
    }

    pub fn on_address(&self, address: IpAddr) -> Option<BanExpiry> {
        let covers =
            |banned: &BanTarget| matches!(banned, BanTarget::Range(range) if range.contains(&address));
        self.0.iter().find(|(banned, _)| covers(banned)).map(|(_, &term)| term)
    }
}

/// Reads an address or a range. A bare IPv6 address means its /64.
pub(crate) fn parse_range(text: &str) -> Option<IpNet> {
    text.parse::<IpNet>().map(|range| range.trunc()).ok().or_else(|| text.parse().ok().map(network_of))
}

/// What limits count as one address: an IPv4 address, or an IPv6 /64.
pub(crate) fn network_of(address: IpAddr) -> IpNet {
    match address.to_canonical() {
        address @ IpAddr::V4(_) => address.into(),
        address => IpNet::new(address, 64).map_or(address.into(), |network| network.trunc()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ipv6_network_counts_once_and_mapped_ipv4_counts_as_ipv4() {
        let network = |text: &str| network_of(text.parse().unwrap()).to_string();
        assert_eq!(network("2001:db8::1:2:3:4"), "2001:db8::/64");
        assert_eq!(network("::ffff:192.0.2.7"), "192.0.2.7/32");
    }
}
