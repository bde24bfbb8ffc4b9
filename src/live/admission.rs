//! The limits on connections, and the rate limits by address and by player.

use std::net::IpAddr;
use std::sync::Arc;

use ipnet::IpNet;

use super::waker::Waker;
use crate::config::Limits;
use crate::model::id::PlayerId;
use crate::model::limits::{
    ConnectionCounts, ConnectionLimits, NoRoom, Rate, RateLimiter, RateLimiters,
};
use crate::model::moderation::network_of;
use crate::model::time::{DAY, HOUR, MINUTE, SECOND, Timestamp};

/// The limit on an address's new sessions, without which a looping script would fill the processor
/// and the log. The period is short, since a period's worth may come at once.
const SESSIONS: Rate = Rate {
    count: 20,
    per: SECOND / 5,
};
/// The limit on a player's invitations, each of which puts a line on another player's screen.
const INVITATIONS: Rate = Rate {
    count: 5,
    per: MINUTE,
};
/// The limit on a player's changes. Renames and lobby changes each take a transaction, and each new
/// game is stored for ever.
const CHANGES: Rate = Rate {
    count: 120,
    per: MINUTE,
};

/// What an address may do only so often.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum RateLimited {
    Login,
    NewPlayer,
    BotMove,
    Hint,
    WrongCode,
    Session,
    NewGameInMinute,
    NewGameInDay,
}

