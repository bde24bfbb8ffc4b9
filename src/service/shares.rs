//! Sharing something that is bounded, such as the coach's queue, fairly among addresses.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;

use ipnet::IpNet;
use parking_lot::Mutex;

use crate::model::moderation::network_of;

/// A capacity that addresses share. An address gets more only while it holds less than is still
/// free. So one address gets about half, the next a quarter, and there is room for whoever comes
/// after them.
pub(super) struct Shares(Arc<Mutex<Holdings>>);

struct Holdings {
    free: u64,
    /// What each address holds, with no zeros. Work that has no client's address counts under
    /// `None`.
    held: HashMap<Option<IpNet>, u64>,
}

/// An amount that an address holds. Dropping it gives the amount back.
pub(crate) struct Share {
    holdings: Arc<Mutex<Holdings>>,
    holder: Option<IpNet>,
    amount: u64,
}

impl Shares {
    pub fn new(capacity: u64) -> Shares {
        Shares(Arc::new(Mutex::new(Holdings {
            free: capacity,
            held: HashMap::new(),
        })))
    }

    /// Takes an amount, or returns `None` if there is no room for this address. An amount of 0 is
    /// never refused.
    pub fn take(&self, address: Option<IpAddr>, amount: u64) -> Option<Share> {
        let holder = address.map(network_of);
        if amount > 0 {
            let Holdings { free, held } = &mut *self.0.lock();
            if amount > *free || held.get(&holder).is_some_and(|held| held >= free) {
                return None;
            }
            *free -= amount;
            *held.entry(holder).or_default() += amount;
        }
        Some(Share {
            holdings: self.0.clone(),
            holder,
            amount,
        })
    }
}

impl Share {
    pub(super) fn has_same_holder(&self, other: &Share) -> bool {
        self.holder == other.holder
    }
}

impl Drop for Share {
    fn drop(&mut self) {
        let Holdings { free, held } = &mut *self.holdings.lock();
        *free += self.amount;
        let left = held.remove(&self.holder).unwrap_or(0) - self.amount;
        if left > 0 {
            held.insert(self.holder, left);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_address_gets_half_of_what_the_others_leave() {
        let shares = Shares::new(64);
        let take_all = |address: &str| {
            let address = Some(address.parse().unwrap());
            Vec::from_iter(std::iter::from_fn(|| shares.take(address, 1)))
        };
        let taken = ["2001:db8::1", "2001:db8::2", "192.0.2.1", "192.0.2.2"].map(take_all);
        assert_eq!(taken.each_ref().map(Vec::len), [32, 0, 16, 8]);
        assert!(shares.take(None, 9).is_none());
        assert!(shares.take("2001:db8::1".parse().ok(), 0).is_some());
        drop(taken);
        assert!(shares.0.lock().held.is_empty());
        assert!(shares.take(None, 64).is_some());
    }
}
