//! Ids that any server can make without asking the database.
//!
//! Each start of a server takes the next [`ServerId`], and numbers what it creates from
//! [`first_serial`]. An id is the two together, and reads as `3-1kq7a2x` in base 36.

use std::collections::BTreeSet;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::time::Timestamp;

const SERIAL_BITS: u32 = 40;
/// Serials count from 2026-12-01, here in Unix milliseconds. A recent day keeps ids short.
const SERIALS_BEGIN: i64 = 1_796_083_200_000;

/// Returns the first serial of a starting server. A restored database gives out the same server ids
/// again, so serials start from the time in milliseconds, which is past those of any earlier start.
pub(crate) fn first_serial(now: Timestamp) -> i64 {
    // Half of the range is left for counting up.
    (now.0 - SERIALS_BEGIN).rem_euclid(1 << (SERIAL_BITS - 1))
}

/// A fast map for keys that the server makes. Keys that a client can choose use the standard,
/// stronger hash.
pub(crate) type IdMap<K, V> = foldhash::HashMap<K, V>;
pub(crate) type IdSet<K> = foldhash::HashSet<K>;

/// One session on this server. It is never shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct SessionId(pub u64);

/// One run of one server process.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct ServerId(pub i64);

impl ServerId {
    pub fn id(self, serial: i64) -> i64 {
        self.0 << SERIAL_BITS | serial
    }
}

#[derive(Debug, thiserror::Error)]
#[error("an id looks like 3-1kq")]
pub(crate) struct BadId;

fn base36(number: i64, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    if number >= 36 {
        base36(number / 36, f)?;
    }
    write!(
        f,
        "{}",
        char::from_digit((number % 36) as u32, 36).unwrap_or('?')
    )
}

fn parse(text: &str) -> Option<i64> {
    let (server, serial) = text.split_once('-')?;
    let part = |text, bits: u32| {
        i64::from_str_radix(text, 36)
            .ok()
            .filter(|part| part >> bits == 0)
    };
    Some(ServerId(part(server, 63 - SERIAL_BITS)?).id(part(serial, SERIAL_BITS)?))
}

macro_rules! ids {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub(crate) struct $name(pub i64);

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                base36(self.0 >> SERIAL_BITS, f)?;
                f.write_str("-")?;
                base36(self.0 & ((1 << SERIAL_BITS) - 1), f)
            }
        }

        impl FromStr for $name {
            type Err = BadId;

            fn from_str(text: &str) -> Result<Self, BadId> {
                parse(text).map($name).ok_or(BadId)
            }
        }
    )*};
}

ids!(
    PlayerId,
    GameId,
    RaceId,
    InvitationId,
    LogEntryId,
    ScheduleId
);

/// A set of ids for each key, such as each player's games. The ids of a key are in order.
pub(crate) struct Index<K, V>(BTreeSet<(K, Option<V>)>);

impl<K, V> Default for Index<K, V> {
    fn default() -> Self {
        Index(BTreeSet::new())
    }
}

impl<K: Ord + Clone, V: Ord + Copy> Index<K, V> {
    pub fn insert(&mut self, key: K, id: V) {
        self.0.insert((key, Some(id)));
    }

    pub fn remove(&mut self, key: K, id: V) {
        self.0.remove(&(key, Some(id)));
    }

    pub fn get(&self, key: K) -> impl Iterator<Item = V> {
        // `None` sorts before every id.
        let from_key = self.0.range((key.clone(), None)..);
        from_key.map_while(move |(other, id)| id.filter(|_| *other == key))
    }

    pub fn ids(&self) -> impl Iterator<Item = V> {
        self.0.iter().filter_map(|&(_, id)| id)
    }
}

/// Sorts items into lists by a key. Each list keeps the order of the items.
pub(crate) fn grouped<K: Eq + std::hash::Hash, T>(
    items: Vec<T>,
    key: impl Fn(&T) -> K,
) -> IdMap<K, Vec<T>> {
    let mut groups = IdMap::<K, Vec<T>>::default();
    for item in items {
        groups.entry(key(&item)).or_default().push(item);
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ids_read_back_and_nonsense_does_not() {
        let id = GameId(ServerId(37).id(2042));
        assert_eq!(id.to_string(), "11-1kq");
        assert_eq!("11-1KQ".parse::<GameId>().unwrap(), id);
        for text in ["", "11", "-1", "1--1", "zzzzzzzz-1", "1-zzzzzzzzzz", "é-1"] {
            assert!(text.parse::<GameId>().is_err(), "{text}");
        }
    }
}
