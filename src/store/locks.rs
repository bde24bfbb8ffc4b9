//! The locks that keep servers apart on PostgreSQL. SQLite has one writer at a time, and needs none.

use std::collections::BTreeSet;

use sha2::{Digest, Sha256};

use super::value::{Value, values};
use super::{Result, Sql};
use crate::model::id::{PlayerId, RaceId};
use crate::model::races::Room;

/// A lock on what a transaction is about to read and then change. [`Sql::lock`] takes locks in the
/// order of this type, and a transaction that calls it twice must keep to that order too.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum LockKey {
    Bans,
    /// A player's name and keys, and the choice of which games they have open.
    Player(PlayerId),
    /// Every offer of a race.
    Offers,
    /// Which rooms have a schedule.
    Schedules,
    /// The race that is on in a room.
    Room(Room),
    Race(RaceId),
}

impl LockKey {
    /// Returns the key of the advisory lock. Players' ids are larger than the fixed keys, and the
    /// keys of rooms are negative. A race is locked by its row alone.
    fn advisory_key(&self) -> Option<i64> {
        match self {
            LockKey::Bans => Some(1),
            LockKey::Offers => Some(2),
            LockKey::Schedules => Some(3),
            LockKey::Player(player) => Some(player.0),
            LockKey::Room(room) => {
                let [a, b, c, d, ..] = <[u8; 32]>::from(Sha256::digest(room.to_string()));
                Some(-i64::from(u32::from_be_bytes([a, b, c, d])))
            }
            LockKey::Race(_) => None,
        }
    }

    pub fn race(&self) -> Option<RaceId> {
        match self {
            LockKey::Race(race) => Some(*race),
            _ => None,
        }
    }

    pub fn room(&self) -> Option<&Room> {
        match self {
            LockKey::Room(room) => Some(room),
            _ => None,
        }
    }
}

impl Sql {
    /// Takes locks before the next statement runs, and holds them until the transaction ends.
    pub async fn lock(&mut self, keys: &[LockKey]) -> Result<()> {
        if !self.is_postgres() {
            return Ok(());
        }
        let keys = BTreeSet::from_iter(keys);
        let advisory: Vec<_> = keys.iter().filter_map(|key| key.advisory_key()).collect();
        if !advisory.is_empty() {
            let text = "SELECT COUNT(pg_advisory_xact_lock(key)) FROM unnest(?) AS key";
            self.defer(text, vec![Value::Ints(advisory)]).await?;
        }
        let races: Vec<_> = keys.iter().filter_map(|key| key.race()).collect();
        let rooms: Vec<_> = keys.iter().filter_map(|key| key.room().cloned()).collect();
        if !races.is_empty() || !rooms.is_empty() {
            let text = "SELECT FROM races
                        WHERE id = ANY(? || ARRAY(SELECT id FROM races WHERE room = ANY(?) AND open = 1))
                        ORDER BY id FOR NO KEY UPDATE";
            self.defer(text, values![&*races, &*rooms]).await?;
        }
        Ok(())
    }

    /// Keeps players from being deleted until this transaction ends. Deleting a player locks their
    /// games next, so call this before locking any game.
    pub async fn hold_players(&mut self, players: &[PlayerId]) -> Result<()> {
        if !self.is_postgres() || players.is_empty() {
            return Ok(());
        }
        let text = "SELECT FROM players WHERE id = ANY(?) ORDER BY id FOR KEY SHARE";
        self.run(text, values![players]).await
    }

    /// Returns the end of a `SELECT` that keeps its players from being deleted, and skips those who
    /// are being deleted.
    pub(super) fn held_unless_locked(&self) -> &'static str {
        self.on_postgres("FOR KEY SHARE SKIP LOCKED")
    }

    /// Returns the end of a `SELECT` whose rows are about to be changed.
    pub(super) fn for_update(&self) -> &'static str {
        self.on_postgres("FOR NO KEY UPDATE")
    }

    /// Returns the end of a `SELECT` that locks its rows, and skips those that another transaction
    /// has locked.
    pub(super) fn for_update_unless_locked(&self) -> &'static str {
        self.on_postgres("FOR NO KEY UPDATE SKIP LOCKED")
    }

    fn on_postgres(&self, clause: &'static str) -> &'static str {
        if self.is_postgres() { clause } else { "" }
    }
}
