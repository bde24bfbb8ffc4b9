//! Counting open connections, in all and by address.

use std::collections::HashMap;
use std::net::IpAddr;

use ipnet::IpNet;

use super::ban::network_of;

/// 0 is no limit.
#[derive(Clone, Copy)]
pub(crate) struct ConnectionLimits {
    pub total: u32,
    pub per_address: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NoRoom {
    OnServer,
    ForAddress,
}

/// An IPv6 /64 is one address. `total` is the sum of `by_network`, which has no zeros.
#[derive(Default)]
pub(crate) struct ConnectionCounts {
    total: u32,
    by_network: HashMap<IpNet, u32>,
}

impl ConnectionCounts {
    pub fn total(&self) -> u32 {
        self.total
    }

    pub fn check_room(&self, address: IpAddr, limits: ConnectionLimits) -> Result<(), NoRoom> {
        let is_reached = |count, limit| limit != 0 && count >= limit;
        if is_reached(self.total, limits.total) {
            return Err(NoRoom::OnServer);
        }
        let from_network = self.by_network.get(&network_of(address));
        if is_reached(from_network.copied().unwrap_or(0), limits.per_address) {
            return Err(NoRoom::ForAddress);
        }
        Ok(())
    }

    pub fn add(&mut self, address: IpAddr) {
        self.total += 1;
        *self.by_network.entry(network_of(address)).or_default() += 1;
    }

    pub fn remove(&mut self, address: IpAddr) {
        let network = network_of(address);
        let Some(count) = self.by_network.remove(&network) else {
            return;
        };
        self.total -= 1;
        if count > 1 {
            self.by_network.insert(network, count - 1);
        }
    }
}