impl RateLimited {
    fn rate(self, limits: &Limits) -> Rate {
        match self {
            RateLimited::Login => Rate {
                count: limits.logins_per_minute_per_ip,
                per: MINUTE,
            },
            RateLimited::NewPlayer => Rate {
                count: limits.new_players_per_hour_per_ip,
                per: HOUR,
            },
            RateLimited::BotMove => Rate {
                count: limits.bot_moves_per_second,
                per: SECOND,
            },
            RateLimited::Hint => Rate {
                count: limits.hints_per_minute_per_ip,
                per: MINUTE,
            },
            // A code is 50 bits, so the default leaves no chance of a lucky guess.
            RateLimited::WrongCode => Rate {
                count: limits.wrong_codes_per_ip,
                per: 10 * MINUTE,
            },
            RateLimited::Session => SESSIONS,
            // These two grow with the number of people that an address may bring.
            RateLimited::NewGameInMinute => Rate {
                count: limits.connections_per_ip.saturating_mul(2),
                per: MINUTE,
            },
            RateLimited::NewGameInDay => Rate {
                count: limits.connections_per_ip.saturating_mul(100),
                per: DAY,
            },
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum ConnectError {
    ServerFull,
    AddressFull,
    TooManyLogins,
}

/// The counts of what each address and each player uses. An IPv6 /64 is one address, and what is
/// refused is not counted.
#[derive(Default)]
pub(crate) struct Admission {
    connections: ConnectionCounts,
    address_rates: RateLimiters<(RateLimited, IpNet)>,
    change_rates: RateLimiters<PlayerId>,
    invitation_rates: RateLimiters<PlayerId>,
}

impl Admission {
    pub fn connections(&self) -> u32 {
        self.connections.total()
    }

    pub fn connect(
        &mut self,
        address: IpAddr,
        limits: &Limits,
        now: Timestamp,
    ) -> Result<(), ConnectError> {
        let bounds = ConnectionLimits {
            total: limits.connections,
            per_address: limits.connections_per_ip,
        };
        match self.connections.check_room(address, bounds) {
            Ok(()) => {}
            Err(NoRoom::OnServer) => return Err(ConnectError::ServerFull),
            Err(NoRoom::ForAddress) => return Err(ConnectError::AddressFull),
        }
        if self
            .count(RateLimited::Login, address, limits, now)
            .is_err()
        {
            return Err(ConnectError::TooManyLogins);
        }
        self.connections.add(address);
        Ok(())
    }

    pub fn disconnect(&mut self, address: IpAddr) {
        self.connections.remove(address);
    }

    /// Counts one use. Past the limit, it returns the time at which there will be room.
    pub fn count(
        &mut self,
        what: RateLimited,
        address: IpAddr,
        limits: &Limits,
        now: Timestamp,
    ) -> Result<(), Timestamp> {
        self.address_rates
            .take((what, network_of(address)), what.rate(limits), now)
    }

    /// Undoes one [`Admission::count`].
    pub fn uncount(&mut self, what: RateLimited, address: IpAddr, limits: &Limits) {
        self.address_rates
            .give_back(&(what, network_of(address)), what.rate(limits));
    }

    /// Counts a game or a race that will be stored for ever.
    pub fn count_new_game(
        &mut self,
        address: IpAddr,
        limits: &Limits,
        now: Timestamp,
    ) -> Result<(), Timestamp> {
        self.count(RateLimited::NewGameInMinute, address, limits, now)?;
        self.count(RateLimited::NewGameInDay, address, limits, now)
            .inspect_err(|_| self.uncount(RateLimited::NewGameInMinute, address, limits))
    }

    /// Undoes one [`Admission::count_new_game`].
    pub fn uncount_new_game(&mut self, address: IpAddr, limits: &Limits) {
        self.uncount(RateLimited::NewGameInMinute, address, limits);
        self.uncount(RateLimited::NewGameInDay, address, limits);
    }

    /// Counts a rename, a lobby change, a new game or the like.
    pub fn count_change(&mut self, player: PlayerId, now: Timestamp) -> Result<(), Timestamp> {
        self.change_rates.take(player, CHANGES, now)
    }

    pub fn count_invitation(&mut self, player: PlayerId, now: Timestamp) -> Result<(), Timestamp> {
        self.invitation_rates.take(player, INVITATIONS, now)
    }

    /// Drops the entries that no longer limit anyone.
    pub fn drop_expired(&mut self, now: Timestamp) {
        self.address_rates.drop_expired(now);
        self.change_rates.drop_expired(now);
        self.invitation_rates.drop_expired(now);
    }
}

const MAX_LOGGING_IN: usize = 32;
const MAX_HELD: usize = 8;
/// The limit on all tries at a spare place, each of which costs a key exchange.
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
    /// This is woken if the place is given to another.
    waker: Arc<Waker>,
}

/// The places in which a refused client may still log in as an admin. Only an admin can keep a
/// place, and anyone else loses theirs to a newcomer.
#[derive(Default)]
pub(crate) struct SparePlaces {
    /// The clients who are logging in, oldest first.
    logging_in: Vec<SpareLogin>,
    held: Vec<SparePlaceId>,
    all_tries: RateLimiter,
    tries_by_network: RateLimiters<IpNet>,
    last_id: u64,
}

impl SparePlaces {
    /// Returns a place to log in from, and whoever has lost theirs for it. Past the rate limits, it
    /// returns `None`.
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

    /// Frees the oldest place of the address that has most, so that a flood displaces only itself.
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

    /// Lets an admin keep their place. Returns false if they have lost it, or if admins hold too
    /// many.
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

    #[test]
    fn each_limit_refuses_in_its_turn_and_a_disconnect_makes_room() {
        let limits = Limits {
            connections: 3,
            connections_per_ip: 2,
            logins_per_minute_per_ip: 3,
            ..Limits::default()
        };
        let [home, same_network, other] =
            ["2001:db8::1", "2001:db8::2", "192.0.2.1"].map(|text| text.parse::<IpAddr>().unwrap());
        let mut admission = Admission::default();
        let connect =
            |admission: &mut Admission, address| admission.connect(address, &limits, Timestamp(0));

        assert_eq!(connect(&mut admission, home), Ok(()));
        assert_eq!(connect(&mut admission, same_network), Ok(()));
        assert_eq!(
            connect(&mut admission, home),
            Err(ConnectError::AddressFull)
        );
        assert_eq!(connect(&mut admission, other), Ok(()));
        assert_eq!(
            connect(&mut admission, other),
            Err(ConnectError::ServerFull)
        );

        admission.disconnect(home);
        assert_eq!(connect(&mut admission, home), Ok(()));
        admission.disconnect(home);
        assert_eq!(
            connect(&mut admission, home),
            Err(ConnectError::TooManyLogins)
        );
        assert_eq!(admission.connections(), 2);
    }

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
