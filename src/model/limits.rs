//! Counters for limits: rates, open connections and people.

use std::collections::HashMap;
use std::hash::Hash;
use std::net::IpAddr;

use ipnet::IpNet;

use super::id::{IdMap, PlayerId};
use super::moderation::network_of;
use super::time::{Millis, Timestamp};

/// More addresses than this in one period are a flood, and new ones are refused.
const MAX_TRACKED: usize = 200_000;
const MICROS: i64 = 1000;

/// A number of uses in a period. A count of 0 means no limit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rate {
    pub count: u32,
    pub per: Millis,
}

impl Rate {
    /// Returns how long one use takes to come back. The count must not be 0.
    fn micros_each(self) -> i64 {
        self.per * MICROS / i64::from(self.count)
    }
}

/// One client's allowance, kept as the time at which it would be full again.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct RateLimiter {
    full_at_micros: i64,
}

impl RateLimiter {
    /// Takes one use, or returns the time at which one can be taken.
    pub fn take(&mut self, rate: Rate, now: Timestamp) -> Result<(), Timestamp> {
        if rate.count == 0 {
            return Ok(());
        }
        let now_micros = now.0 * MICROS;
        let period = rate.per * MICROS;
        self.full_at_micros = self.full_at_micros.max(now_micros);
        let after_taking = self.full_at_micros + rate.micros_each();
        let too_early_by = after_taking - period - now_micros;
        if too_early_by > 0 {
            return Err(now + (too_early_by + MICROS - 1) / MICROS);
        }
        self.full_at_micros = after_taking;
        Ok(())
    }
}

/// An allowance for each of many clients.
pub(crate) struct RateLimiters<K>(HashMap<K, RateLimiter>);

impl<K> Default for RateLimiters<K> {
    fn default() -> Self {
        RateLimiters(HashMap::new())
    }
}

impl<K: Hash + Eq> RateLimiters<K> {
    pub fn take(&mut self, client: K, rate: Rate, now: Timestamp) -> Result<(), Timestamp> {
        if rate.count == 0 {
            return Ok(());
        }
        if self.0.len() >= MAX_TRACKED && !self.0.contains_key(&client) {
            return Err(now + rate.per);
        }
        self.0.entry(client).or_default().take(rate, now)
    }

    /// Undoes one [`RateLimiters::take`].
    pub fn give_back(&mut self, client: &K, rate: Rate) {
        if let Some(allowance) = self.0.get_mut(client).filter(|_| rate.count > 0) {
            allowance.full_at_micros -= rate.micros_each();
        }
    }

    /// Forgets clients whose allowance is full again.
    pub fn drop_expired(&mut self, now: Timestamp) {
        self.0
            .retain(|_, allowance| allowance.full_at_micros > now.0 * MICROS);
    }
}

/// Limits on open connections, in which 0 means no limit.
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

/// The open connections, in which an IPv6 /64 counts as one address. `total` is the sum of
/// `by_network`, which has no zeros.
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

/// How many times each player is present. It holds no zeros.
#[derive(Clone, Default)]
pub(crate) struct HeadCount(IdMap<PlayerId, u32>);

impl HeadCount {
    pub fn add(&mut self, player: PlayerId) {
        *self.0.entry(player).or_default() += 1;
    }

    pub fn remove(&mut self, player: PlayerId) {
        if let Some(times @ 2..) = self.0.remove(&player) {
            self.0.insert(player, times - 1);
        }
    }

    pub fn contains(&self, player: PlayerId) -> bool {
        self.0.contains_key(&player)
    }

    pub fn people(&self) -> usize {
        self.0.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_passes_and_the_rest_waits_its_turn() {
        let rate = Rate {
            count: 100,
            per: 1000,
        };
        let now = Timestamp(5000);
        let mut allowance = RateLimiter::default();
        assert_eq!(
            (0..150)
                .filter(|_| allowance.take(rate, now).is_ok())
                .count(),
            100
        );
        assert_eq!(allowance.take(rate, now + 9), Err(now + 10));
        assert_eq!(allowance.take(rate, now + 10), Ok(()));
        assert_eq!(allowance.take(rate, now + 10), Err(now + 20));
    }
}
