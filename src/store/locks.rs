//! Locks that order the transactions of several servers. Each lasts until its transaction ends.
//!
//! SQLite has one writer, so there they do nothing.

use sha2::{Digest, Sha256};

use super::value::values;
use super::{Result, Sql};
use crate::model::id::{PlayerId, RaceId};
use crate::model::room::Room;

/// What a transaction is about to read and then change. Take several in this order, and several
/// players in the order of their ids.
#[derive(Clone, Copy)]
pub(crate) enum LockKey<'a> {
    Bans,
    /// A player's name and keys, and the choice of which games they have open.
    Player(PlayerId),
    /// Every offer of a race.
    Offers,
    /// The race that is on in a room.
    Room(&'a Room),
    Race(RaceId),
}

/// Players' ids are above these, and the keys of rooms are negative.
const BANS_KEY: i64 = 1;
const OFFERS_KEY: i64 = 2;

fn room_key(name: &str) -> i64 {
    let [a, b, c, d, ..] = <[u8; 32]>::from(Sha256::digest(name));
    -i64::from(u32::from_be_bytes([a, b, c, d]))
}

impl Sql {
    pub async fn lock(&mut self, key: LockKey<'_>) -> Result<()> {
        if !self.is_postgres() {
            return Ok(());
        }
        let advisory = "SELECT pg_advisory_xact_lock(?)";
        match key {
            LockKey::Bans => self.run(advisory, values![BANS_KEY]).await,
            LockKey::Offers => self.run(advisory, values![OFFERS_KEY]).await,
            LockKey::Player(player) => self.run(advisory, values![player]).await,
            LockKey::Room(room) => {
                let name = room.to_string();
                self.run(advisory, values![room_key(&name)]).await?;
                let text = "SELECT FROM races WHERE room = ? AND open = 1 FOR NO KEY UPDATE";
                self.run(text, values![name]).await
            }
            LockKey::Race(race) => {
                let text = "SELECT FROM races WHERE id = ? FOR NO KEY UPDATE";
                self.run(text, values![race]).await
            }
        }
    }

    /// Keeps players from being deleted, for rows that will refer to them. Deleting one locks their
    /// games next, so call this before locking those.
    pub async fn hold_players(&mut self, players: &[PlayerId]) -> Result<()> {
        if !self.is_postgres() || players.is_empty() {
            return Ok(());
        }
        let text = "SELECT FROM players WHERE id = ANY(?) ORDER BY id FOR KEY SHARE";
        self.run(text, values![players]).await
    }

    /// The end of a `SELECT` that does the same, and leaves out those who are being deleted.
    pub(super) fn held_unless_locked(&self) -> &'static str {
        if self.is_postgres() {
            "FOR KEY SHARE SKIP LOCKED"
        } else {
            ""
        }
    }

    /// The end of a `SELECT` whose rows are about to be changed.
    pub(super) fn for_update(&self) -> &'static str {
        if self.is_postgres() {
            "FOR NO KEY UPDATE"
        } else {
            ""
        }
    }

    /// The same for one that leaves out the rows that another transaction has locked.
    pub(super) fn for_update_unless_locked(&self) -> &'static str {
        if self.is_postgres() {
            "FOR NO KEY UPDATE SKIP LOCKED"
        } else {
            ""
        }
    }
}
