//! The limits that count by address, and the one on changes that counts by player.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;

use ipnet::IpNet;

use super::{Hub, PlayerSession, RequestError};
use crate::config::Limits;
use crate::model::ban::network_of;
use crate::model::event::DisconnectReason;
use crate::model::id::PlayerId;
use crate::model::rate::{Rate, RateLimiters};
use crate::model::time::{HOUR, MINUTE, SECOND, Timestamp};

/// A link code is 50 bits and lives ten minutes, so this leaves no chance of a lucky guess.
const GUESSES: Rate = Rate { count: 10, per: 10 * MINUTE };
/// Renames and lobby changes each take a transaction, and new games each take room for ever.
const CHANGES: Rate = Rate { count: 120, per: MINUTE };

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Metered {
    Login,
    NewPlayer,
    BotMove,
    Hint,
    Guess,
}

impl Metered {
    fn rate(self, limits: &Limits) -> Rate {
        match self {
            Metered::Login => Rate { count: limits.logins_per_minute_per_ip, per: MINUTE },
            Metered::NewPlayer => Rate { count: limits.new_players_per_hour_per_ip, per: HOUR },
            Metered::BotMove => Rate { count: limits.bot_moves_per_second, per: SECOND },
            Metered::Hint => Rate { count: limits.hints_per_minute_per_ip, per: MINUTE },
            Metered::Guess => GUESSES,
        }
    }
}

/// Its lock may be taken while the state's is held, and never the other way round.
#[derive(Default)]
pub(super) struct Admission {
    pub connections: u32,
    by_network: HashMap<IpNet, u32>,
    allowances: RateLimiters<(Metered, IpNet)>,
    changes: RateLimiters<PlayerId>,
}

impl Admission {
    pub fn tidy(&mut self, now: Timestamp) {
        self.allowances.tidy(now);
        self.changes.tidy(now);
    }
}

/// One connection's place, free again when this is dropped.
pub(crate) struct ConnectionPermit {
    hub: Arc<Hub>,
    network: IpNet,
}

impl Drop for ConnectionPermit {
    fn drop(&mut self) {
        let mut door = self.hub.door.lock();
        door.connections -= 1;
        if let Some(count @ 2..) = door.by_network.remove(&self.network) {
            door.by_network.insert(self.network, count - 1);
        }
    }
}

impl Hub {
    pub(super) fn spend_change(&self, player: PlayerId) -> Result<(), RequestError> {
        self.door.lock().changes.take(player, CHANGES, self.now()).map_err(|_| RequestError::TooManyChanges)
    }

    /// Decides on a new connection, before any cryptography is spent on it.
    pub fn admit(self: &Arc<Hub>, address: IpAddr) -> Result<ConnectionPermit, RequestError> {
        if let Some(term) = self.state.lock().bans.on_address(address) {
            return Err(DisconnectReason::Banned(term).into());
        }
        let (limits, network) = (self.settings().limits, network_of(address));
        let reached = |count: u32, limit: u32| limit != 0 && count >= limit;
        let mut door = self.door.lock();
        if reached(door.connections, limits.connections) {
            return Err(RequestError::ServerFull);
        }
        if reached(door.by_network.get(&network).copied().unwrap_or(0), limits.connections_per_ip) {
            return Err(RequestError::AddressFull);
        }
        let login = door.allowances.take((Metered::Login, network), Metered::Login.rate(&limits), self.now());
        login.map_err(|_| RequestError::TooManyLogins)?;
        door.connections += 1;
        *door.by_network.entry(network).or_default() += 1;
        Ok(ConnectionPermit { hub: self.clone(), network })
    }
}

impl PlayerSession {
    /// Takes one from the address's allowance, or says when there will be one.
    pub(super) fn spend(&self, what: Metered) -> Result<(), Timestamp> {
        let rate = what.rate(&self.hub.settings().limits);
        self.hub.door.lock().allowances.take((what, network_of(self.address)), rate, self.hub.now())
    }

    pub fn spend_bot_move(&self) -> Result<(), Timestamp> {
        self.spend(Metered::BotMove)
    }
}
