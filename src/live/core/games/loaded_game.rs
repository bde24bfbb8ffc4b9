//! One game in memory, and who may move in it.

use crate::model::id::{ServerId, SessionId};
use crate::model::play::GameRecord;
use crate::model::time::Timestamp;

/// This many bytes of saved moves, which are some 500 moves, stay in memory.
const SAVED_BYTES_KEPT: usize = 1024;

/// Tells one session's hold on a game from every other hold, its own earlier ones included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LeaseId(pub(super) u64);

/// Counts the changes to a game, so that a save knows whether it wrote the last one.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct GameVersion(pub(super) u32);

/// A game as a save found it.
#[derive(Clone, Copy)]
pub(crate) struct SavedVersion {
    pub(super) version: GameVersion,
    pub(super) was_open: bool,
    pub(super) move_count: u32,
    pub(super) max_exponent: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Holder {
    /// A session on this server may move.
    Session { session: SessionId, lease: LeaseId },
    /// No session has the game open, and this server has not saved that yet.
    Nobody,
    /// The game is closed and saved, so any server may claim it. It stays in memory for its race's
    /// standings.
    Database,
    /// This is a copy of another server's game, for watchers and rivals here.
    OtherServer(GameSource),
}

/// Where a copy of a game came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct GameSource {
    /// The server that has the game open, if one has.
    pub open_on: Option<ServerId>,
    pub heard_at: Timestamp,
}

/// A game in memory. Only [`Games`](super::Games) changes one.
pub(crate) struct LoadedGame {
    pub(super) record: GameRecord,
    pub(super) holder: Holder,
    pub(super) version: GameVersion,
    pub(super) active_at: Timestamp,
    /// This is false while the game's player is a visitor, of whom nothing is saved.
    pub(super) should_save: bool,
    /// Whether the database has the game as open on this server.
    pub(super) is_stored_open: bool,
    /// Returns how many of the game's moves the database is known to have.
    pub(super) stored_move_count: u32,
    /// The last moves before the record's tail, to write again if the database loses them.
    pub(super) saved_moves: Vec<u8>,
}

impl LoadedGame {
    pub(super) fn new(record: GameRecord, holder: Holder, now: Timestamp) -> LoadedGame {
        LoadedGame {
            stored_move_count: record.game.moves(),
            record,
            holder,
            version: GameVersion::default(),
            active_at: now,
            should_save: true,
            is_stored_open: false,
            saved_moves: Vec::new(),
        }
    }

    /// Takes bytes that the database now has off the tail, and keeps the last of them.
    pub(super) fn take_stored_moves(&mut self, bytes: usize) {
        if bytes == 0 {
            return;
        }
        let stored = self.record.take_stored_moves(bytes);
        let all = [&self.saved_moves[..], &stored].concat();
        self.saved_moves = all[all.len().saturating_sub(SAVED_BYTES_KEPT)..].to_vec();
    }

    /// Puts the moves after the first `stored_bytes` back on the tail. Returns false if some are
    /// gone.
    pub(super) fn restore_moves(&mut self, stored_bytes: u64) -> bool {
        let missing = self.record.tail_at.saturating_sub(stored_bytes) as usize;
        let Some(start) = self.saved_moves.len().checked_sub(missing) else {
            return false;
        };
        self.record
            .tail
            .0
            .splice(..0, self.saved_moves.drain(start..));
        self.record.tail_at -= missing as u64;
        true
    }

    /// How many of its moves the database is known to have.
    pub fn stored_move_count(&self) -> u32 {
        self.stored_move_count
    }

    pub fn is_stored_open(&self) -> bool {
        self.is_stored_open
    }

    pub fn record(&self) -> &GameRecord {
        &self.record
    }

    pub fn version(&self) -> SavedVersion {
        SavedVersion {
            version: self.version,
            was_open: self.is_open(),
            move_count: self.record.game.moves(),
            max_exponent: self.record.game.board().max_exponent(),
        }
    }

    /// Returns when the game was last moved in or opened.
    pub fn active_at(&self) -> Timestamp {
        self.active_at
    }

    /// Whether this server saves the game.
    pub fn is_ours(&self) -> bool {
        matches!(self.holder, Holder::Session { .. } | Holder::Nobody)
    }

    /// Returns where the game came from, if it is a copy of another server's.
    pub fn source(&self) -> Option<GameSource> {
        match self.holder {
            Holder::OtherServer(source) => Some(source),
            _ => None,
        }
    }

    /// Whether a session on any server has the game open.
    pub fn is_open(&self) -> bool {
        self.session().is_some() || self.source().is_some_and(|from| from.open_on.is_some())
    }

    /// Whether the game is open, and has moves still to come.
    pub fn is_being_played(&self, now: Timestamp) -> bool {
        self.is_open() && !self.record.is_over(now)
    }

    /// Returns the session on this server that has the game open.
    pub fn session(&self) -> Option<SessionId> {
        match self.holder {
            Holder::Session { session, .. } => Some(session),
            _ => None,
        }
    }
}
