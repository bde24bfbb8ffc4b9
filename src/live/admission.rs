//! The limits on connections, and the rate limits by address and by player.

use std::collections::HashMap;
use std::net::IpAddr;

use ipnet::IpNet;

use crate::config::Limits;
use crate::model::ban::network_of;
use crate::model::id::PlayerId;
use crate::model::rate::{Rate, RateLimiters};
use crate::model::time::{HOUR, MINUTE, SECOND, Timestamp};

/// Scripts that ask without pause would otherwise fill the core. The period is short, since a
/// period's worth may come at once.
const COMMANDS: Rate = Rate {
    count: 20,
    per: SECOND / 5,
};
/// Each puts a line on another player's screen.
const INVITATIONS: Rate = Rate {
    count: 5,
    per: MINUTE,
};
/// Renames and lobby changes each take a transaction, and each new game is stored for ever.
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
    Command,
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
            RateLimited::Command => COMMANDS,
        }
    }
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) enum ConnectError {
    ServerFull,
    AddressFull,
    TooManyLogins,
}

/// Counts what each address and each player uses. An IPv6 /64 is one address.
///
/// - `connections` is the sum of `by_network`, which has no zeros.
/// - What is refused is not counted.
#[derive(Default)]
pub(crate) struct Admission {
    connections: u32,
    by_network: HashMap<IpNet, u32>,
    address_rates: RateLimiters<(RateLimited, IpNet)>,
    change_rates: RateLimiters<PlayerId>,
    invitation_rates: RateLimiters<PlayerId>,
}

/// A limit of 0 is no limit.
fn is_reached(count: u32, limit: u32) -> bool {
    limit != 0 && count >= limit
}

impl Admission {
    pub fn connections(&self) -> u32 {
        self.connections
    }

    pub fn connect(
        &mut self,
        address: IpAddr,
        limits: &Limits,
        now: Timestamp,
    ) -> Result<(), ConnectError> {
        let network = network_of(address);
        if is_reached(self.connections, limits.connections) {
            return Err(ConnectError::ServerFull);
        }
        let from_network = self.by_network.get(&network).copied().unwrap_or(0);
        if is_reached(from_network, limits.connections_per_ip) {
            return Err(ConnectError::AddressFull);
        }
        if self
            .count(RateLimited::Login, address, limits, now)
            .is_err()
        {
            return Err(ConnectError::TooManyLogins);
        }
        self.connections += 1;
        self.by_network.insert(network, from_network + 1);
        Ok(())
    }

    pub fn disconnect(&mut self, address: IpAddr) {
        let network = network_of(address);
        let Some(count) = self.by_network.remove(&network) else {
            return;
        };
        self.connections -= 1;
        if count > 1 {
            self.by_network.insert(network, count - 1);
        }
    }

    /// Counts one use, or says when there will be room for one.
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
}
