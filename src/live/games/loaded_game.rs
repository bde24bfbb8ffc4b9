//! One game in memory, and who may move in it.

use crate::model::id::{ServerId, SessionId};
use crate::model::record::GameRecord;
use crate::model::time::Timestamp;

/// Tells one session's hold on a game from every other hold, its own earlier ones included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct LeaseId(pub(super) u64);

/// Counts the changes to a game, so that a save knows whether it wrote the last one.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct GameVersion(pub(super) u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Holder {
    /// A session on this server may move.
    Session { session: SessionId, lease: LeaseId },
    /// The game is this server's, and no session has it open.
    Nobody,
    /// The game is another server's. This is a copy, for watchers and rivals here.
    OtherServer { server: ServerId, open: bool },
}

/// Only `Games` changes one.
pub(crate) struct LoadedGame {
    pub(super) record: GameRecord,
    pub(super) holder: Holder,
    pub(super) version: GameVersion,
    pub(super) active_at: Timestamp,
    /// False while its player is a visitor, of whom nothing is saved.
    pub(super) should_save: bool,
}

impl LoadedGame {
    pub fn record(&self) -> &GameRecord {
        &self.record
    }

    pub fn version(&self) -> GameVersion {
        self.version
    }

    /// When it was last moved or opened.
    pub fn active_at(&self) -> Timestamp {
        self.active_at
    }

    /// Whether this server saves it.
    pub fn is_ours(&self) -> bool {
        !matches!(self.holder, Holder::OtherServer { .. })
    }

    /// Whether a session on any server has it open.
    pub fn is_open(&self) -> bool {
        matches!(
            self.holder,
            Holder::Session { .. } | Holder::OtherServer { open: true, .. }
        )
    }

    /// Whether it is open, and has moves still to come.
    pub fn is_being_played(&self, now: Timestamp) -> bool {
        self.is_open() && !self.record.is_over(now)
    }

    /// The session on this server that has it open.
    pub fn session(&self) -> Option<SessionId> {
        match self.holder {
            Holder::Session { session, .. } => Some(session),
            _ => None,
        }
    }
}
