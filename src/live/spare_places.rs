//! Places beyond the limits, in which a client who would be refused can show an admin's key.

use std::net::IpAddr;
use std::sync::Arc;

use ipnet::IpNet;

use super::waker::Waker;
use crate::model::ban::network_of;
use crate::model::rate::{Rate, RateLimiter, RateLimiters};
use crate::model::time::{SECOND, Timestamp};

const MAX_LOGGING_IN: usize = 32;
const MAX_HELD: usize = 8;
/// Each try costs a key exchange.
const TRIES_IN_ALL: Rate = Rate {
    count: 200,
    per: SECOND,
};
const TRIES_PER_ADDRESS: Rate = Rate {
    count: 100,
    per: 5 * SECOND,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SparePlaceId(u64);

struct SpareLogin {
    id: SparePlaceId,
    network: IpNet,
    /// Is woken if the place is given to another.
    waker: Arc<Waker>,
}

/// Only an admin can keep a place. Anyone else loses theirs to a newcomer.
#[derive(Default)]
pub(crate) struct SparePlaces {
    /// Oldest first.
    logging_in: Vec<SpareLogin>,
    held: Vec<SparePlaceId>,
    all_tries: RateLimiter,
    tries_by_network: RateLimiters<IpNet>,
    last_id: u64,
}

impl SparePlaces {
    /// A place to log in from, and whoever has lost theirs for it. `None` past the rate limits.
    pub fn take(
        &mut self,
        address: IpAddr,
        waker: Arc<Waker>,
        now: Timestamp,
    ) -> Option<(SparePlaceId, Option<Arc<Waker>>)> {
        let network = network_of(address);
        self.tries_by_network
            .take(network, TRIES_PER_ADDRESS, now)
            .ok()?;
        self.all_tries.take(TRIES_IN_ALL, now).ok()?;
        self.last_id += 1;
        let id = SparePlaceId(self.last_id);
        self.logging_in.push(SpareLogin { id, network, waker });
        let is_full = self.logging_in.len() > MAX_LOGGING_IN;
        Some((id, if is_full { self.evict() } else { None }))
    }

    /// Takes the oldest place of the address that has most, so that a flood displaces only itself.
    fn evict(&mut self) -> Option<Arc<Waker>> {
        let places_of = |login: &SpareLogin| {
            let all = self.logging_in.iter();
            all.filter(|other| other.network == login.network).count()
        };
        let most = self.logging_in.iter().map(places_of).max()?;
        let mut logins = self.logging_in.iter();
        let index = logins.position(|login| places_of(login) == most)?;
        Some(self.logging_in.remove(index).waker)
    }

    /// Lets an admin keep their place. False if they have lost it, or admins hold too many.
    pub fn hold(&mut self, id: SparePlaceId) -> bool {
        let index = self.logging_in.iter().position(|login| login.id == id);
        let Some(index) = index.filter(|_| self.held.len() < MAX_HELD) else {
            return false;
        };
        self.logging_in.remove(index);
        self.held.push(id);
        true
    }

    pub fn is_held(&self, id: SparePlaceId) -> bool {
        self.held.contains(&id)
    }

    pub fn release(&mut self, id: SparePlaceId) {
        self.logging_in.retain(|login| login.id != id);
        self.held.retain(|&held| held != id);
    }

    pub fn drop_expired(&mut self, now: Timestamp) {
        self.tries_by_network.drop_expired(now);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn take(places: &mut SparePlaces, host: u8) -> Option<SparePlaceId> {
        let taken = places.take([192, 0, 2, host].into(), Arc::default(), Timestamp(0));
        taken.map(|(id, _)| id)
    }

    #[test]
    fn a_flood_displaces_only_itself_and_is_soon_refused() {
        let mut places = SparePlaces::default();
        let admin = take(&mut places, 1).unwrap();
        let flood: Vec<_> = std::iter::from_fn(|| take(&mut places, 2)).collect();
        assert_eq!(flood.len(), TRIES_PER_ADDRESS.count as usize);
        assert_eq!(places.logging_in.len(), MAX_LOGGING_IN);
        assert!(!places.hold(flood[0]));
        assert!(places.hold(admin));
        assert!(take(&mut places, 1).is_some());
    }

    #[test]
    fn admins_hold_only_a_few() {
        let mut places = SparePlaces::default();
        let ids = [(); MAX_HELD + 1].map(|()| take(&mut places, 1).unwrap());
        assert_eq!(ids.iter().position(|&id| !places.hold(id)), Some(MAX_HELD));
        places.release(ids[0]);
        assert!(places.hold(ids[MAX_HELD]));
    }
}
